package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run's identity, and what happens once a run. */
abstract class RunsContract extends RouteContract {
  private static final String KEY = "runKey: first";

  RunsContract(CommandRunner command, ServerAddress server) {
    super(command, SharedServers.of(Product.POSTGRES), server);
  }

  @BeforeEach
  void createTables() {
    sourceOf(100);
    destination.execute(
        "CREATE TABLE b (id bigint, v varchar(4))", "CREATE TABLE log (note varchar(20))");
  }

  @Test
  void aFinishedRunIsNeverRepeated() {
    assertThat(route.run(KEY).succeeded().text("/reason")).isEqualTo("Completed");
    Result again = route.run(KEY, "channel.concurrency: 1").succeeded().counted(100, 0, 0);
    assertThat(again.text("/reason")).isEqualTo("AlreadyCompleted");
    assertThat(again.text("/message")).contains("runKey");
    assertThat(destination.count("b")).isEqualTo(100);
    assertSameRows("id", "v");
    assertThat(destination.count("penstock_slices")).isZero();
    route.run("runKey: second").succeeded();
    route.run().succeeded();
    assertThat(destination.count("b")).isEqualTo(300);
    assertThat(destination.rows("SELECT id, v, count(*) FROM b GROUP BY id, v ORDER BY 1"))
        .isEqualTo(source.rows("SELECT id, v, 3 FROM a ORDER BY 1"));
  }

  @Test
  void preSqlAndPostSqlRunOnceARun() {
    String[] settings = {
      "destination.preSql: "
          + Route.listed(
              "TRUNCATE TABLE b",
              "INSERT INTO log VALUES ('pre')",
              "INSERT INTO log VALUES ('pre')"),
      "destination.postSql: "
          + Route.listed(
              "INSERT INTO log SELECT count(*) FROM b",
              destination.sql("maintain b"),
              "INSERT INTO later VALUES (1)")
    };
    failHalfway(settings);
    source.execute("UPDATE a SET v = 'fits' WHERE id = 95");
    route.run(settings).failed("postSql[2]", "later");
    destination.execute("CREATE TABLE later (n int)");
    route.run(settings).succeeded().counted(100, 0, 0);
    assertThat(destination.rows("SELECT note FROM log"))
        .containsExactlyInAnyOrder("pre", "pre", "100");
    assertSameRows("id", "v");
  }

  @Test
  void preSqlMayCreateTheTableAndCannotSpoilTheSession() {
    destination.execute("DROP TABLE b");
    route
        .run(
            "channel.concurrency: 1",
            "destination.preSql: "
                + Route.listed(
                    "CREATE TABLE b (id bigint, v text) " + destination.sql("transactional table"),
                    destination.sql("spoil the session")))
        .succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void aSettingReachesTheLaterStatementsOnEveryAttempt() {
    String postSql =
        "destination.postSql: "
            + Route.listed(
                destination.sql("set a variable"),
                "INSERT INTO later SELECT " + destination.sql("the variable"));
    route.run(postSql).failed("postSql[1]");
    destination.execute("CREATE TABLE later (note text)");
    route.run(postSql).succeeded();
    assertThat(destination.rows("SELECT note FROM later")).containsExactly("set");
    assertSameRows("id", "v");
  }

  @Test
  void aStatementOfUnknownOutcomeIsNotRepeated() {
    String statement = destination.sql("index outside a transaction");
    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      AtomicInteger sent = new AtomicInteger();
      int effective = destination.has(Product.Trait.ROLLS_BACK_DDL) ? 2 : 1;
      relay.onClientData(
          data ->
              data.contains(statement) && sent.incrementAndGet() == effective
                  ? Relay.Action.LOSE_REPLY
                  : Relay.Action.FORWARD);
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      route
          .run("destination.postSql: " + Route.listed(statement))
          .failed("SqlOutcomeUnknown", "postSql[0]");
      route.run().succeeded().counted(100, 0, 0);
      assertThat(sent).hasValue(effective);
    }
    assertSameRows("id", "v");
  }

  @Test
  void changingWhatIsCopiedNeedsANewRunKey() {
    failHalfway(KEY);
    route.run(KEY, "source.where: id < 50").failed("SpecChanged", "runKey");
    assertSomeRows();
    destination.execute("DELETE FROM b");
    route.run("runKey: second", "source.where: id < 50").succeeded();
    route.run("runKey: second", "source.where: id < 60").failed("SpecChanged");
    assertSameRowsWhere("id < 50", "id", "v");
  }

