package io.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One run into a table with no key, by processes that talk to the destination through a relay. */
final class FaultyRun implements AutoCloseable {
  private static final int ROWS = 24_000;

  /**
   * After a fault that it survives, a process is killed this many commits later, to leave work for
   * the next.
   */
  private static final int COMMITS_AFTER = 5;

  private final Random random;

  /** Without dirty rows, PostgreSQL to PostgreSQL takes the binary path. */
  private final int dirty;

  private final Route route;
  private final Relay relay;

  private final List<CommandProcess> processes = new CopyOnWriteArrayList<>();

  /** The process that plans has many threads, so that there are slices enough for every fault. */
  private int threads = 16;

  private volatile CompletableFuture<?> blocker = CompletableFuture.completedFuture(true);

  FaultyRun(Product from, Product to, Random random) {
    this.random = random;
    this.dirty = random.nextBoolean() ? 0 : ROWS / 1000;
    route = new Route(Penstock::execute, SharedServers.of(from), SharedServers.of(to));
    relay = new Relay(route.destination().server(), Duration.ZERO);
    route
        .source()
        .execute(
            "CREATE TABLE a (id bigint PRIMARY KEY, v varchar(" + (dirty == 0 ? 50 : 100) + "))",
            "INSERT INTO a SELECT n, concat(n, '-payload-', md5(concat(n)), CASE WHEN n % 1000 = 0"
                + " AND "
                + dirty
                + " > 0 THEN repeat('!', 20) ELSE '' END) FROM "
                + route.source().series(ROWS));
    route
        .destination()
        .execute(
            "CREATE TABLE b (id bigint, v varchar(50))",
            "CREATE TABLE audit (note varchar(20))",
            "CREATE TABLE ballast (n int)");
    route.useDatastores(
        route.source().manifest("from") + route.destination().manifest("to", relay.port()));
  }

  /** Starts the command, lets the fault hit it, and returns once nothing of it runs. */
  void suffer(Fault fault) {
    AtomicInteger untilFault =
        new AtomicInteger(fault.moment == Fault.Moment.COPY ? random.nextInt(1, 4) : 1);
    AtomicInteger commitsAfter = new AtomicInteger();
    AtomicBoolean copying = new AtomicBoolean(fault.moment != Fault.Moment.COPY);
    CompletableFuture<Boolean> struck = new CompletableFuture<>();
    CompletableFuture<CommandProcess> victim = new CompletableFuture<>();
    boolean delivered = random.nextBoolean();
    relay.onClientData(
        data -> {
          boolean committing = data.contains("SET done = 1");
          if (struck.isDone()) {
            if (committing && blocker.isDone() && commitsAfter.incrementAndGet() >= COMMITS_AFTER) {
              endSurvivors(fault, victim.join());
              return Relay.Action.CUT;
            }
            return Relay.Action.FORWARD;
          }
          copying.compareAndSet(false, data.contains("slice_number LIMIT 1 FOR UPDATE"));
          if (copying.get()
              && fault.trigger.matcher(data).find()
              && untilFault.decrementAndGet() == 0) {
            try {
              return strike(fault, victim.join(), delivered);
            } finally {
              struck.complete(true);
            }
          }
          // Other threads must not finish the run while the fault is being dealt.
          if (committing && untilFault.get() <= 0) {
            struck.join();
          }
          return Relay.Action.FORWARD;
        });
    victim.complete(start());
    Result result = victim.join().await();
    assertThat(untilFault).as(fault + " struck; " + result).hasValueLessThan(1);
    struck.join();
    processes.forEach(CommandProcess::close);
    threads = fault.moment == Fault.Moment.PREPARE ? threads : 3;
    if (fault.effect == Fault.Effect.DEADLOCK) {
      assertThat(result.err()).containsIgnoringCase("deadlock");
    }
    if (fault.effect == Fault.Effect.TERMINATE) {
      assertThat(result.text("/reason")).isEqualTo("Stopped");
    } else if (result.exitStatus() == 1) {
      assertThat(result.text("/reason")).as(fault + ": " + result).isEqualTo("Superseded");
    }
  }

