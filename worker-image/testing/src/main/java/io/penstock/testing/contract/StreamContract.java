package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Tests of real-time jobs. Each run stops once it has caught up, so the changes before it are its
 * backlog.
 */
public abstract class StreamContract extends RouteContract {
  protected static final String FOLLOW = "source.changes.onSchemaChange: Follow";

  protected StreamContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command, from, to);
  }

  /** The settings of a job that follows every table. */
  protected static String[] stream(String... settings) {
    return allTables(
        Route.with(
            settings,
            "source.changes.stopWhenCaughtUp: true",
            "source.changes.allowUnboundedLog: true",
            "retries: 0"));
  }

  protected Result catchUp(String... settings) {
    return route.run(stream(settings));
  }

  /** Runs statements at both ends. */
  protected void both(String... statements) {
    source.execute(statements);
    destination.execute(statements);
  }

  /** Runs statements in one transaction of the source. */
  protected void commit(String... statements) {
    source.execute("BEGIN").execute(statements).execute("COMMIT");
  }

  protected static void assertApplied(Result result, long inserts, long updates, long deletes) {
    assertThat(
            Stream.of("inserts", "updates", "deletes")
                .map(kind -> result.succeeded().status().at("/stream/" + kind).asLong()))
        .containsExactly(inserts, updates, deletes);
  }

  /** Starts a job that goes on until it is ended. */
  protected CommandProcess follow(String... settings) {
    return new CommandProcess(
        route.manifest(stream(Route.and(settings, "source.changes.stopWhenCaughtUp: false"))));
  }

  protected void awaitSameTables(String... tables) {
    await()
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> assertSameTables(tables));
  }
}