  @Test
  void anEmptiedDestinationIsNoticed() {
    failHalfway(KEY);
    destination.execute("DELETE FROM b");
    route.run(KEY).failed("DestinationChanged");
    assertThat(destinationRows()).isEmpty();
    route.run("runKey: second", "source.where: id < 50").succeeded();
    assertSameRowsWhere("id < 50", "id", "v");
    destination.execute("DROP TABLE b");
    route.run("runKey: second", "source.where: id < 50").failed("DestinationChanged");
  }

  @Test
  void aResumeIsUnharmedByARewrittenSource() {
    failHalfway();
    source.execute(
        "UPDATE a SET v = 'fits' WHERE id = 95",
        "UPDATE a SET v = v WHERE id % 2 = 0",
        "VACUUM FULL a");
    route.run("channel.concurrency: 5").succeeded().counted(100, 0, 0);
    assertSameRows("id", "v");
  }

  @Test
  void theLedgerCanLiveInASchemaOfItsOwn() {
    String schema = destination.name() + "_ledger";
    route.useDatastores(
        source.manifest("from")
            + destination
                .manifest("to")
                .replace("    tls:", "    ledgerSchema: " + schema + "\n    tls:"));
    try {
      route.run("destination.mode: Overwrite").succeeded();
      assertThat(
              destination.rows(
                  "SELECT format_version, rows_written FROM " + schema + ".penstock_runs"))
          .containsExactly("2|100");
      assertSameRows("id", "v");
    } finally {
      destination.execute("DROP SCHEMA IF EXISTS " + schema + " " + destination.sql("cascade"));
    }
  }

  @Test
  void aRefusedLoginIsTriedOnceAndNeverShown() {
    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      route.useDatastores(
          source.manifest("from")
              + destination
                  .manifest("to", relay.port())
                  .replace(destination.server().password(), "marker-password"));
      Result result =
          route
              .run()
              .failed("ConnectionFailed", "Datastore \"to\"", "check the user name and password");
      assertThat(result.out() + result.err()).doesNotContain("marker-password");
      assertThat(relay.total()).isOne();
    }
    assertThat(destinationRows()).isEmpty();
  }

  private void failHalfway(String... settings) {
    source.execute("UPDATE a SET v = 'too long' WHERE id = 95");
    route.run(settings).failed("DirtyLimitExceeded");
    assertThat(destination.count("b")).isBetween(1L, 99L);
    assertSomeRows();
  }

  @Test
  void aDamagedPlanStandsInTheWayOfNoOtherRun() {
    route.run("runKey: first").succeeded();
    destination.execute("UPDATE penstock_runs SET plan = '{\"cut'", "DELETE FROM b");
    route.run("runKey: first").failed("LedgerUnavailable", "damaged", "new runKey");
    assertThat(destinationRows()).isEmpty();
    route.run().succeeded();
    destination.execute(
        "UPDATE penstock_runs SET plan = '{\"cut', finished_by = NULL", "DELETE FROM b");
    route.run("runKey: second").succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void aFailureAfterPreSqlSaysThatItHasRun() {
    destination.execute("DROP TABLE b");
    route
        .run("destination.preSql: [CREATE TABLE b (other int)]")
        .failed("SchemaMismatch", "after preSql", "new runKey");
    route
        .run(
            "runKey: next",
            "destination.preSql: "
                + Route.listed(
                    "DROP TABLE IF EXISTS b",
                    "CREATE TABLE b (id bigint, v text) " + destination.sql("transactional table")))
        .succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void aCommandThatDiesAtItsLastCommitShowsThatResultNextTime() {
    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      AtomicBoolean finishing = new AtomicBoolean();
      CompletableFuture<CommandProcess> victim = new CompletableFuture<>();
      relay.onClientData(
          data -> {
            if (!data.contains("finished_at = CURRENT")
                && finishing.get()
                && data.contains("COMMIT")) {
              victim.join().close();
            }
            finishing.compareAndSet(false, data.contains("finished_at = CURRENT"));
            return Relay.Action.FORWARD;
          });
      victim.complete(new CommandProcess(route.manifest()));
      assertThat(victim.join().await().out()).isEmpty();
      await().until(() -> destination.count("penstock_runs WHERE finished_by IS NOT NULL") == 1);
    }
    route.useDatastores(source.manifest("from") + destination.manifest("to"));
    assertThat(route.run().succeeded().text("/reason")).isEqualTo("AlreadyCompleted");
    assertSameRows("id", "v");
    assertThat(route.run().succeeded().text("/reason")).isEqualTo("Completed");
    assertThat(destination.count("b")).isEqualTo(200);
  }
}
