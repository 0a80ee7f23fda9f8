package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.ServerAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs that go on from the last one's mark. */
public abstract class IncrementalContract extends RouteContract {
  private static final String BY_TIME = "source.incremental.column: at";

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
    route.run(BY_TIME).succeeded().counted(3, 0, 0);
    route.run(BY_TIME, "source.incremental.lookback: 1h").succeeded().counted(3, 0, 0);
    route.run(BY_TIME).succeeded().counted(1, 0, 0);
    assertSameRows("id", "at", "v");
    route.command("verify", BY_TIME).succeeded();
    assertThat(route.run(BY_TIME, "destination.mode: Insert").err()).contains("Upsert or Ignore");
  }

  @Test
  void theBoundIsFixedAtPlanningAndTheMarkMovesOnlyOnSuccess() {
    String byId = "source.incremental.column: id";
    source.execute("INSERT INTO a VALUES (1, NULL, 'a')");
    route.run(byId).succeeded();
    source.execute("INSERT INTO a VALUES (2, NULL, 'b')");
    route
        .run(byId, "runKey: failing", "destination.postSql: [SELECT nonsense]")
        .failed("SchemaMismatch");
    source.execute("INSERT INTO a VALUES (3, NULL, 'c')");
    assertThat(
            route.run(byId, "runKey: failing").succeeded().counted(1, 0, 0).text("/marks/0/value"))
        .isEqualTo("2");
    assertSameRowsWhere("id < 3", "id", "v");
    route
        .run(byId, "runKey: abandoned", "destination.postSql: [SELECT nonsense]")
        .failed("SchemaMismatch");
    assertThat(
            route
                .run(byId, "runKey: backfill", "source.incremental.backfill: true")
                .succeeded()
                .counted(3, 0, 0)
                .status()
                .has("marks"))
        .isFalse();
    route.run(byId, "runKey: next").succeeded().counted(1, 0, 0);
    route.run(byId, "runKey: nothing").succeeded().counted(0, 0, 0);
    route
        .run(byId, "runKey: other", "source.incremental.stateKey: other")
        .succeeded()
        .counted(3, 0, 0);
    route
        .run(byId, "runKey: unit", "source.incremental.lookback: 5m")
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
    String byId = "source.incremental.column: id";
    source.execute("INSERT INTO a SELECT n, NULL, 'a' FROM " + source.series(9));
    route.run(byId).succeeded();
    destination.execute("DELETE FROM b", "ALTER TABLE b ADD CONSTRAINT small CHECK (id < 9)");
    route.run(byId, "runKey: half", "channel.concurrency: 1").failed("DirtyLimitExceeded");
    destination.execute(
        "ALTER TABLE b DROP CONSTRAINT small",
        "DELETE FROM b",
        "INSERT INTO b VALUES (1, NULL, 'a')");
    route.run(byId, "runKey: next").succeeded().counted(9, 0, 0);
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
    source.execute("INSERT INTO a SELECT n, NULL, 'v' FROM " + source.series(5));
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
}
