package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the connections that each command makes, on the wire at both ends. */
abstract class ConnectionsContract extends RouteContract {
  private static final int THREADS = 3;

  ConnectionsContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
    sourceOf(600);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Upsert", "Overwrite"})
  void noCommandHoldsMoreThanOneConnectionAThread(String mode) {
    source.execute("UPDATE a SET v = 'too long' WHERE id = 77");
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(4))");
    String[] job = {
      "destination.mode: " + mode,
      "channel.concurrency: " + THREADS,
      "channel.errorLimit.records: 1",
      "destination.preSql: " + Route.listed("DELETE FROM b"),
      "destination.postSql: " + Route.listed("DELETE FROM b WHERE id < 0"),
      "verify: Checksum"
    };

    within(1, 1, () -> route.command("plan", job).succeeded());
    within(THREADS, THREADS, () -> route.run(job).succeeded().counted(599, 1, 0));
    within(THREADS, THREADS, () -> route.command("verify", job).succeeded());
    String rejects = within(0, 1, () -> route.command("rejects", job).succeeded()).out();
    Path mended = route.file("mended.csv", rejects.replace("too long", "v77"));
    within(0, 1, () -> route.command("rejects --replay " + mended, job).succeeded());

    source.execute("UPDATE a SET v = 'v77' WHERE id = 77");
    assertSameRows("id", "v");
  }

  @Test
  void aRunThatFailsStaysWithinItsThreadsAndLeavesNoSession() {
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(1))");
    within(
        THREADS,
        THREADS,
        () -> route.run("channel.concurrency: " + THREADS).failed("DirtyLimitExceeded"));
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aPlainRunOpensNoMoreConnectionsThanItHasWorkFor() {
    destination.execute("CREATE TABLE b (id bigint, v text)");
    try (Relay reads = new Relay(source.server(), Duration.ZERO);
        Relay writes = new Relay(destination.server(), Duration.ZERO)) {
      route.useDatastores(
          source.manifest("from", reads.port()) + destination.manifest("to", writes.port()));
      route.run("channel.concurrency: " + THREADS, "source.where: id > 1").succeeded();
      assertThat(List.of(reads.total(), writes.total())).allMatch(total -> total <= THREADS);
      int before = reads.total() + writes.total();
      route.run("channel.concurrency: 8", "source.where: id = 1").succeeded();
      assertThat(reads.total() + writes.total() - before).isEqualTo(2);
    }
    assertSameRows("id", "v");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aLoginThatMayHaveFewerConnectionsThanThreadsSharesThem(int limit) {
    destination.execute("CREATE TABLE b (id bigint, v text)");
    String reader = source.login("SELECT ON a");
    String writer = destination.login(destination.sql("all rights on the schema"), "ALL ON b");
    String limited = " " + source.sql("connection limit") + " " + limit;
    source.execute("ALTER USER " + reader + limited, "ALTER USER " + writer + limited);
    route.useDatastores(source.manifestAs("from", reader) + destination.manifestAs("to", writer));
    route
        .run(
            "channel.concurrency: " + THREADS,
            "channel.throttle.rowsPerSecond: 2000",
            "verify: Checksum",
            "retries: 0")
        .succeeded()
        .counted(600, 0, 0);
    assertSameRows("id", "v");
  }

  /** Runs a command, which may hold so many connections at once and must close them all. */
  private Result within(int mostReads, int mostWrites, Supplier<Result> command) {
    try (Relay reads = new Relay(source.server(), Duration.ZERO);
        Relay writes = new Relay(destination.server(), Duration.ZERO)) {
      route.useDatastores(
          source.manifest("from", reads.port()) + destination.manifest("to", writes.port()));
      Result result = command.get();
      assertThat(reads.peak())
          .as("source connections")
          .isBetween(Math.min(1, mostReads), mostReads);
      assertThat(writes.peak()).as("destination connections").isBetween(1, mostWrites);
      await()
          .pollDelay(Duration.ZERO)
          .untilAsserted(
              () ->
                  assertThat(
                          List.of(
                              (long) reads.open(),
                              (long) writes.open(),
                              source.otherSessions(),
                              destination.otherSessions()))
                      .as("left open")
                      .containsOnly(0L));
      return result;
    }
  }
}
