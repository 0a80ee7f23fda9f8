package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each mode does with a key that is already there. */
abstract class ModesContract extends RouteContract {
  private static final String TABLE =
      "CREATE TABLE b (id bigint PRIMARY KEY, v varchar(100), kept int DEFAULT 7)";

  ModesContract(CommandRunner command, ServerAddress server) {
    super(command, SharedServers.of(Product.POSTGRES), server);
  }

  @ParameterizedTest
  @CsvSource({
    "Insert, 2|old|1, 2, 1, 0",
    "Ignore, 2|old|1, 2, 0, 1",
    "Upsert, 2|v2|1, 3, 0, 0",
    "Replace, 2|v2|7, 3, 0, 0"
  })
  void anExistingKey(String mode, String expected, int written, int dirty, int skipped) {
    sourceOf(3);
    destination.execute(
        TABLE,
        "INSERT INTO b VALUES (2, 'old', 1), (9, 'other', 1)",
        "CREATE TABLE child (id bigint, FOREIGN KEY (id) REFERENCES b (id) ON DELETE CASCADE)",
        "INSERT INTO child VALUES (2)");
    route
        .run("destination.mode: " + mode, "channel.errorLimit.records: 1")
        .succeeded()
        .counted(written, dirty, skipped);
    assertThat(destinationRows()).containsExactly("1|v1|7", expected, "3|v3|7", "9|other|1");
    assertThat(destination.count("child")).isOne();
  }

  @ParameterizedTest
  @CsvSource({"Upsert, 1|c, 4, 0", "Replace, 1|c, 4, 0", "Ignore, 1|a, 2, 2"})
  void aKeyTwiceInOneBatch(String mode, String expected, int written, int skipped) {
    source.execute(
        "CREATE TABLE a (id int, v text)",
        "INSERT INTO a VALUES (1, 'a'), (2, 'x'), (1, 'b'), (1, 'c')");
    destination.execute("CREATE TABLE b (id int PRIMARY KEY, v text)");
    route.run("destination.mode: " + mode).succeeded().counted(written, 0, skipped);
    assertThat(destinationRows()).containsExactly(expected, "2|x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Upsert", "Replace", "Ignore"})
  void anotherUniqueIndexNeverChangesAnotherRow(String mode) {
    sourceOf(3);
    destination.execute(
        TABLE, "CREATE UNIQUE INDEX by_v ON b (v)", "INSERT INTO b VALUES (10, 'v3', 1)");
    route
        .run("destination.mode: " + mode, "channel.errorLimit.records: 1")
        .succeeded()
        .counted(2, 1, 0);
    assertThat(destinationRows()).containsExactly("1|v1|7", "2|v2|7", "10|v3|1");
    assertThat(rejects()).containsExactly("v|DuplicateKey");
  }

  @Test
  void keysNameTheConflictKey() {
    sourceOf(2);
    destination.execute(TABLE, "INSERT INTO b VALUES (10, 'v2', 1)");
    route
        .run("destination.mode: Upsert", "destination.keys: [v]")
        .failed("SchemaMismatch", "needs a unique index on exactly [v]");
    assertThat(destinationRows()).containsExactly("10|v2|1");
    destination.execute("CREATE UNIQUE INDEX by_v ON b (v)");
    route.run("destination.mode: Upsert", "destination.keys: [v]").succeeded();
    assertThat(destinationRows()).containsExactly("1|v1|7", "2|v2|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Upsert", "Ignore"})
  void keysThatOnlyTheCollationMakesEqualNeverOverwrite(String mode) {
    source.execute("CREATE TABLE a (k text, v int)", "INSERT INTO a VALUES ('a', 1), ('A', 2)");
    destination.execute(destination.sql("table with a case-insensitive key"));
    route
        .run("destination.mode: " + mode, "channel.errorLimit.records: 1")
        .succeeded()
        .counted(1, 1, 0);
    assertThat(destinationRows()).containsExactly("a|1");
    assertThat(rejects()).containsExactly("k|KeyCollision");
  }

  @Test
  void aRepeatedKeyAmongManySlicesStillLetsTheLaterRowWin() {
    source.execute(
        "CREATE TABLE a (id integer, v text)",
        "INSERT INTO a SELECT n, 'first' FROM " + source.series(50),
        "INSERT INTO a VALUES (7, 'later')",
        "CREATE INDEX ON a (id)");
    destination.execute("CREATE TABLE b (id integer PRIMARY KEY, v text)");
    route.run("destination.mode: Upsert", "source.splitKey: id").succeeded().counted(51, 0, 0);
    assertThat(destinationRows()).hasSize(50).contains("7|later");
    assertSameRowsWhere("id <> 7 OR v = 'later'", "id", "v");
  }

