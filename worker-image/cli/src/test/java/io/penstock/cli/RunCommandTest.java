package io.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.api.Progress;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.TablesStatus;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command does around a copy. */
class RunCommandTest {
  private final Route route =
      new Route(
          Penstock::execute, SharedServers.of(Product.MARIADB), SharedServers.of(Product.POSTGRES));

  @AfterEach
  void dropDatabases() {
    route.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void aThrottledRunCannotEndEarly(int threads) {
    tablesOf(3000);
    Instant start = Instant.now();
    Result result =
        route
            .run(
                "channel.concurrency: " + threads,
                "channel.throttle: {rowsPerSecond: 2000, mbps: 3, bytesPerThread: 1048576}")
            .succeeded();
    assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(1400));
    assertThat(result.text("/throttle/ceilingRowsPerSecond")).isEqualTo("2000");
    assertThat(result.status().at("/throttle/ceilingBytesPerSecond").asLong())
        .isEqualTo(Math.min(threads, 3L) << 20);
    assertThat(destinationRows()).isEqualTo(sourceRows());
  }

  @Test
  void onlyTransientFailuresAreRetriedAndOnlyAsOftenAsAsked() {
    tablesOf(1);
    try (Relay relay = new Relay(route.destination().server(), Duration.ZERO)) {
      relay.onClientData(data -> Relay.Action.CUT);
      route.useDatastores(
          route.source().manifest("from") + route.destination().manifest("to", relay.port()));
      assertThat(
              route
                  .run("retries: 1", "channel.connectRetries.destination: 1")
                  .failed("ConnectionFailed")
                  .text("/attempt"))
          .isEqualTo("2");
      assertThat(relay.total()).isEqualTo(4);
      relay.onClientData(data -> Relay.Action.FORWARD);
      assertThat(route.run("source.table: missing").failed("SchemaMismatch").text("/attempt"))
          .isEqualTo("1");
    }
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void anUnloggedTableThatIsEmptiedInMidRunIsNoticed() {
    tablesOf(100);
    route.destination().execute("ALTER TABLE b SET UNLOGGED");
    try (Relay relay = new Relay(route.destination().server(), Duration.ZERO)) {
      AtomicInteger claims = new AtomicInteger();
      relay.onClientData(
          data -> {
            if (data.contains("slice_number LIMIT 1 FOR UPDATE") && claims.incrementAndGet() == 3) {
              route.destination().execute("DELETE FROM b");
            }
            return Relay.Action.FORWARD;
          });
      route.useDatastores(
          route.source().manifest("from") + route.destination().manifest("to", relay.port()));
      route.run("channel.concurrency: 1").failed("DestinationChanged");
    }
    assertThat(destinationRows()).doesNotHaveDuplicates().isSubsetOf(sourceRows());
  }

  @Test
  void laterJobsWaitForAnEarlierOneUnlessAskedAndNewStartsAfresh() {
    tablesOf(3);
    String bad =
        route
            .file(
                "bad.yaml",
                "{apiVersion: penstock.io/v1alpha1, kind: SyncJob, metadata: {name: bad}, spec:"
                    + " {source: {datastore: from, table: country}, destination: {datastore: to}}}")
            .toString();
    assertThat(route.command("run -f " + bad).failed("SchemaMismatch", "not run: copy").err())
        .doesNotContain("nearest");
    assertThat(destinationRows()).isEmpty();
    route.command("run --keep-going -f " + bad, "runKey: one").failed("SchemaMismatch");
    assertThat(destinationRows()).hasSize(3);
    route.command("run --new", "runKey: one").succeeded();
    assertThat(destinationRows()).hasSize(6);
    assertThat(route.command("runs --job bad -f " + bad).succeeded().out())
        .contains("Failed (SchemaMismatch)");
  }

  @Test
  void aScheduleRunsOnceNowAndListsTheRunsOfItsTimesToo() {
    tablesOf(3);
    CommandRunner command = Penstock::execute;
    String cron =
        route
            .file(
                "cron.yaml",
                route.source().manifest("from")
                    + route.destination().manifest("to")
                    + "{apiVersion: penstock.io/v1alpha1, kind: CronSyncJob, metadata: {name:"
                    + " nightly}, spec: {schedule: '0 2 * * *', parameters: {year: '$[yyyy]'},"
                    + " jobTemplate: {spec: {source: {datastore: from, table: a, where: id = 1},"
                    + " destination: {datastore: to, table: b}, columns: [{name: id}, {name: v,"
                    + " value: '${year}'}]}}}}")
            .toString();
    String past =
        route
            .file(
                "past.yaml",
                command
                    .run("backfill", "-f", cron, "--from", "2020-01-31", "--to", "2020-01-31")
                    .succeeded()
                    .out())
            .toString();
    command.run("run", "-f", cron, "-f", past).succeeded();
    assertThat(
            command.run("run", "-f", cron, "--run-key", "2020-01-31T02:00:00Z").succeeded().out())
        .contains("AlreadyCompleted");
    command.run("run", "-f", cron).succeeded();
    assertThat(destinationRows()).hasSize(2).doesNotHaveDuplicates().contains("1|2020");
    assertThat(command.run("runs", "-f", cron).succeeded().out().lines())
        .hasSize(3)
        .last()
        .asString()
        .contains("2020-01-31T02:00:00Z");
  }

  @Test
  void aMissingDatabaseIsNamedAsSuch() {
    route.useDatastores(
        route.source().manifest("from")
            + route.destination().manifest("to").replace(route.destination().name(), "absent"));
    assertThat(route.run().failed("ConnectionFailed", "create the database").err())
        .doesNotContain("password");
  }

  @Test
  void aSuspendedJobDoesNothing() {
    tablesOf(1);
    assertThat(route.run("suspend: true").succeeded().text("/phase")).isEqualTo("Suspended");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void theLogHoldsNoPasswordAndNoRowValue() {
    tablesOf(10);
    route
        .destination()
        .execute("ALTER TABLE b ADD UNIQUE (v)", "INSERT INTO b VALUES (0, 'value-5')");
    try (CommandProcess dirty =
        new CommandProcess(
            route.manifest("runKey: one"),
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
            "-Dpenstock.terminal=true")) {
      Result result = dirty.await().failed("DirtyLimitExceeded");
      assertThat(result.out() + result.err()).doesNotContain("value-", "tester-password");
    }
    Result result =
        route
            .run(
                "runKey: two",
                "source.where: id = 1",
                "destination.mode: Ignore",
                "destination.keys: [v]",
                "destination.postSql: [SELECT v::int FROM b]")
            .failed("SqlFailed", "22P02");
    assertThat(result.out() + result.err()).doesNotContain("value-");
    assertThat(destinationRows()).startsWith("0|value-5", "1|value-1").doesNotContain("5|value-5");
  }

  @Test
  void wideRowsAfterNarrowOnesFitInASmallHeap() {
    route
        .source()
        .execute(
            "CREATE TABLE a (id int PRIMARY KEY, v longblob)",
            "INSERT INTO a SELECT n, CASE WHEN n % 200 = 0 THEN repeat(unhex(md5(n)), 1 << 19) ELSE"
                + " 'x' END FROM "
                + route.source().series(2400));
    route.destination().execute("CREATE TABLE b (id int, v bytea)");
    try (CommandProcess fits =
        new CommandProcess(route.manifest("channel.concurrency: 4"), "-Xmx256m")) {
      fits.await().succeeded();
    }
    assertThat(route.destination().checksum("b", "id", "md5(v)"))
        .isEqualTo(route.source().checksum("a", "id", "md5(v)"));
    try (CommandProcess cramped =
        new CommandProcess(route.manifest("channel.concurrency: 1"), "-Xmx128m")) {
      cramped.await().failed("RowTooLarge", "takes rows up to 5 MB", "worker.memory");
    }
    assertThat(route.destination().rows("SELECT id, md5(v) FROM b WHERE id % 200 = 0"))
        .containsExactlyInAnyOrderElementsOf(
            route.source().rows("SELECT id, md5(v) FROM a WHERE id % 200 = 0"));
  }

  @Test
  void theProgressBarShowsRowsAndRate() {
    SyncJobStatus status =
        SyncJobStatus.UNSEEN.with(
            draft -> {
              draft.progress =
                  new Progress(
                      1500,
                      1500,
                      0,
                      0,
                      0L,
                      0L,
                      0,
                      1,
                      12,
                      "1/12",
                      3000,
                      50,
                      90L,
                      new Progress.Converted(0, 0, 0),
                      null);
              draft.throttle = new SyncJobStatus.Rate(null, null, 3 << 20, 0);
            });
    assertThat(ProgressBar.line("orders", status, List.of()))
        .isEqualTo("orders [##########----------]  50% 1,500 rows 3.0 MB/s 1m30s left");
    assertThat(
            ProgressBar.line(
                "shop",
                status.with(draft -> draft.tables = new TablesStatus(2, 9, List.of())),
                List.of("items", "orders")))
        .endsWith("left, 2/9 tables: items, orders");
  }

  private List<String> destinationRows() {
    return route.destination().rows("SELECT * FROM b ORDER BY 1");
  }

  private List<String> sourceRows() {
    return route.source().rows("SELECT * FROM a ORDER BY 1");
  }

  private void tablesOf(int rows) {
    route
        .source()
        .execute(
            "CREATE TABLE a (id int PRIMARY KEY, v text)",
            "INSERT INTO a SELECT n, concat('value-', n) FROM " + route.source().series(rows));
    route.destination().execute("CREATE TABLE b (id int, v text)");
  }
}
