package io.penstock.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What import prints and says, with no server. */
class ImportTest {
  private static final CommandRunner COMMAND = Penstock::execute;
  private static final String READER =
      """
      "name": "mysqlreader", "parameter": {"username": "u", "password": "marker", "column": ["id"], "splitPk": "id",
        "connection": [{"jdbcUrl": ["jdbc:mysql://db/shop"], "table": ["a"]}]}\
      """;
  private static final String WRITER =
      """
      "name": "postgresqlwriter", "parameter": {"username": "w", "password": "marker", "column": ["id"],
        "connection": [{"jdbcUrl": "jdbc:postgresql://dw/facts", "table": ["b"]}]}\
      """;
  private static final String JOB =
      "{\"job\": {\"setting\": {\"speed\": {\"channel\": 4}},\n\"content\": [{\"reader\": {"
          + READER
          + "},\n\"writer\": {"
          + WRITER
          + "}}]}}\n";

  @TempDir Path folder;

  @Test
  void aKeyThatHasNoEffectInDataXIsOnlyNoted() throws IOException {
    Result result =
        translate(
            JOB.replace("{\"job\":", "{\"setting\": {}, \"job\":")
                .replace("\"splitPk\"", "\"charset\": \"UTF-8\", \"splitPk\""));
    assertThat(result.succeeded().out()).isEqualTo(translate(JOB).out());
    assertThat(result.err()).contains("setting: left out", "charset: left out");
  }

