package io.penstock.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.Source;
import io.penstock.engine.worker.Worker;
import io.penstock.job.RateLimits;
import io.penstock.job.Reason;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every timeout, scaled down from minutes to seconds. The tests mostly wait, so they overlap. */
@Execution(ExecutionMode.CONCURRENT)
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
class TimeLimitsTest {
  private static final Duration STALL = Duration.ofSeconds(2);

  private final Database from;
  private final Database to;
  private final Ends ends;
  private volatile Worker latest;

  TimeLimitsTest(Product product) {
    from = SharedServers.of(product).createDatabase();
    to = SharedServers.of(product).createDatabase();
    from.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, v text)",
        "INSERT INTO a SELECT n, repeat('x', 100) FROM " + from.series(2000));
    to.execute("CREATE TABLE b (id bigint, v text)");
    ends = new Ends(from, to);
    ends.stall = STALL;
  }

  @AfterEach
  void dropDatabases() {
    from.close();
    to.close();
  }

  @Test
  void aStatementPastItsTimeIsEndedOnTheServer() {
    ends.preSql = List.of(sleep(60));
    ends.sqlTimeout = Duration.ofSeconds(1);
    assertEnds(run(1, to.server().port()), Reason.SqlTimeout);
    await().until(() -> to.otherSessions() == 0);
    assertThat(to.rows("SELECT * FROM b")).isEmpty();
  }

  @Test
  void aSilentSourceEndsTheRunAndItsQuery() {
    ends.where = slowAt(2000, 60);
    ends.noTraffic = Duration.ofSeconds(1);
    assertEnds(run(1, to.server().port()), Reason.NoTraffic);
    await().until(() -> from.otherSessions() == 0);
    assertThat(to.rows("SELECT * FROM b"))
        .doesNotHaveDuplicates()
        .isSubsetOf(from.rows("SELECT * FROM a WHERE id < 2000"));
  }

  @Test
  void throttleWaitsAndPreSqlAreNeitherSilenceNorAStall() {
    from.execute("DELETE FROM a WHERE id > 2");
    ends.preSql = List.of(sleep(4));
    ends.noTraffic = Duration.ofSeconds(3);
    ends.rates = new RateLimits(RateLimits.NO_LIMIT, false, 0.2, RateLimits.NO_LIMIT, List.of());
    try (Relay relay = new Relay(to.server(), Duration.ZERO)) {
      assertEnds(run(1, relay.port()), Reason.Completed);
      assertThat(relay.total())
          .as("one for preSql and one for the copy; none was dropped")
          .isEqualTo(2);
    }
    assertThat(latest.progress().moved().throttledNanos()).isPositive();
    assertThat(to.checksum("b", "id", "v")).isEqualTo(from.checksum("a", "id", "v"));
  }

  @Test
  void aSlowReaderOutlastsTheServersWriteTimeout() {
    from.execute("UPDATE a SET v = repeat('x', 20000)");
    if (from.server().product() == Product.MARIADB) {
      from.execute("SET GLOBAL net_write_timeout = 1");
    } else {
      from.execute(
          "ALTER DATABASE " + from.name() + " SET statement_timeout = 1000",
          "ALTER DATABASE " + from.name() + " SET tcp_user_timeout = 1000");
    }
    try (Source source = ends.source();
        RowReader reader =
            Ends.table(source)
                .read(
                    new Slice.Rows("", "", KeyRange.EVERYTHING, null),
                    Ends.table(source).describe(List.of()).columns(),
                    false)) {
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(3));
      Batch batch = new Batch(2);
      int rows = 0;
      for (; reader.appendRow(batch) != RowReader.END; rows++) {
        batch.clear();
      }
      assertThat(rows).isEqualTo(2000);
    } finally {
      if (from.server().product() == Product.MARIADB) {
        from.execute("SET GLOBAL net_write_timeout = DEFAULT");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(?s).*x{100}.*", "(?s).*COMMIT(?!TED).*", "(?s).*(FROM STDIN|LOAD DATA).*"})
  void aPeerTakesOverTheSliceOfAStalledWorker(String stallAt) {
    try (Relay relay = new Relay(to.server(), Duration.ZERO)) {
      AtomicBoolean claimed = new AtomicBoolean();
      AtomicBoolean stalled = new AtomicBoolean();
      relay.onClientData(
          data -> {
            claimed.compareAndSet(false, data.contains("slice_number LIMIT 1 FOR UPDATE"));
            stalled.compareAndSet(false, claimed.get() && data.matches(stallAt));
            return stalled.get() ? Relay.Action.STALL : Relay.Action.FORWARD;
          });
      CompletableFuture<Worker.Outcome> frozen =
          CompletableFuture.supplyAsync(
              () -> run(2, relay.port()), task -> new Thread(task).start());
      await().atMost(Duration.ofMinutes(1)).until(() -> stalled.get() || frozen.isDone());
      assertThat(frozen).isNotDone();
      Worker first = latest;

      assertEnds(run(2, to.server().port()), Reason.Completed);
      assertThat(to.checksum("b", "id", "v")).isEqualTo(from.checksum("a", "id", "v"));
      first.stop();
      assertThat(frozen.join().succeeded()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConnectionThatDiesSilentlyIsGivenUpAndItsSliceCopiedAgain(boolean ofTheSource) {
    try (Relay relay = new Relay(to.server(), Duration.ZERO)) {
      AtomicBoolean struck = new AtomicBoolean();
      String moment = ofTheSource ? "(?s).*SELECT .id., .v. FROM.*WHERE.*" : "(?s).*x{100}.*";
      relay.onClientData(
          data ->
              data.matches(moment) && !struck.getAndSet(true)
                  ? Relay.Action.SWALLOW
                  : Relay.Action.FORWARD);
      ends.sourcePort = ofTheSource ? relay.port() : ends.sourcePort;
      assertEnds(run(1, ofTheSource ? to.server().port() : relay.port()), Reason.Completed);
      assertThat(struck).isTrue();
    }
    assertThat(to.checksum("b", "id", "v")).isEqualTo(from.checksum("a", "id", "v"));
  }

  @Test
  void aQueryThatIsOnlySlowGetsThroughOnItsNextTry() {
    from.execute("ALTER TABLE a DROP " + from.sql("primary key of a"));
    ends.where = slowAt(2000, 7);
    assertEnds(run(1, to.server().port()), Reason.Completed);
    assertThat(to.checksum("b", "id", "v")).isEqualTo(from.checksum("a", "id", "v"));
  }

  private Worker.Outcome run(int granted, int destinationPort) {
    ends.granted = granted;
    ends.destinationPort = destinationPort;
    WorkerContext context = ends.context();
    try (Source source = ends.connector().source(context);
        Destination destination = ends.connector().destination(context)) {
      Worker worker = new Worker(context, source, destination);
      latest = worker;
      return worker.run();
    }
  }

  private static void assertEnds(Worker.Outcome outcome, Reason reason) {
    assertThat(outcome.reason()).as(outcome.message()).isEqualTo(reason);
  }

  private String sleep(int seconds) {
    return to.sql("sleep", seconds);
  }

  private String slowAt(int id, int seconds) {
    return "CASE WHEN id = "
        + id
        + " THEN "
        + from.sql("true after sleeping", seconds)
        + " ELSE TRUE END";
  }
}
