package io.penstock.cli.importing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.job.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Translates HBase's reader and writer in their normal mode, for cells that hold text. */
record HBaseSteps(ForeignJob.Step step, Datastores datastores) {
  private static final String ONLY_TEXT =
      "Penstock takes a cell for text or bytes, and DataX has this type in HBase's binary form";

  JobTranslator.Reading asReader() {
    Setting parameter = step.parameter();
    parameter.at("maxVersion").take();
    Setting range = parameter.at("range");
    range.at("isBinaryRowkey").take();
    Stream.of("startRowkey", "endRowkey")
        .forEach(key -> range.at(key).expect("", "a job reads all of a table's rows"));
    List<ObjectNode> columns = new ArrayList<>();
    for (Setting column : parameter.at("column").required().entries()) {
      if (column.at("name").isSet()) {
        column.at("type").expect("string|date", ONLY_TEXT);
        column
            .at("format")
            .expect("yyyy-mm-dd( hh:mm:ss(\\.sss)?)?", "a date is read as yyyy-MM-dd HH:mm:ss");
        columns.add(JsonNodeFactory.instance.objectNode().put("from", cell(column.at("name"))));
      } else {
        column.at("type").take();
        columns.add(
            JsonNodeFactory.instance.objectNode().put("value", column.at("value").template()));
      }
    }
    return new JobTranslator.Reading(List.of(table()), columns, Integer.MAX_VALUE);
  }

  JobTranslator.Writing asWriter(JobTranslator.Reading reading) {
    Setting parameter = step.parameter();
    parameter.leaveOut(
        "every write goes through the log, in batches of Penstock's own",
        "walFlag",
        "writeBufferSize");
    parameter.at("versionColumn").expect("", "a cell gets the time when it is written");
    parameter.at("nullMode").expect("skip", "a NULL is a cell that is not there");
    parameter.note("a NULL deletes the cell that a row had, which DataX would keep");
    List<Setting> key = parameter.at("rowkeyColumn").required().entries();
    if (key.size() != 1) {
      throw parameter
          .at("rowkeyColumn")
          .refusal("it must be one column; join its parts in the reader's SQL");
    }
    List<Setting> cells = parameter.at("column").required().entries();
    if (reading.columns().isEmpty()) {
      throw parameter.at("column").refusal("its indexes need a reader that lists its columns");
    }
    List<Integer> places = new ArrayList<>();
    for (Setting column : Stream.concat(key.stream(), cells.stream()).toList()) {
      column.at("type").expect("string", ONLY_TEXT);
      long index = column.at("index").required().number(0);
      if (index < 0 || index >= reading.columns().size()) {
        throw column
            .at("index")
            .refusal("the reader has the columns 0 to " + (reading.columns().size() - 1));
      }
      places.add((int) index);
    }
    return new JobTranslator.Writing(
        table().put("mode", Mode.Upsert.name()),
        Stream.concat(
                Stream.of("rowkey"), cells.stream().map(cell -> cell(cell.at("name").required())))
            .toList(),
        places);
  }

  /** A spec's source or destination. */
  private ObjectNode table() {
    Setting parameter = step.parameter();
    parameter
        .at("mode")
        .expect(
            "normal",
            "only the mode normal has a counterpart; between HBase tables, a job without columns"
                + " copies all versions");
    parameter.at("encoding").expect("utf-?8", "a cell's text is taken for UTF-8");
    parameter.at("haveKerberos").expect("false", "Penstock has no Kerberos");
    parameter.leaveOut("Penstock sizes its own scans", "scanCacheSize", "scanBatchSize");
    parameter.leaveOut(ForeignJob.FOR_THE_CONSOLE, "envType", "hbaseVersion");
    String table = parameter.at("table").required().template();
    Setting config = parameter.at("hbaseConfig");
    ObjectNode end =
        JsonNodeFactory.instance
            .objectNode()
            .put(
                "datastore",
                !config.isSet() && parameter.at("datasource").isSet()
                    ? datastores.refer(parameter.at("datasource"), step.plugin())
                    : cluster(config.required()));
    return table.contains(":")
        ? end.put("schema", StringUtils.substringBefore(table, ':'))
            .put("table", StringUtils.substringAfter(table, ':'))
        : end.put("table", table);
  }

  private String cluster(Setting config) {
    long port = config.at("hbase.zookeeper.property.clientPort").number(2181);
    ObjectNode address =
        JsonNodeFactory.instance
            .objectNode()
            .put(
                "zookeeperQuorum",
                Stream.of(config.at("hbase.zookeeper.quorum").required().word("").split(",", -1))
                    .map(String::strip)
                    .map(host -> host.contains(":") ? host : host + ":" + port)
                    .collect(joining(",")))
            .put("znode", config.at("zookeeper.znode.parent").word("/hbase"));
    config.at("hbase.security.authentication").expect("simple", "Penstock has no Kerberos");
    config.leaveOut("a client does not need that", "hbase.rootdir", "hbase.cluster.distributed");
    return datastores.add(new Datastores.Wish("hbase", "hbase", address, Map.of()), config);
  }

  /** DataX trims both parts. */
  private static String cell(Setting name) {
    return name.word("").replaceFirst("\\s*:\\s*", ":");
  }
}
