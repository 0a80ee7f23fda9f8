package io.penstock.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports jobs and runs them, from MariaDB to PostgreSQL. */
class ImportedJobsTest {
  private static final CommandRunner COMMAND = Penstock::execute;

  private final Database shop = SharedServers.of(Product.MARIADB).createDatabase();
  private final Database warehouse = SharedServers.of(Product.POSTGRES).createDatabase();
  @TempDir Path folder;

  @BeforeEach
  void fill() {
    shop.execute(
        "CREATE TABLE `order` (id int PRIMARY KEY, `desc` varchar(20), paid datetime)",
        "INSERT INTO `order` VALUES (1, 'a,b', '2024-01-31 10:00:00'), (2, '', '0000-00-00'), (3,"
            + " NULL, NULL)");
    warehouse.execute("CREATE TABLE facts (n int PRIMARY KEY, `Label` text, at timestamp)");
  }

  @AfterEach
  void drop() {
    shop.close();
    warehouse.close();
  }

  @Test
  void columnsPairByPositionWithNamesConstantsAndFunctions() throws IOException {
    warehouse.execute(
        "ALTER TABLE facts ADD origin text, ADD twice int, ADD nothing int, ADD rate numeric(3,1)",
        "INSERT INTO facts (n) VALUES (9)");
    run(
        reader(
            "'column': ['id', '`desc`, paid', \"'it''s ${day}'\", 'IF(id > 0, id * 2, 0) AS x',"
                + " 'null', 2.26], 'where': 'id < $top', 'splitPk': 'id'",
            "'table': '`order`'"),
        writer(
            "'column': ['N', '\"Label\"', 'at', 'origin', 'twice', 'nothing', 'rate'], 'preSql':"
                + " ['delete from @table'], 'postSql': 'update @table set twice = twice + 10'"),
        "-p",
        "day=monday",
        "-p",
        "top=3");
    assertThat(facts())
        .containsExactly(
            "1|a,b|2024-01-31 10:00:00|it's monday|12|NULL|2.3", "2||NULL|it's monday|14|NULL|2.3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          'column': ['*']                    | 'table': ['`order`']                                  | 'column': ['*']
          'column': '*'                      | 'table': ['`order`']                                  | 'column': ['n', '"Label"', 'at']
          'column': ['id', '`desc`', 'paid'] | 'table': ['`order`']                                  | 'column': ['*']
          'column': ['o.*']                  | 'table': ['`order` o join (select 1) x']              | 'column': ['*']
          'where': 'ignored'                 | 'querySql': 'select id + 0, `desc`, paid from `order`;' | 'column': ['n', '"Label"', 'at']
          'where': ''                        | 'querySql': ['select * from `order` where id = 1', 'select * from `order` where id > 1'] | 'column': ['*']
          """)
  void namesPlayNoPartInThePairing(String reads, String from, String writes) throws IOException {
    run(reader(reads, from), writer(writes));
    assertThat(facts()).containsExactly("1|a,b|2024-01-31 10:00:00", "2||NULL", "3|NULL|NULL");
  }

  @Test
  void severalTablesAreShardsAndABlankErrorLimitIsUnlimited() throws IOException {
    shop.execute(
        "CREATE TABLE t_08 AS SELECT 1 AS id",
        "CREATE TABLE t_09 AS SELECT 2 AS id",
        "CREATE TABLE t_10 AS SELECT 2 AS id",
        "CREATE TABLE t_11 AS SELECT 4 AS id");
    assertThat(run(reader("'column': ['id']", "'table': ['t_[08-10]']"), writer("'column': ['n']")))
        .contains("rejected 1");
    assertThat(facts()).containsExactly("1|NULL|NULL", "2|NULL|NULL");
  }

  @Test
  void aDataWorksJobRunsOnceItsDatastoresAreWritten() throws IOException {
    shop.execute(
        "CREATE TABLE copy (k int PRIMARY KEY, v text)", "INSERT INTO copy VALUES (1, 'old')");
    Result imported =
        COMMAND
            .run(
                "import",
                Files.writeString(
                        folder.resolve("Daily Orders.json"),
                        """
                        {"type": "job", "version": "2.0", // as the console exports it
                         "steps": [
                          {"stepType": "polardb", "name": "Reader", "category": "reader",
                           "parameter": {"connection": [{"datasource": "Shop_DB", "table": ["`order`"]}], "column": ["id", "`desc`"], "where": "", "splitPk": "id", "encoding": "UTF-8"}},
                          {"stepType": null, "category": "processor", "name": "Processor", "parameter": {}},
                          {"stepType": "mysql", "name": "Writer", "category": "writer",
                           "parameter": {"datasource": "Shop_DB", "table": "copy", "column": ["k", "v"], "writeMode": "update", "preSql": [], "batchSize": 256}}],
                         "setting": {"executeMode": "distribute", "errorLimit": {"record": "0"}, "common": {"column": {"timeZone": "GMT+8"}},
                                     "speed": {"concurrent": "8", "throttle": true, "mbps": "10"}},
                         "order": {"hops": [{"from": "Reader", "to": "Writer"}]}}
                        """)
                    .toString())
            .succeeded();
    assertThat(imported.err()).contains("to do", "write the Datastore shop-db");
    assertThat(imported.out())
        .contains(
            "name: daily-orders",
            "distributed: true",
            "concurrency: 8",
            "mbps: 10",
            "policy: PerSlice",
            "records: 0",
            "timeZone: GMT+8")
        .doesNotContain("kind: Datastore");
    COMMAND
        .run(
            "run",
            "-f",
            Files.writeString(folder.resolve("all.yaml"), shop.manifest("shop-db") + imported.out())
                .toString())
        .succeeded();
    assertThat(shop.rows("SELECT * FROM copy ORDER BY k")).containsExactly("1|a,b", "2|", "3|NULL");
  }

  @Test
  void textFilesAreReadWithDataXsDefaults() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("in/deeper")).resolve("a.txt"),
        "when;what;id;unused\n31/01/2024 10:00; padded ;1;x\n;;2;x\n;\\N;3;x\n");
    run(
        "'name': 'txtfilereader', 'parameter': {'path': ['"
            + folder
            + "/in/*'], 'fieldDelimiter': ';', 'skipHeader': 'true', 'column': [{'index': 2,"
            + " 'type': 'long'}, {'index': '1', 'type': 'string'}, {'index': 0, 'type': 'date',"
            + " 'format': 'dd/MM/yyyy HH:mm'}]}",
        writer("'column': ['*']"));
    assertThat(facts()).containsExactly("1|padded|2024-01-31 10:00:00", "2||NULL", "3|\\N|NULL");
  }

  @Test
  void truncateReplacesOnlyTheFilesOfItsOwnName() throws IOException {
    for (String name : List.of("one", "two", "one")) {
      run(
          reader("'column': ['*']", "'querySql': 'select id, `desc` from `order` where id <> 2'"),
          "'name': 'txtfilewriter', 'parameter': {'path': '"
              + folder
              + "/out', 'fileName': '"
              + name
              + "', 'writeMode': 'truncate', 'fileFormat': 'csv', 'header': ['No', 'Text']}");
    }
    File[] files =
        folder.resolve("out").toFile().listFiles((parent, name) -> name.endsWith(".csv"));
    assertThat(files)
        .extracting(file -> file.getName().substring(0, 4))
        .containsExactlyInAnyOrder("one-", "two-");
    assertThat(files[0]).hasContent("No,Text\n1,\"a,b\"\n3,null\n");
    assertThat(files[1]).hasSameTextualContentAs(files[0]);
  }

  private List<String> facts() {
    return warehouse.rows("SELECT * FROM facts ORDER BY 1");
  }

  private String reader(String parameters, String connection) {
    return DataXJobs.step("reader", shop, parameters, connection);
  }

  private String writer(String parameters) {
    return DataXJobs.step("writer", warehouse, parameters, "'table': ['public.FACTS']");
  }

  private String run(String reader, String writer, String... options) throws IOException {
    return new DataXJobs(folder, manifests -> manifests).run(reader, writer, options);
  }
}
