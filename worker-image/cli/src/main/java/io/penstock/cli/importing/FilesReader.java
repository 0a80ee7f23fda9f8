package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.cli.importing.JobTranslator.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Translates txtfilereader, ftpreader, ossreader, s3reader and hdfsreader. */
final class FilesReader {
  /** Without nullFormat, DataX reads no field as NULL. */
  private static final String NO_NULL = "<no_NULL>";

  private final FileServers servers;
  private final Setting parameter;
  private final ObjectNode files;
  private boolean plainDates;

  FilesReader(FileServers servers) {
    this.servers = servers;
    this.parameter = servers.step().parameter();
    this.files = FileSettings.files(parameter);
  }

  Reading translate() {
    if (files.has("csv")) {
      csv(files.withObjectProperty("csv"));
    }
    if (!files.has("csv") || !parameter.at("compress").isSet()) {
      files.remove("compression");
    }
    Stream.of("successOnNoObject", "successOnNoFile")
        .forEach(
            key ->
                parameter
                    .at(key)
                    .expect(
                        "false",
                        "no match is an error; for a drop folder, set source.files.onlyNew"));
    List<Setting> listed = parameter.at("column").entries();
    List<ObjectNode> columns =
        listed.size() == 1 && !listed.get(0).isMap() && listed.get(0).word("").equals("*")
            ? List.of()
            : listed.stream().map(this::column).toList();
    if (files.has("csv")
        && columns.stream().anyMatch(column -> !column.path("from").asText("1").matches("\\d+"))) {
      files.withObjectProperty("csv").put("header", true).put("skipLines", 0);
    }
    if (plainDates
        && Stream.of("dateFormat", "timestampFormat")
            .map(field -> files.path(field).asText())
            .anyMatch(
                format -> format.startsWith("y") && !format.matches("yyyy-MM-dd( HH:mm:ss)?"))) {
      parameter
          .at("column")
          .cannot(
              "some of its dates have a format and some have none, but a job's format applies to"
                  + " all");
    }
    List<ObjectNode> sources = new ArrayList<>();
    for (Setting path : FileSettings.paths(servers.step()).entries()) {
      FileServers.Place place = servers.of(path.template().strip());
      sources.add(
          JsonNodeFactory.instance
              .objectNode()
              .put("datastore", place.datastore())
              .set("files", files.deepCopy().put("path", glob(place.path()))));
    }
    return new Reading(sources, columns, Integer.MAX_VALUE);
  }

  /**
   * DataX reads a folder with all that is below it, and in txtfile and object names a * also
   * matches slashes.
   */
  private String glob(String path) {
    if (path.matches("(.*/)?\\*?")) {
      return StringUtils.stripEnd(path, "*") + "**";
    }
    boolean crossesFolders =
        servers.step().plugin() != ForeignJob.Plugin.HDFS
            && servers.step().plugin() != ForeignJob.Plugin.FTP;
    return (crossesFolders ? path.replaceAll("(^|/)\\*(?!\\*)", "$1**/*") : path)
        + (path.matches(".*\\.[a-zA-Z]\\w{0,7}") ? "" : "/**");
  }

  private void csv(ObjectNode csv) {
    Setting config = parameter.at("csvReaderConfig");
    config.leaveOut(
        "they only tune DataX's parser",
        "safetySwitch",
        "captureRawRecord",
        "caseSensitive",
        "comment",
        "skipEmptyRecords");
    config
        .at("useComments")
        .expect("false", "comment lines are not passed over; csv.skipLines drops those at the top");
    config.at("escapeMode").expect("1", "a quote inside a value must be doubled");
    if (config.at("delimiter").isSet()) {
      csv.put("delimiter", FileSettings.character(config.at("delimiter")));
    }
    Setting quote = config.at("textQualifier");
    String qualifier = quote.isSet() ? FileSettings.character(quote) : "\"";
    Setting nullFormat = parameter.at("nullFormat");
    csv.put("quote", config.at("useTextQualifier").flag(true) ? qualifier : "")
        .put("header", false)
        .put("skipLines", parameter.at("skipHeader").flag(false) ? 1 : 0)
        .put("trim", config.at("trimWhitespace").flag(true))
        .put("nullValue", nullFormat.isGiven() ? nullFormat.text() : NO_NULL);
  }

  /** A field is read as its destination column's type, so the job's own type is not needed. */
  private ObjectNode column(Setting column) {
    ObjectNode translated = JsonNodeFactory.instance.objectNode();
    String type = column.at("type").choice("");
    Setting name = column.at("name").take();
    Setting format = column.at("format");
    if (column.at("value").isGiven()) {
      format.expect("yyyy-mm-dd( hh:mm:ss)?", "write a constant date as 2024-01-31");
      return translated.put("value", column.at("value").template());
    }
    plainDates |= type.equals("date") && !format.isSet();
    if (format.isSet()) {
      String field = format.text().matches(".*[Hhk].*") ? "timestampFormat" : "dateFormat";
      if (!files.path(field).asText(format.text()).equals(format.text())) {
        format.cannot("a job has one format for dates and one for timestamps");
      } else {
        files.put(field, format.text());
      }
    }
    return translated.put(
        "from",
        name.isSet() && !column.at("index").isSet()
            ? name.text()
            : String.valueOf(column.at("index").required().number(0) + 1));
  }
}
