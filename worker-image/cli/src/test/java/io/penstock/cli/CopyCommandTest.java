package io.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyCommandTest {
  private static final CommandRunner COMMAND = Penstock::execute;

  private final Database shop = SharedServers.of(Product.MARIADB).createDatabase();
  private final Database warehouse = SharedServers.of(Product.POSTGRES).createDatabase();
  private final String from = urlOf(shop, "mysql", true);
  private final String to = urlOf(warehouse, "postgres", true);

  @TempDir Path folder;

  @BeforeEach
  void fill() {
    shop.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, v text)",
        "INSERT INTO orders SELECT n, concat('v', n) FROM " + shop.series(2000),
        "CREATE TABLE people (id int PRIMARY KEY, born date)",
        "INSERT INTO people VALUES (1, '1980-01-31')");
  }

  @AfterEach
  void close() {
    shop.close();
    warehouse.close();
  }

  @Test
  void itCreatesAllTablesAndChangesNoneThatHasRowsUnlessAModeSaysHow() {
    assertThat(COMMAND.run("copy", from, to, "--verify").succeeded().out())
        .containsPattern("TABLE +ROWS +REJECTS +TIME\norders +2,000 +0 +\\S+s\npeople +1 +0 ")
        .contains("verified");
    shop.execute("DELETE FROM orders WHERE id > 5", "CREATE TABLE later (id int)");
    COMMAND.run("copy", from, to).failed("has rows in orders, people", "--mode Mirror");
    assertThat(warehouse.rows("SELECT count(*), to_regclass('later') FROM orders"))
        .containsExactly("2000|NULL");
    COMMAND.run("copy", from, to, "--table", "orders", "--mode", "mirror").succeeded();
    assertThat(warehouse.rows("TABLE orders ORDER BY 1"))
        .isEqualTo(shop.rows("SELECT * FROM orders ORDER BY 1"));
  }

  @Test
  void theSameLineResumesItsOwnUnfinishedCopyButANewRunDoesNot() {
    warehouse.execute("CREATE TABLE orders (id int, v text CONSTRAINT picky CHECK (id <> 2000))");
    COMMAND.run("copy", from, to, "--table", "orders").failed("DirtyLimitExceeded");
    warehouse.execute("ALTER TABLE orders DROP CONSTRAINT picky");
    assertThat(warehouse.count("orders")).isBetween(1L, 1999L);
    COMMAND.run("copy", from, to, "--table", "orders", "--new").failed("has rows in orders");
    COMMAND.run("copy", from, to, "--table", "orders").succeeded();
    assertThat(warehouse.rows("SELECT count(*), count(DISTINCT id) FROM orders"))
        .containsExactly("2000|2000");
  }

  @Test
  void aFailedRunDoesNotExcuseRowsThatAreNotItsOwn() {
    warehouse.execute(
        "CREATE TABLE people (id int, born date CONSTRAINT picky CHECK (born IS NULL))");
    COMMAND.run("copy", from, to, "-t", "people").failed("DirtyLimitExceeded");
    warehouse.execute(
        "ALTER TABLE people DROP CONSTRAINT picky", "INSERT INTO people VALUES (1, NULL)");
    COMMAND.run("copy", from, to, "-t", "people").failed("has rows in people");
    assertThat(warehouse.rows("TABLE people")).containsExactly("1|NULL");
  }

  @Test
  void aWholeExportLoadsBack() {
    shop.execute("RENAME TABLE people TO `_odd/name`");
    String dump = folder.resolve("dump.parquet").toString();
    COMMAND.run("copy", from, dump).succeeded();
    COMMAND.run("copy", dump, to).succeeded();
    assertThat(warehouse.rows("SELECT (SELECT count(*) FROM orders), born FROM \"_odd/name\""))
        .containsExactly("2000|1980-01-31");
  }

  @Test
  void pathsAreFilesOrFolders() throws IOException {
    Path parquet = folder.resolve("orders.parquet");
    COMMAND.run("copy", from, parquet.toString(), "--table", "orders").succeeded();
    COMMAND.run("copy", from, parquet.toString(), "--table", "orders").failed("FileExists");
    COMMAND.run("copy", parquet.toString(), to).succeeded();
    assertThat(warehouse.rows("TABLE orders ORDER BY 1"))
        .isEqualTo(shop.rows("SELECT * FROM orders ORDER BY 1"));

    String dump = folder.resolve("my dump").toString();
    COMMAND.run("copy", from, dump).succeeded();
    COMMAND.run("copy", from, dump).failed("FileExists", "--mode Overwrite");
    assertThat(COMMAND.run("copy", dump + "/p*/*.csv", to).err())
        .contains("name it with one --table");
    COMMAND.run("copy", dump + "/p*/*.csv", to, "--table", "folk").succeeded();
    assertThat(warehouse.rows("TABLE folk")).containsExactly("1|1980-01-31");

    COMMAND.run("copy", parquet.toString(), folder.resolve("orders.jsonl").toString()).succeeded();
    assertThat(Files.readAllLines(folder.resolve("orders.jsonl")))
        .hasSize(2000)
        .contains("{\"id\":7,\"v\":\"v7\"}");
  }

  @Test
  void printedManifestsHoldNoPasswordAndRunTheSameJobWithTheEnvironments() throws IOException {
    String printed =
        COMMAND
            .run(
                "copy", from, urlOf(warehouse, "postgresql", false), "--table", "people", "--print")
            .succeeded()
            .out();
    assertThat(printed)
        .doesNotContain(shop.server().password())
        .contains("${env:FROM_PASSWORD}", "${env:PGPASSWORD}");
    String file = Files.writeString(folder.resolve("job.yaml"), printed).toString();
    COMMAND.run("validate", "-f", file).succeeded();
    assertThat(COMMAND.run("run", "-f", file).err()).contains("FROM_PASSWORD, which is not set");

    Map<String, String> variables =
        Map.of(
            "FROM_PASSWORD", shop.server().password(), "PGPASSWORD", warehouse.server().password());
    try (CommandProcess run = new CommandProcess(folder, variables, List.of("run", "-f", file))) {
      run.await().succeeded();
    }
    assertThat(warehouse.rows("TABLE people")).containsExactly("1|1980-01-31");
    try (CommandProcess copy =
        new CommandProcess(
            folder,
            variables,
            List.of(
                "copy",
                urlOf(shop, "mariadb", false),
                urlOf(warehouse, "postgres", false),
                "-t",
                "ord*"))) {
      copy.await().succeeded();
    }
    assertThat(warehouse.count("orders")).isEqualTo(2000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgres://me:mar/ker@db/shop | percent-encode",
        "postgres://me:marker#1@db/shop | percent-encode",
        "postgres://me:marker%@db/shop | percent-encode",
        "postgres://me:123/marker@db/shop | percent-encode",
        "me:marker@db/shop | no scheme",
        "postgres:/me:marker@db/shop | no scheme",
        "host=db password=marker | no scheme",
        "postgres://me:marker@db | names no database",
        "postgres://me@db/shop?password=marker | does not know",
        "mysql://me:marker@db/shop?ssl-mode=off | disable, prefer",
        "redis://me:marker@db/0 | must be a path",
        "s3://me:marker@bucket/a | AWS_ACCESS_KEY_ID"
      })
  void aBadUrlIsExplainedAndNeverShown(String url, String explanation) {
    Result result = COMMAND.run("copy", url, to);
    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out() + result.err()).contains(explanation).doesNotContain("ker");
  }

  @Test
  void aUrlIsReadAsPeopleWriteIt() {
    assertThat(
            COMMAND
                .run(
                    "copy",
                    "mysql://a%40b:p@ss+w@shop_db:3307/my%20shop?ssl-mode=VERIFY_CA",
                    "postgres://me@[::1]/x?sslmode=require&schema=s",
                    "--follow",
                    "--print")
                .succeeded()
                .out())
        .contains(
            "username: a@b",
            "host: shop_db",
            "port: 3307",
            "database: my shop",
            "mode: VerifyCA",
            "mode: Require",
            "schema: \"s\"",
            "changes: {}")
        .doesNotContain("ss+w");
  }

  private static String urlOf(Database database, String scheme, boolean withPassword) {
    ServerAddress server = database.server();
    return "%s://%s%s@%s:%s/%s?sslmode=disable"
        .formatted(
            scheme,
            server.user(),
            withPassword ? ":" + server.password() : "",
            server.host(),
            server.port(),
            database.name());
  }
}