  void finishAndCheck() {
    relay.onClientData(data -> Relay.Action.FORWARD);
    Database source = route.source();
    Database destination = route.destination();
    Stream.of(source, destination).forEach(Database::disconnect);
    Result result =
        ((CommandRunner) Penstock::execute)
            .run("run", "-o", "json", "-f", manifest().toString())
            .succeeded()
            .counted(ROWS - dirty, dirty, 0);
    boolean binary =
        dirty == 0
            && Stream.of(source, destination).allMatch(end -> end.has(Product.Trait.BINARY_ROWS));
    assertThat(result.progress("bytesRead"))
        .isEqualTo(
            source.number(
                "SELECT sum(length(v) + " + (binary ? "8" : "length(concat(id))") + ") FROM a"));
    assertThat(destination.checksum("b", "id", "v"))
        .isEqualTo(source.checksum("a WHERE length(v) <= 50", "id", "v"));
    assertThat(destination.rows("SELECT count(*), count(DISTINCT row_data) FROM penstock_rejects"))
        .containsExactly(dirty + "|" + dirty);
    assertThat(destination.rows("SELECT note FROM audit"))
        .containsExactlyInAnyOrder("pre", String.valueOf(ROWS - dirty));
  }

  @Override
  public void close() {
    processes.forEach(CommandProcess::close);
    relay.close();
    route.close();
  }

  private Relay.Action strike(Fault fault, CommandProcess victim, boolean delivered) {
    switch (fault.effect) {
      case KILL -> victim.close();
      case TERMINATE -> victim.signal("TERM");
      case RESTART_SOURCE ->
          SharedServers.local(route.source().server().product()).crashAndRestart();
      case RESTART_DESTINATION ->
          SharedServers.local(route.destination().server().product()).crashAndRestart();
      case DEADLOCK -> deadlock();
      case RIVAL -> start();
      case FREEZE -> {
        victim.signal("STOP");
        start();
      }
      case LOSE_REPLY, CUT -> {}
    }
    return switch (fault.effect) {
      case KILL -> delivered ? Relay.Action.FORWARD : Relay.Action.CUT;
      case CUT -> Relay.Action.CUT;
      case LOSE_REPLY -> Relay.Action.LOSE_REPLY;
      default -> Relay.Action.FORWARD;
    };
  }

  /** A frozen process is woken only now, when its replacement has committed slices. */
  private void endSurvivors(Fault fault, CommandProcess victim) {
    if (fault.effect == Fault.Effect.FREEZE) {
      victim.signal("CONT");
    }
    if (fault.effect == Fault.Effect.FREEZE || fault.effect == Fault.Effect.TERMINATE) {
      victim.await();
    }
    processes.forEach(CommandProcess::close);
  }

  /**
   * Holds the run's row and then waits for the slices, while a worker holds a slice and is about to
   * want the run.
   */
  private void deadlock() {
    Database destination = route.destination();
    try {
      Connection other = destination.server().connect(destination.name());
      Statement statement = other.createStatement();
      // Both make the server choose the worker as the victim.
      statement.execute(destination.sql("begin as the stronger party"));
      statement.execute("UPDATE penstock_runs SET job = concat(job, '.')");
      blocker =
          CompletableFuture.runAsync(
              () -> {
                try (other) {
                  statement.execute(
                      "SELECT * FROM penstock_slices WHERE done = 0 ORDER BY run_id, slice_number"
                          + " LIMIT 1 FOR UPDATE");
                } catch (SQLException e) {
                  throw new IllegalStateException(e);
                }
              },
              task -> new Thread(task).start());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private Path manifest() {
    return route.manifest(
        "runKey: only",
        "channel.errorLimit.records: " + dirty,
        "channel.concurrency: " + threads,
        "destination.preSql: "
            + Route.listed("TRUNCATE TABLE b", "INSERT INTO audit VALUES ('pre')"),
        "destination.postSql: " + Route.listed("INSERT INTO audit SELECT count(*) FROM b"));
  }

  private CommandProcess start() {
    CommandProcess process = new CommandProcess(manifest());
    processes.add(process);
    return process;
  }
}
