package io.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.cli.InProcess;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.BusyBank;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Strikes the load and the stream of a job on a busy source, each time at a commit of its
 * destination.
 */
@Tag("faults")
class StreamFaultTest {
  private static final int IN_THE_LOAD = 3;
  private static final int A_RUN = 10;
  private static final String[] TABLES = {"accounts", "clock", "orders", "items"};

  private enum Fault {
    KILL_BEFORE,
    KILL_AFTER,
    CUT,
    LOSE_REPLY,
    CUT_THE_SOURCE,
    TERMINATE,
    FREEZE
  }

  static Stream<Arguments> runs() {
    return IntStream.range(0, Math.max(2, Integer.getInteger("penstock.faults", 0) / A_RUN))
        .mapToObj(
            run ->
                Arguments.of(
                    run,
                    run % 2 == 0 ? Product.POSTGRES : Product.MARIADB,
                    (run + run / 4) % 2 == 0 ? Product.MARIADB : Product.POSTGRES,
                    (run + run / 2) % 2 == 0 ? 4 : 1));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void everyCopyIsExact(int run, Product from, Product to, int writers) {
    try (Route route =
        new Route(
            new InProcess(),
            SharedServers.logging(from).address(),
            SharedServers.logging(to).address())) {
      BusyBank.createTables(route.destination());
      String[] job = {
        "source.table: null",
        "destination.table: null",
        "source.tables: {}",
        "source.changes: {}",
        "channel.writers: " + writers,
        "retries: 99"
      };
      try (BusyBank unused = new BusyBank(route.source());
          Victim victim = new Victim(route, job)) {
        Random random = new Random(Long.getLong("penstock.seed", 1) * 1000 + run);
        for (int fault = 0; fault < A_RUN; fault++) {
          victim.strike(
              fault < IN_THE_LOAD ? "SET done = 1" : "penstock_changes",
              Fault.values()[random.nextInt(Fault.values().length)]);
          if (writers == 1 && fault >= IN_THE_LOAD) {
            assertOneState(route.destination());
          }
        }
      }

      Result result =
          route.run(Route.and(job, "source.changes: {stopWhenCaughtUp: true}")).succeeded();

      assertThat(result.progress("rowsDirty")).isZero();
      for (String table : TABLES) {
        String query = "SELECT * FROM " + table + " ORDER BY 1";
        assertThat(route.destination().rows(query)).as(table).isEqualTo(route.source().rows(query));
      }
    }
  }

  private static void assertOneState(Database destination) {
    destination.execute(destination.sql("begin at one moment"));
    BusyBank.assertOneState(destination::rows);
    destination.execute("COMMIT");
  }

  /** The job's process, which is started again whenever a fault has ended it. */
  private static final class Victim implements AutoCloseable {
    private final Relay reads;
    private final Relay writes;
    private final Path manifest;
    private final List<CommandProcess> frozen = new ArrayList<>();
    private volatile CommandProcess process;

    Victim(Route route, String[] job) {
      reads = new Relay(route.source().server(), Duration.ZERO);
      writes = new Relay(route.destination().server(), Duration.ZERO);
      route.useDatastores(
          route.source().manifest("from", reads.port())
              + route.destination().manifest("to", writes.port()));
      manifest =
          route.file(
              "victim.yaml",
              Uncheck.get(
                  () ->
                      Files.readString(route.manifest(Route.and(job, "channel.concurrency: 2")))));
      route.useDatastores(route.source().manifest("from") + route.destination().manifest("to"));
    }

    /**
     * Strikes the first commit after some words. A frozen process wakes once its successor has got
     * that far.
     */
    void strike(String words, Fault fault) {
      AtomicBoolean armed = new AtomicBoolean();
      AtomicBoolean taken = new AtomicBoolean();
      CompletableFuture<Boolean> struck = new CompletableFuture<>();
      writes.onClientData(
          data -> {
            armed.compareAndSet(false, data.contains(words));
            if (!armed.get() || !data.matches("(?s).*\\bCOMMIT\\b.*") || taken.getAndSet(true)) {
              return Relay.Action.FORWARD;
            }
            frozen.forEach(each -> each.signal("CONT"));
            Relay.Action action = apply(fault);
            struck.complete(true);
            return action;
          });
      if (process == null) {
        process = new CommandProcess(manifest);
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(10))
          .failFast(
              () -> {
                if (!process.isAlive() && !taken.get()) {
                  throw new AssertionError(process.await());
                }
              })
          .until(struck::isDone);
      if (fault == Fault.FREEZE) {
        frozen.add(process);
        process = null;
      } else if (fault == Fault.TERMINATE
          || fault == Fault.KILL_BEFORE
          || fault == Fault.KILL_AFTER) {
        process.await();
        process = null;
      }
    }

    private Relay.Action apply(Fault fault) {
      switch (fault) {
        case KILL_BEFORE, KILL_AFTER -> process.signal("KILL");
        case TERMINATE -> process.signal("TERM");
        case FREEZE -> process.signal("STOP");
        case CUT_THE_SOURCE -> reads.cutAll();
        case CUT, LOSE_REPLY -> {}
      }
      return fault == Fault.KILL_BEFORE || fault == Fault.CUT
          ? Relay.Action.CUT
          : fault == Fault.LOSE_REPLY ? Relay.Action.LOSE_REPLY : Relay.Action.FORWARD;
    }

    @Override
    public void close() {
      Stream.concat(frozen.stream(), Stream.ofNullable(process)).forEach(CommandProcess::close);
      reads.close();
      writes.close();
    }
  }
}