  @Test
  void theWayAFileIsSavedDoesNotMatter() throws IOException {
    String clean = translate(JOB).succeeded().out();
    for (String other :
        List.of(
            "\uFEFF" + JOB.replace("\n", "\r\n").strip(),
            "// nightly\n" + JOB.replace("\n", " /* x */\n"),
            JOB.replace("4}", "\"4\",}"),
            JOB.replace("[\"a\"]", "\"a\"")
                .replace("[\"jdbc:mysql://db/shop\"]", "\"jdbc:mysql://db:3306/shop\""),
            JOB.replace("[{\"reader", "{\"reader").replace("}}]}}\n", "}}}}"))) {
      assertThat(translate(other).succeeded().out()).isEqualTo(clean);
    }
    assertThat(
            COMMAND
                .run(
                    "import",
                    "--time-zone",
                    "UTC",
                    Files.writeString(folder.resolve("job.json"), JOB, StandardCharsets.UTF_16)
                        .toString())
                .out())
        .isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          "channel": 4}   | "channel": 4}                                     | unlimited: true
          "channel": 4}   | "channel": 4}, "errorLimit": {"record": ""}       | unlimited: true
          "channel": 4}   | "channel": 4}, "errorLimit": {"record": "7", "percentage": 0.02} | records: 7
          "splitPk": "id" | "splitPk": ""                                     | concurrency: 1
          "channel": 4}   | "byte": 2097152, "record": -1}                    | mbps: 2.0
          db/shop         | db/shop?useSSL=false&characterEncoding=utf8       | mode: Disable
          db/shop         | db/shop?useSSL=true                               | mode: VerifyCA
          db/shop         | db/shop?useSSL=true&verifyServerCertificate=false | mode: Require
          postgresqlwriter | hologresjdbcwriter                              | mode: Replace
          db/shop         | db/shop?sslMode=VERIFY_IDENTITY&useSSL=false      | mode: VerifyFull
          db/shop         | db/shop?verifyServerCertificate=true              | mode: VerifyCA
          dw/facts        | dw/facts?ssl=true                                 | mode: VerifyFull
          dw/facts        | dw/facts?sslmode=require                          | mode: Require
          dw/facts        | dw/facts?currentSchema=Stage                      | schema: stage
          "username": "w" | "writeMode": "insert ignore", "username": "w"     | mode: Ignore
          "username": "w" | "writeMode": "REPLACE", "username": "w"           | mode: Replace
          "username": "w" | "writeMode": "update (id)", "username": "w"       | keys:
          ["a"]}          | ["a"]}, {"jdbcUrl": "jdbc:mysql://db2/shop", "table": "other.a"} | schema: other
          """)
  void meaningIsWrittenOut(String from, String to, String printed) throws IOException {
    assertThat(valid(translate(JOB.replace(from, to)))).contains(printed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          clickhouse | jdbc:clickhouse://ch/lake?socket_timeout=9                     | `a`       | port: 8123, database: lake, tls: mode: Disable
          clickhouse | jdbc:ch:https://ch:8443                                        | a         | database: default, tls: mode: VerifyFull
          sqlserver  | jdbc:sqlserver://ms;DatabaseName=erp;encrypt=true              | [dbo].[a] | port: 1433, database: erp, mode: VerifyFull, schema: dbo
          oracle     | jdbc:oracle:thin:@//erp:1522/ERP.example                       | hr.a      | port: 1522, service: ERP.example, schema: hr
          oracle     | jdbc:oracle:thin:@erp:1521:orcl                                | a         | service: orcl
          rdbms      | jdbc:dm://db:5236/shop                                         | a         | jdbc: url: jdbc:dm://db:5236/shop
          """)
  void otherDatabasesAreTranslatedAtBothEnds(
      String plugin, String url, String table, String expected) throws IOException {
    for (String job :
        List.of(
            JOB.replace("mysqlreader", plugin + "reader")
                .replace("jdbc:mysql://db/shop", url)
                .replace("[\"a\"]", "[\"" + table + "\"]"),
            JOB.replace("postgresqlwriter", plugin + "writer")
                .replace("\"w\",", "\"w\", \"dryRun\": false,")
                .replace("jdbc:postgresql://dw/facts", url)
                .replace("[\"b\"]", "[\"" + table + "\"]"))) {
      assertThat(valid(translate(job)).replaceAll("\\s+", " "))
          .contains(expected.split(", ", -1))
          .contains("table: \"a\"");
    }
  }

  @Test
  void aPasswordInAnUnknownUrlIsNotPrinted() throws IOException {
    Result result =
        translate(
                JOB.replace("mysqlreader", "rdbmsreader")
                    .replace("mysql://db/shop", "db2://db/shop:password=hidden;"))
            .failed("it holds a password");

    assertThat(result.out() + result.err()).doesNotContain("hidden");
  }

  @Test
  void cellsOfTextAreTranslatedAndBinaryNumbersAreNot() throws IOException {
    String config =
        "'hbaseConfig': {'hbase.zookeeper.quorum': 'zk-0, zk-1:2182', 'hbase.rootdir': 'x'},"
            + " 'mode': 'normal', ";
    String job =
        JOB.replace(
                READER,
                "'name': 'hbase11xreader', 'parameter': {"
                    + config
                    + "'table': 'crm:users', 'column': [{'name': 'info: city', 'type': 'string'},"
                    + " {'value': 'x', 'type': 'string'}, {'name': 'rowkey', 'type': 'string'}]}")
            .replace(
                WRITER,
                "'name': 'hbase11xwriter', 'parameter': {"
                    + config
                    + "'table': 'b', 'rowkeyColumn': [{'index': 2, 'type': 'string'}], 'column':"
                    + " [{'index': 0, 'name': 'f:c', 'type': 'string'}]}");

    assertThat(valid(translate(job)).replaceAll("\\s+", " "))
        .contains(
            "zk-0:2181,zk-1:2182",
            "schema: crm table: users",
            "mode: Upsert",
            "columns: - name: rowkey - name: f:c from: info:city conversions");
    translate(job.replace("city', 'type': 'string", "city', 'type': 'long"))
        .failed("column[0].type", "binary form");
  }

  @Test
  void aLimitForEachChannelSetsTheNumberOfChannels() throws IOException {
    assertThat(
            valid(
                translate(
                    JOB.replace("4}", "4, \"byte\": 3000}")
                        .replace(
                            "{\"job\"",
                            "{\"core\": {\"transport\": {\"channel\": {\"speed\": {\"byte\":"
                                + " 1000}}}}, \"job\""))))
        .contains("concurrency: 3", "bytesPerThread: 1000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          mysqlreader     | odpsreader                                     | job.content[0].reader.name: the plugin odpsreader | false
          "writer":       | "transformer": [{"name": "dx_pad"}], "writer": | job.content[0].transformer[0]: the transformer dx_pad | true
          "splitPk"       | "splitpk"                                      | reader.parameter.splitpk: unknown key; the nearest is "splitPk" | true
          "table": ["b"]  | "table": ["b"], "extra": 1                     | writer.parameter.connection[0].extra: unknown key | true
          "table": ["b"]  | "table": ["b", "c"]                            | writes one table | false
          "channel": 4}   | "channel": 4}, "errorLimit": {"percentage": 0.1} | job.setting.errorLimit.percentage | true
          "channel": 4    | "channel": "many"                              | job.setting.speed.channel: it must be a number | false
          "channel": 4    | "channel": 400                                 | between 1 and 256 | false
          "username": "w" | "session": ["set x = 1"], "username": "w"      | session[0] | true
          "id"], "splitPk | "id", "v"], "splitPk                           | the reader has 2 columns and the writer 1 | false
          db/shop         | db/shop?password=marker&sessionVariables=x     | the option sessionVariables | true
          db/shop         | u:marker@db/shop                               | jdbcUrl[0]: it must be jdbc:mysql:// | false
          db/shop         | ${host}/shop                                   | -p name=value | false
          "marker"        | marker                                         | line 2 | false
          "username": "u" | "password": "marker"                           | a key is repeated | false
          """)
  void whatCannotBeTranslatedIsNamedAndNeverRuns(
      String from, String to, String message, boolean printed) throws IOException {
    Result result = translate(JOB.replace(from, to));
    assertThat(result.exitStatus()).isOne();
    assertThat(result.err())
        .contains("cannot translate: ", "job.json", message)
        .doesNotContain("marker");
    assertThat(result.out())
        .matches(printed ? "(?s).*penstock.io/untranslated.*suspend: true\n" : "")
        .doesNotContain("marker");
  }

  @Test
  void theTimeZoneComesFromTheJobOrTheOption() throws IOException {
    assertThat(
            valid(
                translate(
                    JOB.replace(
                        "{\"job\"",
                        "{\"common\": {\"column\": {\"timeZone\": \"Asia/Tokyo\"}}, \"job\""))))
        .contains("timeZone: Asia/Tokyo");
    Result neither =
        COMMAND.run("import", Files.writeString(folder.resolve("job.json"), JOB).toString());
    neither.failed("--time-zone");
    assertThat(neither.out()).isEmpty();
  }

  @Test
  void aFolderGivesEachDatastoreOnceAndValidNames() throws IOException {
    Files.createDirectories(folder.resolve("more"));
    for (String name :
        List.of(
            "Orders_2024.json",
            "more/orders 2024.JSON",
            "x".repeat(80) + ".json",
            "notes.txt",
            ".hidden.json")) {
      Files.writeString(folder.resolve(name), JOB);
    }
    Result plain = COMMAND.run("import", folder.toString(), "--time-zone", "UTC");
    assertThat(valid(plain).lines().filter(line -> line.startsWith("kind: ")))
        .containsExactly(
            "kind: Datastore",
            "kind: Datastore",
            "kind: SyncJob",
            "kind: SyncJob",
            "kind: SyncJob");
    assertThat(plain.out())
        .contains("name: orders-2024\n", "name: orders-2024-2\n", "mode: Prefer");
    assertThat(plain.out() + plain.err())
        .contains("create the Secret shop-")
        .doesNotContain("marker");
    assertThat(
            valid(COMMAND.run("import", folder.toString(), "--time-zone", "UTC", "--with-secrets")))
        .contains("kind: Secret", "password: marker");
    assertThat(ResourceNames.valid("订单"))
        .matches("x-\\w{8}")
        .isNotEqualTo(ResourceNames.valid("客户"));
  }

  @Test
  void sqlThatWouldMeanAnotherDayOrSchemaIsNotLetRun() throws IOException {
    String yesterday =
        JOB.replace("\"splitPk\"", "\"where\": \"day = curdate() - interval 1 day\", \"splitPk\"");
    translate(yesterday).succeeded();
    translate(
            yesterday.replace(
                "{\"job\"", "{\"common\": {\"column\": {\"timeZone\": \"GMT+8\"}}, \"job\""))
        .failed("curdate goes by the session's zone");
    translate(
            JOB.replace("dw/facts", "dw/facts?currentSchema=ods")
                .replace(
                    "\"username\": \"w\"", "\"preSql\": \"truncate ods_b\", \"username\": \"w\""))
        .failed("preSql: its SQL ran with ods");
  }

  @Test
  void importsOfOtherServersShareNoName() throws IOException {
    Predicate<String> ofTheSource = line -> line.startsWith("  name: shop");
    assertThat(translate(JOB).out().lines().filter(ofTheSource))
        .hasSize(1)
        .doesNotContainAnyElementsOf(
            translate(JOB.replace("db/shop", "test/shop"))
                .out()
                .lines()
                .filter(ofTheSource)
                .toList());
  }

  @Test
  void aScheduleAssignsItsParameters() throws IOException {
    String job =
        JOB.replace(
            "\"splitPk\"",
            "\"where\": \"day = '${bizdate}' and at > '${since}' and ${rest}\", \"splitPk\"");
    assertThat(translate(job).succeeded().err()).contains("give ${bizdate} a value");
    assertThat(
            valid(
                translate(
                    job,
                    "--schedule",
                    "30 2 * * *",
                    "-p",
                    "since=$[yyyy-mm-dd-7]",
                    "-p",
                    "rest=a > 1")))
        .contains(
            "kind: CronSyncJob",
            "bizdate: \"$bizdate\"",
            "since: \"$[yyyy-mm-dd-7]\"",
            "'${since}' and a > 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ftp  | "protocol": "ftp", "host": "h", "username": "u", "password": "marker", "path": "/x/y"              | mode: Disable
          oss  | "endpoint": "oss-cn-beijing.aliyuncs.com", "accessId": "i", "accessKey": "marker", "bucket": "b", "object": "x/y" | region: cn-beijing
          s3   | "region": "eu-west-1", "accessId": "i", "accessKey": "marker", "bucket": "b", "object": ["x/y"], "compress": "GZIP" | compression: Gzip
          hdfs | "defaultFS": "hdfs://nn:8020", "path": "/x/y", "fileType": "parquet", "column": [{"name": "id", "type": "INT"}] | format: Parquet
          """)
  void everyStoreReadsAndWrites(String plugin, String parameters, String printed)
      throws IOException {
    String reader = "\"name\": \"" + plugin + "reader\", \"parameter\": {" + parameters + "}";
    String writer =
        "\"name\": \""
            + plugin
            + "writer\", \"parameter\": {"
            + (parameters.contains("object") ? "" : "\"fileName\": \"f\", ")
            + "\"writeMode\": \"append\", "
            + parameters
            + "}";
    assertThat(valid(translate(JOB.replace(READER, reader))))
        .contains(printed, "path: x/y")
        .doesNotContain("marker");
    assertThat(valid(translate(JOB.replace(WRITER, writer)))).contains(printed, "prefix: ");
  }

  private Result translate(String job, String... options) throws IOException {
    return COMMAND.run(
        Route.with(
            options,
            "import",
            Files.writeString(folder.resolve("job.json"), job).toString(),
            "--time-zone",
            "UTC"));
  }

  private String valid(Result imported) throws IOException {
    COMMAND
        .run(
            "validate",
            "-f",
            Files.writeString(folder.resolve("out.yaml"), imported.succeeded().out()).toString())
        .succeeded();
    return imported.out();
  }
}
