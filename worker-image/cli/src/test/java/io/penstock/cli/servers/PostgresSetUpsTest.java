package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.PostgresServer;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import io.penstock.testing.harness.BusyBank;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ways to run PostgreSQL that no other product has. */
class PostgresSetUpsTest extends RouteContract {
  PostgresSetUpsTest() {
    super(
        Penstock::execute, SharedServers.of(Product.POSTGRES), SharedServers.of(Product.POSTGRES));
  }

  @Test
  void aDestinationThatIsReadOnlyForAWhileIsTriedAgainOnANewConnection() {
    sourceOf(5);
    destination.execute(
        "CREATE TABLE b (id bigint, v text)",
        "ALTER DATABASE " + destination.name() + " SET default_transaction_read_only = on");
    route.command("plan").refused("is read-only");
    route.run("retries: 0").failed("SqlFailed", "read-only");

    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      relay.onClientData(
          data -> {
            if (data.contains("CREATE TABLE")) {
              destination.execute("ALTER DATABASE " + destination.name() + " RESET ALL");
            }
            return Relay.Action.FORWARD;
          });
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      assertThat(route.run().succeeded().text("/attempt")).isEqualTo("2");
    }
    assertSameRows("id", "v");
  }

  @Test
  void aStandbyThatCancelsAReadIsToldItsSetting() {
    destination.execute("CREATE TABLE b (id bigint, v text)");
    try (PostgresServer primary = new PostgresServer()) {
      Database live =
          primary
              .address()
              .createDatabase()
              .execute("CREATE TABLE a AS SELECT 1::bigint AS id, 'v1' AS v");
      try (PostgresServer standby = primary.standby("max_standby_streaming_delay=0")) {
        route.useDatastores(
            standby.address().database(live.name()).manifest("from") + destination.manifest("to"));
        String where = "source.where: pg_sleep(60) IS NOT NULL";
        CompletableFuture<Result> run =
            CompletableFuture.supplyAsync(
                () -> route.run(where, "retries: 0"), task -> new Thread(task).start());
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    live.execute("UPDATE a SET v = v", "VACUUM (TRUNCATE false) a") != null
                        && run.isDone());
        assertThat(run.join().err()).contains("hot_standby_feedback");
        assertThat(destinationRows()).isEmpty();

        route.run("runKey: calm").succeeded();
        assertThat(destinationRows()).containsExactly("1|v1");
      }
    }
  }

  @Test
  void tablesThatHoldCopiedRowsIgnoreDefaultPrivileges() {
    sourceOf(3);
    String reader = destination.login();
    destination.execute(
        "CREATE TABLE b (id bigint CHECK (id < 3), v text)",
        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC, " + reader);
    route
        .run(
            "destination.mode: Overwrite",
            "channel.errorLimit.records: 1",
            "destination.postSql: [SELECT 1 / 0]")
        .failed("SqlFailed");
    assertThat(
            destination.rows(
                "SELECT left(tablename, 12), has_table_privilege('"
                    + reader
                    + "', schemaname || '.' || tablename, 'SELECT') FROM pg_tables WHERE tablename"
                    + " LIKE 'penstock%' ORDER BY 1"))
        .containsExactly(
            "penstock_new|f",
            "penstock_rej|f",
            "penstock_run|f",
            "penstock_sli|f",
            "penstock_sta|f");
  }

  @Test
  void nothingIsCreatedThatWouldStopASubscriber() {
    sourceOf(3);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)",
        "CREATE PUBLICATION everything FOR ALL TABLES");
    String published = "SELECT tablename FROM pg_publication_tables ORDER BY 1";
    route.command("plan").refused("publication everything");
    String message =
        route
            .run()
            .failed("LedgerUnavailable", "publication everything", "each subscriber")
            .text("/message");
    assertThat(destination.rows(published)).containsExactly("b");

    destination.execute(message.substring(message.indexOf("CREATE TABLE")));
    List<String> known = destination.rows(published);
    route
        .run("destination.table: c", "destination.createTable: true")
        .failed("SchemaMismatch", "publication everything");
    route
        .run("destination.mode: Overwrite", "destination.postSql: [SELECT 1 / 0]")
        .failed("SqlFailed");
    assertThat(destination.rows(published)).isEqualTo(known);
    route.run("destination.mode: Overwrite").succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void noSavepointIsSetUntilARowIsRefused() {
    sourceOf(100);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    AtomicInteger savepoints = new AtomicInteger();
    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      relay.onClientData(
          data -> {
            savepoints.addAndGet(data.contains("SAVEPOINT") ? 1 : 0);
            return Relay.Action.FORWARD;
          });
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      route.run("channel.errorLimit.records: 1", "source.where: id = 50").succeeded();
      assertThat(savepoints).hasValue(0);
      route.run("channel.errorLimit.records: 1").succeeded().counted(99, 1, 0);
      assertThat(savepoints).hasPositiveValue();
    }
    assertSameRows("id", "v");
  }

  @Test
  void claimingASliceReadsNoFinishedOnesAgain(@TempDir Path folder) {
    int files = 1500;
    IntStream.range(0, files)
        .forEach(
            file ->
                Uncheck.run(
                    () -> Files.writeString(folder.resolve(file + ".csv"), "id\n" + file + "\n")));
    destination.execute(
        "CREATE TABLE b (id int)",
        "ALTER DATABASE " + destination.name() + " SET synchronous_commit = off");
    route.useDatastores(
        ScratchFolder.volume(folder).manifest("files") + destination.manifest("to"));
    route
        .run("source.datastore: files", "source.table: null", "source.files.path: '*.csv'")
        .succeeded();
    assertThat(destination.checksum("b", "id"))
        .isEqualTo(destination.checksum(destination.series(files), "n - 1"));
    await().until(() -> destination.otherSessions() == 0);
    assertThat(
            destination.number(
                "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname ="
                    + " 'penstock_slices'"))
        .isBetween((long) files, 20L * files);
  }

  @Test
  void aRunAndAMarkServeOnlyTheServerThatTheyWereMadeOn() {
    sourceOf(2);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    String[] job = {"runKey: shared", "source.incremental.column: id"};
    route.run(job).succeeded();
    try (PostgresServer second = new PostgresServer()) {
      second
          .address()
          .createDatabase(source.name(), "")
          .execute(
              "CREATE TABLE a (id bigint PRIMARY KEY, v text)",
              "INSERT INTO a VALUES (0, 'other'), (3, 'other')");
      String there = second.address().database(source.name()).manifest("from");
      String old = source.server().host() + ":" + source.server().port();
      route.useDatastores(there + destination.manifest("to"));
      route.run(job).failed("SourceChanged", "clusterName", "movedFrom: " + old);
      assertSameRows("id", "v");

      route.useDatastores(
          there.replace("    tls:", "    movedFrom: '" + old + "'\n    tls:")
              + destination.manifest("to"));
      assertThat(route.run(job).succeeded().text("/reason")).isEqualTo("AlreadyCompleted");
      route.run(Route.and(job, "runKey: moved")).succeeded();
      assertThat(destinationRows()).containsExactly("1|v1", "2|v2", "3|other");

      route.useDatastores(there + destination.manifest("to"));
      route.command("run --cluster-name second", job).succeeded();
      assertThat(destinationRows()).containsExactly("0|other", "1|v1", "2|v2", "3|other");
    }
  }

  @Test
  void aResumedRunReadsNoFinishedSliceOfAServerAtRest() {
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(4))");
    try (PostgresServer quiet = new PostgresServer();
        Relay relay = new Relay(quiet.address(), Duration.ZERO)) {
      Database live = quiet.address().createDatabase();
      live.execute(
          "CREATE TABLE a (id bigint PRIMARY KEY, v text) WITH (autovacuum_enabled = off)",
          "INSERT INTO a SELECT n, CASE n WHEN 100 THEN 'too long' END FROM " + live.series(100),
          "ANALYZE",
          "ALTER SYSTEM SET autovacuum = off",
          "SELECT pg_reload_conf()");
      route.useDatastores(live.manifest("from", relay.port()) + destination.manifest("to"));
      route.run("channel.concurrency: 1").failed("DirtyLimitExceeded");
      AtomicInteger reads = new AtomicInteger();
      relay.onClientData(
          data -> {
            reads.addAndGet(data.contains("TO STDOUT") ? 1 : 0);
            return Relay.Action.FORWARD;
          });
      destination.execute("ALTER TABLE b ALTER v TYPE text");
      route.run("channel.concurrency: 1").succeeded().counted(100, 0, 0);
      assertThat(reads).hasValue(1);
      assertThat(destinationRows()).isEqualTo(live.rows("SELECT * FROM a ORDER BY 1"));
    }
  }

  @Test
  void aStandbyGivesOneSnapshotOfItsBusyPrimary() {
    BusyBank.createTables(destination);
    try (PostgresServer primary = new PostgresServer()) {
      Database live = primary.address().createDatabase();
      try (BusyBank unused = new BusyBank(live);
          PostgresServer standby = primary.standby("hot_standby_feedback=on")) {
        route.useDatastores(
            standby.address().database(live.name()).manifest("from") + destination.manifest("to"));
        route
            .run(allTables("verify: Checksum", "channel.throttle.rowsPerSecond: 1500"))
            .succeeded();
        BusyBank.assertOneState(destination::rows);
        route
            .run(
                "source.table: orders",
                "destination.table: orders",
                "source.incremental.column: id")
            .succeeded();
      }
    }
  }
}