  @Test
  void manyRowsAreUpsertedExactly() {
    source.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, v text, raw bytea)",
        "INSERT INTO a SELECT n, md5(n::text), decode(md5(n::text), 'hex') FROM "
            + source.series(6000));
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text, raw " + destination.sql("bytes") + ")",
        "INSERT INTO b (id, v) SELECT n * 2, 'old' FROM " + destination.series(3000));
    route.run("destination.mode: Upsert").succeeded().counted(6000, 0, 0);
    assertThat(destination.checksum("b", "id", "v", destination.sql("hex of raw")))
        .isEqualTo(source.checksum("a", "id", "v", "encode(raw, 'hex')"));
  }

  @Test
  void overwriteSwapsTheRowsAndKeepsViewsAndTriggers() {
    sourceOf(2);
    destination.execute(
        TABLE,
        "INSERT INTO b VALUES (2, 'old', 1), (9, 'other', 1)",
        "CREATE VIEW seen AS SELECT id FROM b",
        "CREATE TABLE log (id bigint)",
        destination.sql("trigger that logs"));
    route.run("destination.mode: Overwrite").succeeded().counted(2, 0, 0);
    assertThat(destinationRows()).containsExactly("1|v1|7", "2|v2|7");
    assertThat(List.of(destination.count("seen"), destination.count("log"))).containsOnly(2L);
    assertThat(
            destination.number(
                "SELECT count(*) FROM information_schema.tables WHERE table_name LIKE"
                    + " 'penstock\\_new%' AND table_schema = "
                    + destination.sql("current schema")))
        .isZero();
  }

  @Test
  void aFailedOverwriteLeavesTheOldRowsAndResumes() {
    sourceOf(100);
    source.execute("UPDATE a SET v = 'too long' WHERE id = 90");
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v varchar(4))",
        "INSERT INTO b VALUES (500, 'old')");
    route.run("destination.mode: Overwrite").failed("DirtyLimitExceeded");
    assertThat(destinationRows()).containsExactly("500|old");
    source.execute("UPDATE a SET v = 'fits' WHERE id = 90");
    route.run("destination.mode: Overwrite").succeeded().counted(100, 0, 0);
    assertSameRows("id", "v");
  }

  @Test
  void overwriteWhereLimitsWhatIsReplaced() {
    sourceOf(5);
    destination.execute(TABLE, "INSERT INTO b VALUES (1, 'old', 1), (4, 'old', 1), (9, 'old', 1)");
    route
        .run(
            "destination.mode: Overwrite",
            "source.where: id > 3",
            "destination.overwriteWhere: id > 3")
        .succeeded();
    assertThat(destinationRows()).containsExactly("1|old|1", "4|v4|7", "5|v5|7");
  }

  @Test
  void anEmptySourceOverwritesOnlyWhenAllowed() {
    sourceOf(0);
    destination.execute(TABLE, "INSERT INTO b VALUES (1, 'old', 1)");
    route.run("destination.mode: Overwrite").failed("SourceEmpty", "allowEmpty");
    assertThat(destination.count("b")).isOne();
    assertThat(destinationRows()).containsExactly("1|old|1");
    route.run("destination.mode: Overwrite", "destination.allowEmpty: true").succeeded();
    assertThat(destination.count("b")).isZero();
  }

  @Test
  void overwriteNeverCascadesPastItsOwnRows() {
    sourceOf(2);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text, parent bigint, FOREIGN KEY (parent)"
            + " REFERENCES b (id) ON DELETE CASCADE)",
        "INSERT INTO b VALUES (1, 'old', NULL), (9, 'child', 1)");
    Result result = route.run("destination.mode: Overwrite", "destination.overwriteWhere: id < 3");
    if (destination.has(Product.Trait.CHECKS_KEYS_AFTER_THE_STATEMENT)) {
      result.failed("SchemaMismatch", "refer to rows");
      assertThat(destinationRows()).containsExactly("1|old|NULL", "9|child|1");
    } else {
      // The server can hold the cascade back for a parent that comes back.
      result.succeeded();
      assertThat(destinationRows()).hasSize(3).endsWith("9|child|1").doesNotContain("1|old|NULL");
    }
    route.run("destination.mode: Overwrite", "runKey: whole").succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void overwriteOfAReferencedTableWorksOrIsRefusedBeforeTheCopy() {
    sourceOf(2);
    destination.execute(
        TABLE,
        "INSERT INTO b VALUES (2, 'old', 1)",
        "CREATE TABLE child (id bigint, FOREIGN KEY (id) REFERENCES b (id))",
        "INSERT INTO child VALUES (2)");
    assertThat(route.run("destination.mode: Overwrite").text("/reason"))
        .isEqualTo(
            destination.has(Product.Trait.CHECKS_KEYS_AFTER_THE_STATEMENT)
                ? "Completed"
                : "SchemaMismatch");
    assertThat(destinationRows())
        .contains(
            destination.has(Product.Trait.CHECKS_KEYS_AFTER_THE_STATEMENT) ? "2|v2|7" : "2|old|1");
  }

  @Test
  void overwriteNeverCascadesIntoOtherTables() {
    sourceOf(2);
    destination.execute(
        TABLE,
        "CREATE TABLE child (id bigint, FOREIGN KEY (id) REFERENCES b (id) ON DELETE CASCADE)",
        "INSERT INTO b VALUES (2, 'old', 1)",
        "INSERT INTO child VALUES (2)");
    route.run("destination.mode: Overwrite").failed("SchemaMismatch", "child", "Upsert");
    assertThat(destinationRows()).containsExactly("2|old|1");
    assertThat(destination.rows("SELECT * FROM child")).containsExactly("2");
  }

  /**
   * A server reads a file of rows by other rules than a statement, and by others again once a
   * column needs decoding.
   */
  @ParameterizedTest
  @CsvSource({"Insert, true", "Insert, false", "Upsert, true", "Ignore, true", "Overwrite, true"})
  void theServerFillsInNoValueThatWasCopied(String mode, boolean withBytes) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, v text, seen timestamp, raw bytea)",
        "INSERT INTO a VALUES (0, NULL, '2020-01-01', ''), (1, '', NULL, NULL), (2, 'NULL',"
            + " '2020-01-01', 'x')");
    if (!withBytes) {
      source.execute("ALTER TABLE a DROP raw");
    }
    destination.execute(
        "CREATE TABLE b (id "
            + destination.sql("numbered int")
            + " PRIMARY KEY, v varchar(9) DEFAULT 'default', seen "
            + destination.sql("stamp and bytes")
            + ")");
    if (mode.equals("Upsert")) {
      destination.execute("INSERT INTO b (id, v, seen) VALUES (2, 'old', '2020-01-01')");
    }
    route.run("destination.mode: " + mode, "channel.concurrency: 1").succeeded().counted(3, 0, 0);
    assertThat(destination.rows("SELECT id, v, seen, v IS NULL OR NULL FROM b ORDER BY id"))
        .map(row -> row.replaceFirst("\\|[t1]$", "|null"))
        .containsExactly(
            "0|NULL|2020-01-01 00:00:00|null", "1||NULL|NULL", "2|NULL|2020-01-01 00:00:00|NULL");
  }

  @Test
  void preSqlMayCreateTheKeyThatTheModeNeeds() {
    sourceOf(2);
    destination.execute("CREATE TABLE b (id bigint, v text)", "INSERT INTO b VALUES (2, 'old')");
    route
        .run(
            "destination.mode: Upsert",
            "destination.keys: [id]",
            "destination.preSql: " + Route.listed("CREATE UNIQUE INDEX by_id ON b (id)"))
        .succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void aTableWithAsManyColumnsAsTheServerAllowsIsUpserted() {
    String columns =
        IntStream.range(1, Integer.parseInt(destination.sql("most columns")))
            .mapToObj(index -> ", c" + index + " smallint DEFAULT " + index)
            .collect(joining());
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY" + columns + ")", "INSERT INTO a (id) VALUES (1), (2)");
    route.run("destination.createTable: true").succeeded();
    source.execute("UPDATE a SET c1000 = -id");
    route.run("destination.mode: Upsert").succeeded();
    assertThat(destinationRows()).isEqualTo(source.rows("SELECT * FROM a ORDER BY 1"));
  }

  @ParameterizedTest
  @CsvSource({"Upsert, false", "Replace, false", "Upsert, true"})
  void aRowThatWouldStayAsItIsIsNotWritten(String mode, boolean withATrigger) {
    source.execute(
        "CREATE TABLE many (id bigint PRIMARY KEY, v varchar(9), d " + source.sql("json") + ")",
        "INSERT INTO many SELECT n, 'v', CASE WHEN n % 2 = 0 THEN '[1]'::jsonb END FROM "
            + source.series(200));
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v varchar(9), d "
            + destination.sql("json")
            + ", other int DEFAULT 7)");
    if (withATrigger) {
      destination.trigger("BEFORE INSERT", "b", destination.sql("do nothing"));
    }
    String[] job = {"source.table: many", "destination.mode: " + mode};
    route.run(job).succeeded();
    String version =
        "SELECT id, " + destination.sql("row version") + " FROM b WHERE id > 3 ORDER BY id";
    List<String> before = destination.rows(version);
    source.execute("UPDATE many SET v = 'V' WHERE id = 1", "UPDATE many SET v = NULL WHERE id = 2");
    destination.execute("UPDATE b SET other = 8 WHERE id = 3");
    assertThat(route.run(job).succeeded().counted(200, 0, 0).progress("rowsUnchanged"))
        .isEqualTo(mode.equals("Replace") ? 197 : 198);
    assertThat(destination.rows(version)).isEqualTo(before);
    assertThat(destination.rows("SELECT v, other FROM b WHERE id <= 3 ORDER BY id"))
        .containsExactly("V|7", "NULL|7", mode.equals("Replace") ? "v|7" : "v|8");
  }
}
