package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that go on from the last one's mark. */
public abstract class IncrementalContract extends RouteContract {
  private static final String BY_TIME = "source.incremental.column: at";
  private static final String BY_ID = "source.incremental.column: id";

  protected IncrementalContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
    Stream.of(source, destination)
        .forEach(
            database ->
                database.execute(
                    "CREATE TABLE "
                        + (database.equals(source) ? "a" : "b")
                        + " (id bigint PRIMARY KEY, at "
                        + database.sql("zoneless timestamp")
                        + "(6), v varchar(9))"));
  }

  @Test
  void theFirstRunCopiesEverythingAndLaterOnesLookBack() {
    source.execute(
        "INSERT INTO a VALUES (1, '2024-01-01 09:00:00', 'old'), (2, NULL, 'none'), (3, '2024-01-01"
            + " 10:00:05.5', 'b')");
    assertThat(route.run(BY_TIME).succeeded().counted(3, 0, 0).text("/marks/0/value"))
        .startsWith("2024-01-01 10:00:05.5");
    source.execute(
        "INSERT INTO a VALUES (4, '2024-01-01 10:00:00', 'late'), (5, '2024-01-01 11:00:00',"
            + " 'new')");
    route.run(BY_TIME).succeeded().counted(4, 0, 0);
    route.run(BY_TIME, "source.incremental.lookback: 1h").succeeded().counted(4, 0, 0);
    route.run(BY_TIME).succeeded().counted(2, 0, 0);
    assertSameRows("id", "at", "v");
    route.command("verify", BY_TIME).succeeded();
    assertThat(route.run(BY_TIME, "destination.mode: Insert").err()).contains("Upsert or Ignore");
  }

  @Test
  void verifyComparesTheRowsThatHaveNoValueYet() {
    source.execute("INSERT INTO a VALUES (1, '2024-01-01 09:00:00', 'a'), (2, NULL, 'b')");
    route.run(BY_TIME).succeeded();
    destination.execute("UPDATE b SET v = 'other' WHERE id = 2");

    route.command("verify", BY_TIME).refused("1 changed");
  }

  @Test
  void theBoundIsFixedAtPlanningAndTheMarkMovesOnlyOnSuccess() {
    source.execute("INSERT INTO a VALUES (1, NULL, 'a')");
    route.run(BY_ID).succeeded();
    source.execute("INSERT INTO a VALUES (2, NULL, 'b')");
    route
        .run(BY_ID, "runKey: failing", "destination.postSql: [SELECT nonsense]")
        .failed("SchemaMismatch");
    source.execute("INSERT INTO a VALUES (3, NULL, 'c')");
    assertThat(
            route.run(BY_ID, "runKey: failing").succeeded().counted(1, 0, 0).text("/marks/0/value"))
        .isEqualTo("2");
    assertSameRowsWhere("id < 3", "id", "v");
    route
        .run(BY_ID, "runKey: abandoned", "destination.postSql: [SELECT nonsense]")
        .failed("SchemaMismatch");
    assertThat(
            route
                .run(BY_ID, "runKey: backfill", "source.incremental.backfill: true")
                .succeeded()
                .counted(3, 0, 0)
                .status()
                .has("marks"))
        .isFalse();
    route.run(BY_ID, "runKey: next").succeeded().counted(1, 0, 0);
    route.run(BY_ID, "runKey: nothing").succeeded().counted(0, 0, 0);
    route
        .run(BY_ID, "runKey: other", "source.incremental.stateKey: other")
        .succeeded()
        .counted(3, 0, 0);
    route
        .run(BY_ID, "runKey: unit", "source.incremental.lookback: 5m")
        .failed("SchemaMismatch", "must be a number");
    assertSameRows("id", "v");
  }

  @Test
  void neitherARowFromTheFutureNorAnEmptiedTableLosesRows() {
    source.execute(
        "INSERT INTO a VALUES (1, '2024-01-01 09:00:00', 'a'), (2, '2999-01-01 00:00:00', 'typo')");
    route.run(BY_TIME).succeeded();
    source.execute("INSERT INTO a VALUES (3, '2024-06-01 09:00:00', 'c')");
    route.run(BY_TIME).succeeded();
    assertSameRows("id", "v");
    destination.execute("DELETE FROM b");
    route.run(BY_TIME).succeeded().counted(3, 0, 0);
    assertSameRows("id", "at", "v");
  }

  @Test
  void aReloadThatFailsHalfWayIsNotForgotten() {
    source.execute("INSERT INTO a SELECT n, NULL, 'a' FROM " + source.series(9));
    route.run(BY_ID).succeeded();
    destination.execute("DELETE FROM b", "ALTER TABLE b ADD CONSTRAINT small CHECK (id < 9)");
    route.run(BY_ID, "runKey: half", "channel.concurrency: 1").failed("DirtyLimitExceeded");
    destination.execute(
        "ALTER TABLE b DROP CONSTRAINT small",
        "DELETE FROM b",
        "INSERT INTO b VALUES (1, NULL, 'a')");
    route.run(BY_ID, "runKey: next").succeeded().counted(9, 0, 0);
    assertSameRows("id", "v");
  }

  @Test
  void aNumberThatRepeatsIsReadAgainAndOneDirtyRowBlocksNoRun() {
    Stream.of(source, destination)
        .forEach(
            each ->
                each.execute(
                    "ALTER TABLE " + (each.equals(source) ? "a" : "b") + " ADD second int"));
    destination.execute("ALTER TABLE b ADD CHECK (v <> 'bad')");
    String[] job = {"source.incremental.column: second", "channel.errorLimit.records: 1"};
    source.execute("INSERT INTO a VALUES (1, NULL, 'a', 7), (2, NULL, 'bad', 8)");
    route.run(job).succeeded().counted(1, 1, 0);
    route.run(job).succeeded().counted(0, 1, 0);
    source.execute("INSERT INTO a VALUES (3, NULL, 'c', 8)");
    route.run(job).succeeded().counted(1, 1, 0);
    assertThat(destinationRows()).containsExactly("1|NULL|a|7", "3|NULL|c|8");
  }

  @Tag("wider")
  @Test
  void lateCommitsOfAConcurrentWriterAllArrive() throws SQLException {
    String now = source.sql("now in UTC");
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int id = 1000; writing.get(); id++) {
                source.execute(
                    "INSERT INTO a VALUES (" + id + ", " + now + ", 'new')",
                    "UPDATE a SET v = 'changed', at = " + now + " WHERE id = " + (1000 + id) / 2);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
              }
            },
            task -> new Thread(task).start());
    try (Connection slow = source.server().connect(source.name());
        Statement late = slow.createStatement()) {
      slow.setAutoCommit(false);
      for (int run = 1; run <= 4; run++) {
        late.execute("INSERT INTO a VALUES (" + run + ", " + now + ", 'late')");
        route.run(BY_TIME).succeeded();
        slow.commit();
      }
    } finally {
      writing.set(false);
      writer.join();
    }
    route.run(BY_TIME).succeeded();
    assertThat(destination.count("b WHERE v = 'late'")).isEqualTo(4);
    assertSameRows("id", "at", "v");
  }

  @Test
  void anEmptiedTableIsLoadedAgainWhateverWordsItsPostSqlHolds() {
    fill(5);
    destination.execute("CREATE TABLE log (note text)");
    String[] job = {
      "source.incremental.column: id",
      "destination.postSql: " + Route.listed("DELETE FROM log WHERE note = 'b'")
    };
    route.run(job).succeeded();
    destination.execute("DELETE FROM b");
    route.run(job).succeeded().counted(5, 0, 0);
    assertSameRows("id", "v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id = 7", "id <= 50", "id > 50", "id % 2 = 0"})
  void aTableThatWasEmptiedAndPartlyFilledIsLoadedAgain(String refilled) {
    fill(100);
    route.run(BY_ID).succeeded();
    destination.execute("DELETE FROM b");
    route.run("source.where: " + refilled).succeeded();
    assertThat(route.run(BY_ID).succeeded().text("/message")).contains("from the start", "removed");
    assertSameRows("id", "v");
    route.run(BY_ID).succeeded().counted(0, 0, 0);
  }

  @Test
  void aMarkServesOnlyTheFilterThatItWasMadeFor() {
    fill(10);
    String[] job = {BY_ID, "source.where: \"id % 2 = ${rest}\""};
    route.run(Route.and(job, "parameters.rest: '0'")).succeeded();
    assertThat(route.run(Route.and(job, "parameters.rest: '1'")).succeeded().text("/message"))
        .contains("filter");
    assertSameRows("id", "v");
  }

  @Test
  void aMarkServesOnlyTheDatabaseThatItWasMadeFor() {
    fill(10);
    route.run(BY_ID).succeeded();
    try (Database other = source.server().createDatabase();
        Relay relay = new Relay(source.server(), Duration.ZERO)) {
      other.execute(
          "CREATE TABLE a (id bigint PRIMARY KEY, v varchar(9))",
          "INSERT INTO a SELECT n, 'other' FROM " + other.series(10));
      route.useDatastores(other.manifest("from") + destination.manifest("to"));
      route.run(BY_ID).succeeded().counted(10, 0, 0);
      assertThat(destination.rows("SELECT DISTINCT v FROM b")).containsExactly("other");
      route.useDatastores(other.manifest("from", relay.port()) + destination.manifest("to"));
      route.run(BY_ID).succeeded().counted(0, 0, 0);
    }
  }

  @Test
  void aMarkServesOnlyTheDestinationThatItWasMadeFor() {
    fill(10);
    String schema = destination.name() + "_other";
    destination.execute(
        "CREATE SCHEMA " + schema,
        "CREATE TABLE " + schema + ".b (id bigint PRIMARY KEY, v text)",
        "INSERT INTO " + schema + ".b VALUES (1, 'old')");
    try {
      String columns = "columns: [{name: id}, {name: v}]";
      route.run(BY_ID, columns).succeeded();
      route.run(BY_ID, columns, "destination.schema: " + schema).succeeded();
      assertThat(destination.checksum(schema + ".b", "id", "v"))
          .isEqualTo(source.checksum("a", "id", "v"));
    } finally {
      destination.execute("DROP SCHEMA " + schema + " " + destination.sql("cascade"));
    }
  }

  @Test
  void aSourceThatIsPutBackBelowItsMarkIsReadAgain() {
    fill(100);
    route.run(BY_ID).succeeded();
    source.execute(
        "DELETE FROM a WHERE id > 40",
        "INSERT INTO a SELECT 40 + n, NULL, 'new' FROM " + source.series(50));
    route.run(BY_ID).succeeded();
    assertThat(destination.checksum("b WHERE id <= 90", "id", "v"))
        .isEqualTo(source.checksum("a", "id", "v"));
    route.run(BY_ID).succeeded().counted(0, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"800, 755", "999, 501", "0, 1500"})
  void aRestoredSourceThatHasPassedItsMarkAgainLosesNoRow(int restoredTo, int read) {
    fill(1000);
    route.run(BY_ID).succeeded();
    source.execute(
        "DELETE FROM a WHERE id > " + restoredTo,
        "INSERT INTO a SELECT n, NULL, 'new' FROM "
            + source.series(1500)
            + " WHERE n > "
            + restoredTo);

    assertThat(route.run(BY_ID).succeeded().counted(read, 0, 0).text("/message"))
        .contains("below", "have changed");

    assertSameRows("id", "v");
    route.run(BY_ID).succeeded().counted(0, 0, 0);
  }

  /** Each transaction holds the lowest new value while a run passes. */
  @ParameterizedTest
  @ValueSource(strings = {BY_ID, BY_TIME})
  void theRowsOfTransactionsThatStayOpenAcrossRunsArrive(String column) throws SQLException {
    String insert = "INSERT INTO a VALUES (%1$s, '2024-01-01 0%1$s:00:00', 'v')";
    source.execute(insert.formatted("1"));
    route.run(column).succeeded();
    try (Connection slow = source.server().connect(source.name());
        Statement late = slow.createStatement()) {
      slow.setAutoCommit(false);
      late.execute(insert.formatted("2"));
      source.execute(insert.formatted("3"));
      assertThat(route.run(column).succeeded().text("/message")).contains("open transaction");
      slow.commit();
      late.execute(insert.formatted("4"));
      source.execute(insert.formatted("5"));
      assertThat(route.run(column).succeeded().text("/marks/0/value")).matches("3|.* 03:00:00.*");
      slow.commit();
    }
    assertThat(route.run(column).succeeded().text("/marks/0/value")).matches("5|.* 05:00:00.*");
    assertSameRows("id", "v");
  }

  @Test
  void aLoginWithOnlySelectMissesNoLateRow() throws SQLException {
    route.useDatastores(
        source.manifestAs("from", source.login("SELECT ON a")) + destination.manifest("to"));
    try (Connection slow = source.server().connect(source.name());
        Statement late = slow.createStatement()) {
      slow.setAutoCommit(false);
      late.execute("INSERT INTO a VALUES (1, NULL, 'late')");
      source.execute("INSERT INTO a VALUES (2, NULL, 'early')");
      route.run(BY_ID).succeeded().counted(1, 0, 0);
      slow.commit();
    }
    route.run(BY_ID).succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void newRowsWhoseColumnIsNullArrive() {
    Stream.of(source, destination)
        .forEach(
            each ->
                each.execute(
                    "ALTER TABLE "
                        + (each.equals(source) ? "a" : "b")
                        + " ADD made "
                        + each.sql("zoneless timestamp")
                        + "(6)"));
    source.execute(
        "INSERT INTO a VALUES (1, NULL, 'a', '2024-01-01'), (2, '2024-01-02', 'b', '2024-01-01')");
    route.run(BY_TIME).succeeded();
    source.execute("INSERT INTO a VALUES (3, NULL, 'c', '2024-01-03')");
    assertThat(route.run(BY_TIME).succeeded().text("/message")).contains("fallbackColumn");
    assertSameRows("id", "v");
    String fallback = "source.incremental.fallbackColumn: made";
    route.run(BY_TIME, fallback).succeeded().counted(2, 0, 0);
    source.execute("INSERT INTO a VALUES (4, NULL, 'd', '2024-01-04'), (5, NULL, 'e', NULL)");
    route.run(BY_TIME, fallback).succeeded().counted(3, 0, 0);
    assertSameRows("id", "v");
    route
        .run(BY_TIME, "source.incremental.fallbackColumn: v")
        .failed("SchemaMismatch", "must have the type");
  }

  @Test
  void aRowThatIsAheadInLocalTimeTakesNoMarkWithIt() {
    LocalDateTime west = LocalDateTime.now(ZoneOffset.ofHours(-8)).withNano(0);
    source.execute(
        "INSERT INTO a VALUES (1, '"
            + west
            + "', 'now'), (2, '"
            + west.plusHours(5)
            + "', 'ahead')");
    route.run(BY_TIME).succeeded();
    source.execute("INSERT INTO a VALUES (3, '" + west.plusMinutes(1) + "', 'later')");
    route.run(BY_TIME).succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void millisecondsAmongSecondsTakeNoMarkWithThem() {
    source.execute("INSERT INTO a VALUES (1700000000, NULL, 's'), (1700000001000, NULL, 'ms')");
    route.run(BY_ID).succeeded();
    source.execute("INSERT INTO a VALUES (1700000002, NULL, 'later')");
    route.run(BY_ID).succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void aVoidMarkIsGoneThoughNoNewOneIsSafeYet() throws SQLException {
    fill(10);
    route.run(BY_ID, "source.where: id > 5").succeeded();
    try (Connection slow = source.server().connect(source.name());
        Statement late = slow.createStatement()) {
      slow.setAutoCommit(false);
      late.execute("INSERT INTO a VALUES (0, NULL, 'late')");
      route.run(BY_ID).succeeded();
      slow.commit();
    }
    route.run(BY_ID).succeeded();
    assertSameRows("id", "v");
  }

  private void fill(int rows) {
    source.execute("INSERT INTO a SELECT n, NULL, 'v' FROM " + source.series(rows));
  }
}
