package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table is changed while a run is at work on it. */
abstract class MovingEndsContract extends RouteContract {
  /** With one thread, a snapshot would keep the source's DDL waiting until the run ends. */
  private static final String PER_SLICE = "source.consistency: PerSlice";

  MovingEndsContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
  }

  @BeforeEach
  void createTables() {
    source.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, n int, d decimal(10,2))",
        "INSERT INTO a SELECT n, 100, 1.25 FROM " + source.series(400),
        source.sql("analyze", "a"));
    destination.execute("CREATE TABLE b (id bigint, n int, d decimal(10,2))");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table: a", "query: SELECT * FROM a"})
  void aRetypedSourceColumnChangesNoValue(String relation) {
    String[] job = {"source.table: null", "source." + relation, "source.splitKey: id", PER_SLICE};
    runWhile(() -> source.execute(source.sql("retype", "a", "n", "float4")), job)
        .failed("SchemaMismatch", "\"n\"", "has changed");
    assertThat(destination.rows("SELECT DISTINCT n FROM b")).containsExactly("100");
    route.run(job).succeeded().counted(400, 0, 0);
    assertSameRows("id", "n", "d");
  }

  @Test
  void aWidenedSourceColumnLosesNoDigits() {
    runWhile(
            () ->
                source.execute(
                    source.sql("retype", "a", "d", "decimal(12,4)"),
                    "UPDATE a SET d = 1.2345 WHERE id > 300"),
            PER_SLICE)
        .failed("SchemaMismatch", "\"d\"");
    assertThat(destination.rows("SELECT DISTINCT d FROM b")).containsExactly("1.25");
  }

  @Test
  void aRetypedDestinationColumnChangesNoValue() {
    runWhile(() -> destination.execute(destination.sql("retype", "b", "n", "float4")))
        .failed("SchemaMismatch", "\"n\"", "has changed");
    route.run().succeeded().counted(400, 0, 0);
    assertThat(destination.rows("SELECT n, count(*) FROM b GROUP BY n")).containsExactly("100|400");
  }

  @Test
  void anOverwriteSwapsIntoNoNarrowerColumn() {
    destination.execute("INSERT INTO b VALUES (0, 0, 0)");
    runWhile(
            () -> destination.execute(destination.sql("retype", "b", "d", "decimal(10,1)")),
            "destination.mode: Overwrite")
        .failed("Failed");
    assertThat(destinationRows()).containsExactly("0|0|0.0");
  }

  @Test
  void aColumnThatIsNotCopiedMayChange() {
    runWhile(
            () -> source.execute(source.sql("retype", "a", "n", "bigint")),
            "columns: [{name: id}, {name: d}]",
            PER_SLICE)
        .succeeded();
    assertSameRows("id", "d");
  }

  @Test
  void aSourceEndsAtOneMomentWhateverItsEngine() {
    source.execute(source.sql("give up transactions", "a"));

    runWhile(
            () ->
                source.execute(
                    "UPDATE a SET n = n + CASE id WHEN 1 THEN -1 WHEN 400 THEN 1 ELSE 0 END WHERE"
                        + " id IN (1, 400)"))
        .succeeded();

    assertThat(destination.rows("SELECT sum(n) FROM b")).containsExactly("40000");
  }

  @Test
  void aTruncatedDestinationIsNoticed() {
    runWhile(() -> destination.execute("TRUNCATE TABLE b")).failed("DestinationChanged");
    route.run().failed("DestinationChanged");
    assertThat(destinationRows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Insert, true, 0", "Insert, false, 0", "Insert, false, 20", "Upsert, true, 20"})
  void aDestinationThatIsEmptiedAndGivenOtherRowsIsNoticed(
      String mode, boolean keyed, int oldRows) {
    destination.execute(
        keyed ? "ALTER TABLE b ADD PRIMARY KEY (id)" : "",
        "INSERT INTO b SELECT -n, 0, 0 FROM " + destination.series(20) + " WHERE n <= " + oldRows);

    runWhile(
            () -> destination.execute("DELETE FROM b", "INSERT INTO b VALUES (0, 0, 0)"),
            "destination.mode: " + mode)
        .failed("DestinationChanged", "this run has written");
  }

  @Test
  void theOldestRowsMayGoDuringARun() {
    destination.execute(
        "ALTER TABLE b ADD PRIMARY KEY (id)",
        "INSERT INTO b SELECT -n, 0, 0 FROM " + destination.series(20));

    runWhile(() -> destination.execute("DELETE FROM b WHERE id < 0")).succeeded();

    assertSameRows("id", "n", "d");
  }

  @Test
  void aDestinationThatIsMadeAgainIsNoticed() {
    runWhile(
            () ->
                destination.execute(
                    "ALTER TABLE b RENAME TO old",
                    "CREATE TABLE b (id bigint, n int, d decimal(10,2))"))
        .failed("DestinationChanged");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void anotherRunsOverwriteIsNoticed() {
    Path other =
        route.file(
            "other.yaml",
            Uncheck.get(
                () ->
                    Files.readString(
                        route.manifest("destination.mode: Overwrite", "runKey: other"))));
    runWhile(() -> route.run(other).succeeded(), "runKey: first")
        .failed("DestinationChanged", "overwritten");
    route.run("runKey: first").failed("DestinationChanged");
    route.run("runKey: second", "destination.mode: Overwrite").succeeded();
    assertSameRows("id", "n", "d");
  }

  /** Makes a change between the run's second slice and its third. */
  private Result runWhile(Runnable change, String... settings) {
    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      AtomicInteger claims = new AtomicInteger();
      relay.onClientData(
          data -> {
            if (data.contains("slice_number LIMIT 1 FOR UPDATE") && claims.incrementAndGet() == 3) {
              change.run();
            }
            return Relay.Action.FORWARD;
          });
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      return route.run(Route.with(settings, "channel.concurrency: 1"));
    } finally {
      route.useDatastores(source.manifest("from") + destination.manifest("to"));
    }
  }
}
