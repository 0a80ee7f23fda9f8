package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Overwrite replaces exactly its own rows, all at once or not at all. */
abstract class OverwriteContract extends RouteContract {
  private static final String OVERWRITE = "destination.mode: Overwrite";

  OverwriteContract(CommandRunner command, ServerAddress server) {
    super(command, SharedServers.of(Product.POSTGRES), server);
    sourceOf(2);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v varchar(20))",
        "INSERT INTO b VALUES (2, 'old'), (9, 'old')");
  }

  @Test
  void aFailedVerificationLeavesTheOldRows() {
    route
        .run(
            OVERWRITE,
            "verify: Checksum",
            "columns: [{name: id}, {name: v, expression: 'left(random()::text, 12)'}]")
        .failed("VerificationFailed", "old rows are still in place");
    assertOldRows();
  }

  @Test
  void aFailedPostSqlLeavesTheOldRowsAndUndoesTheStatementsBeforeIt() {
    destination.execute("CREATE TABLE audit (n bigint)");
    String note = "INSERT INTO audit SELECT count(*) FROM b WHERE v <> 'old'";
    route
        .run(OVERWRITE, "destination.postSql: " + Route.listed(note, "DELETE FROM nowhere"))
        .failed("SchemaMismatch", "postSql[1]");
    assertOldRows();
    assertThat(destination.rows("SELECT n FROM audit")).isEmpty();

    String commitsByItself = destination.sql("statement that commits by itself");
    route
        .run(
            OVERWRITE,
            "verify: Checksum",
            "destination.postSql: "
                + Route.listed(note, commitsByItself, "UPDATE b SET v = 'after' WHERE id = 2"))
        .succeeded();
    assertThat(destinationRows()).containsExactly("1|v1", "2|after");
    assertThat(destination.rows("SELECT n FROM audit")).containsExactly("2");
    assertThat(stagingTables()).isZero();
  }

  /** The two old texts equal their new ones under a collation that ignores case and spaces. */
  @Test
  void onlyRowsThatDifferInTheLeastAreWritten() {
    source.execute("INSERT INTO a VALUES (3, 'v3'), (4, NULL), (5, NULL), (6, 'v6')");
    destination.execute(
        "INSERT INTO b VALUES (1, 'v1'), (3, 'V3'), (4, NULL), (5, ''), (6, 'v6 ')");
    String versions =
        "SELECT " + destination.sql("row version") + " FROM b WHERE id IN (1, 4) ORDER BY id";
    List<String> before = destination.rows(versions);
    route.run(OVERWRITE, "verify: Checksum").succeeded().counted(6, 0, 0);
    assertThat(destinationRows()).isEqualTo(source.rows("SELECT * FROM a ORDER BY 1"));
    assertThat(destination.rows(versions)).isEqualTo(before);
  }

  @Test
  void aChildOutsideTheJobKeepsAParentThatChanges() {
    destination.execute(
        "INSERT INTO b VALUES (1, 'v1')",
        "CREATE TABLE child (parent bigint, FOREIGN KEY (parent) REFERENCES b (id))",
        "INSERT INTO child VALUES (2)");
    if (destination.has(Product.Trait.CHECKS_KEYS_AFTER_THE_STATEMENT)) {
      route.run(OVERWRITE).succeeded();
      assertSameRows("id", "v");
    } else {
      route.run(OVERWRITE).failed("SchemaMismatch", "copy both tables in one job");
    }
    assertThat(destination.rows("SELECT * FROM child")).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE RESTRICT", "ON DELETE SET NULL"})
  void equalRowsOfRelatedTablesAreNotWritten(String rule) {
    createFamily(rule);
    String[] job = allTables(OVERWRITE);
    route.run(job).succeeded();
    String versions =
        "SELECT %1$s FROM people WHERE id = 1 UNION ALL SELECT %1$s FROM pets WHERE id = 2"
            .formatted(destination.sql("row version"));
    List<String> before = destination.rows(versions);

    source.execute(
        "UPDATE people SET v = 'new' WHERE id = 2",
        "DELETE FROM people WHERE id = 3",
        "INSERT INTO people VALUES (7, 7, 1, 'v')",
        "UPDATE pets SET owner = 7, code = 7 WHERE id = 3",
        "UPDATE likes SET person = 7 WHERE person = 3");
    route.run(job).succeeded();

    assertSameTables("people", "pets", "likes");
    assertThat(destination.rows(versions)).isEqualTo(before);
  }

  /** Unique values change hands while the rows that refer to them stay as they are. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ON DELETE CASCADE ON UPDATE CASCADE",
        "ON DELETE SET NULL ON UPDATE SET NULL"
      })
  void relatedTablesEndEqualAfterAnyChanges(String rule) {
    createFamily(rule);
    Random random = new Random(Long.getLong("penstock.seed", 1));
    IntSupplier id = () -> 1 + random.nextInt(6);
    for (int round = 0; round < 6; round++) {
      for (int change = 0; change < 2; change++) {
        source.execute(
            List.of(
                    "UPDATE people SET v = concat(v, %2$d) WHERE id = %1$d",
                    "UPDATE people SET boss = %2$d WHERE id = %1$d",
                    "UPDATE people SET code = %1$d + %2$d - code WHERE code IN (%1$d, %2$d)",
                    "UPDATE people SET id = %1$d + %2$d - id WHERE id IN (%1$d, %2$d)",
                    "UPDATE pets SET owner = %2$d, code = %1$d WHERE id = %1$d",
                    "UPDATE likes SET person = %2$d WHERE pet = %1$d")
                .get(random.nextInt(6))
                .formatted(id.getAsInt(), id.getAsInt()));
      }
      route.run(allTables(OVERWRITE)).succeeded();
      assertSameTables("people", "pets", "likes");
    }
  }

  private void createFamily(String rule) {
    String rows = " FROM " + source.series(6);
    source.execute(
        "DROP TABLE a",
        "CREATE TABLE people AS SELECT n::int id, n::int code, 1 boss, 'v'::varchar(20) v" + rows,
        "CREATE TABLE pets AS SELECT n::int id, n::int \"owner\", n::int code, 'v' v" + rows,
        "CREATE TABLE likes AS SELECT n::int pet, n::int person" + rows);
    destination.execute(
        "CREATE TABLE people (id int PRIMARY KEY, code int UNIQUE, boss int, v varchar(20), FOREIGN KEY (boss) REFERENCES people (id) %s)"
            .formatted(rule),
        "CREATE TABLE pets (id int PRIMARY KEY, owner int, code int, v text, FOREIGN KEY (owner) REFERENCES people (id) %1$s, FOREIGN KEY (code) REFERENCES people (code) %1$s)"
            .formatted(rule),
        "CREATE TABLE likes (pet int, person int, PRIMARY KEY (pet, person), FOREIGN KEY (pet)"
            + " REFERENCES pets (id) ON DELETE CASCADE, FOREIGN KEY (person) REFERENCES people"
            + " (id))");
  }

  @Test
  void anEqualRowStillGetsItsDefaults() {
    destination.execute(
        "INSERT INTO b VALUES (1, 'v1')",
        "ALTER TABLE b ADD state int DEFAULT 0",
        "UPDATE b SET state = 7");
    route.run(OVERWRITE).succeeded();
    assertThat(destinationRows()).containsExactly("1|v1|0", "2|v2|0");
  }

  @Test
  void anEqualRowOutsideOverwriteWhereIsRefusedToo() {
    destination.execute("INSERT INTO b VALUES (1, 'v1')");
    route
        .run(OVERWRITE, "destination.overwriteWhere: id > 1")
        .failed("SchemaMismatch", "outside destination.overwriteWhere");
    assertThat(destinationRows()).containsExactly("1|v1", "2|old", "9|old");
  }

  @Test
  void allTablesSwapTogether() {
    source.execute("ALTER TABLE a RENAME TO b", "CREATE TABLE c AS SELECT * FROM b");
    destination.execute(
        "CREATE TABLE c (id bigint, v varchar(20))", "INSERT INTO c VALUES (9, 'old')");
    for (String failing : List.of("b", "c")) {
      destination.trigger("BEFORE INSERT", failing, destination.sql("raise"));
      route.run(allTables(OVERWRITE)).failed("SqlFailed");
      assertOldRows();
      assertThat(destination.rows("SELECT * FROM c")).containsExactly("9|old");
      destination.execute("DROP TRIGGER hook " + destination.sql("on table", failing));
    }
    route.run(allTables(OVERWRITE)).succeeded();
    assertThat(destination.rows("SELECT * FROM c ORDER BY 1"))
        .isEqualTo(destinationRows())
        .containsExactly("1|v1", "2|v2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id > 1", "id = 9"})
  void aNewRowOutsideOverwriteWhereLeavesTheOldRows(String condition) {
    route
        .run(OVERWRITE, "destination.overwriteWhere: " + condition)
        .failed("SchemaMismatch", "outside destination.overwriteWhere");
    assertOldRows();
  }

  @Test
  void aLaterRunRemovesTheStagingTablesOfFailedOnesWhichCanStillStartAgain() {
    String failing = "destination.postSql: " + Route.listed("DELETE FROM nowhere");
    Stream.of("first", "second", "third")
        .forEach(
            key -> {
              route.run(OVERWRITE, failing, "runKey: " + key).failed("SchemaMismatch");
              await().pollDelay(Duration.ZERO).until(() -> destination.otherSessions() == 0);
            });
    route
        .run(OVERWRITE, "runKey: good", "source.where: id = 1", "destination.overwriteWhere: 1 = 1")
        .succeeded();
    assertThat(stagingTables()).isZero();
    assertThat(destinationRows()).containsExactly("1|v1");

    route.run(OVERWRITE, "runKey: second").succeeded().counted(2, 0, 0);
    assertSameRows("id", "v");
    assertThat(stagingTables()).isZero();
  }

  @Test
  void aRunThatIsAtWorkKeepsItsStagingTable() {
    source.execute("INSERT INTO a SELECT n + 10, 'more' FROM " + source.series(20));
    Path slow =
        route.file(
            "slow.yaml",
            Uncheck.get(
                () ->
                    Files.readString(
                        route.manifest(
                            OVERWRITE, "runKey: slow", "channel.throttle.rowsPerSecond: 10"))));
    CompletableFuture<Result> first =
        CompletableFuture.supplyAsync(() -> route.run(slow), task -> new Thread(task).start());
    await().until(() -> stagingTables() == 1);
    route.run(OVERWRITE, "runKey: quick").succeeded();
    first.join().succeeded().counted(22, 0, 0);
    assertSameRows("id", "v");
  }

  @Test
  void anAbandonedStagingTableHoldsNoParentRowBack() {
    destination.execute(
        "CREATE TABLE parent (id bigint PRIMARY KEY)",
        "INSERT INTO parent VALUES (1), (2), (9)",
        "ALTER TABLE b ADD FOREIGN KEY (id) REFERENCES parent (id)");
    route
        .run(OVERWRITE, "destination.postSql: " + Route.listed("DELETE FROM nowhere"))
        .failed("SchemaMismatch");
    destination.execute("DELETE FROM parent WHERE id = 1");
    route.run(OVERWRITE).failed("DestinationChanged");
    assertOldRows();
  }

  /** The login has rights on the table and the ledger, and none on the child. */
  @ParameterizedTest
  @ValueSource(strings = {"ON DELETE CASCADE ON UPDATE CASCADE", "ON DELETE SET NULL", ""})
  void aChildThatTheLoginCannotSeeLosesNoRowAndNoParent(String rule) {
    destination.execute(
        "CREATE TABLE child (parent bigint, FOREIGN KEY (parent) REFERENCES b (id) " + rule + ")",
        "INSERT INTO child VALUES (2), (9)");
    try (Database ledger = destination.server().createDatabase()) {
      useTableGrants(ledger);
      assertThat(route.run(OVERWRITE).exitStatus()).isOne();
      assertOldRows();
      assertThat(destination.rows("SELECT * FROM child ORDER BY 1")).containsExactly("2", "9");

      source.execute("INSERT INTO a VALUES (9, 'v9')");
      boolean worked = route.run(OVERWRITE, "runKey: all-parents").exitStatus() == 0;
      assertThat(worked)
          .isEqualTo(destination.has(Product.Trait.SHOWS_ALL_FOREIGN_KEYS) && rule.isEmpty());
      assertThat(destinationRows()).contains(worked ? "9|v9" : "9|old");
      assertThat(destination.rows("SELECT * FROM child ORDER BY 1")).containsExactly("2", "9");
    }
  }

  @Test
  void aLoginWithTableGrantsOverwritesATableThatNothingRefersTo() {
    try (Database ledger = destination.server().createDatabase()) {
      useTableGrants(ledger);
      route.run(OVERWRITE).succeeded();
    }
    assertSameRows("id", "v");
  }

  private void useTableGrants(Database ledger) {
    String user =
        destination.login(
            "SELECT, INSERT, DELETE ON b", destination.sql("rights for the ledger", ledger.name()));
    String manifest = destination.manifestAs("to", user);
    route.useDatastores(
        source.manifest("from")
            + (destination.has(Product.Trait.SCHEMAS_ARE_DATABASES)
                ? manifest.replace("    tls:", "    ledgerSchema: " + ledger.name() + "\n    tls:")
                : manifest));
  }

  private void assertOldRows() {
    assertThat(destinationRows()).containsExactly("2|old", "9|old");
  }

  @Test
  void aLoginThatCouldNotDropItsStagingTableIsStoppedBeforeTheCopy() {
    route.useDatastores(
        source.manifest("from")
            + destination.manifestAs(
                "to",
                destination.login(
                    "SELECT, INSERT, DELETE ON b", destination.sql("rights without TRIGGER"))));
    if (destination.has(Product.Trait.SCHEMAS_ARE_DATABASES)) {
      route.run(OVERWRITE).failed("PermissionDenied", "DROP");
      assertOldRows();
    } else {
      route.run(OVERWRITE).succeeded();
      assertSameRows("id", "v");
    }
    assertThat(stagingTables()).isZero();
  }
}
