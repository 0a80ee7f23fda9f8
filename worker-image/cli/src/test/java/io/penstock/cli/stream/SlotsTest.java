package io.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.cli.InProcess;
import io.penstock.testing.Database;
import io.penstock.testing.PostgresServer;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.StreamContract;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.Result;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What only a PostgreSQL source has: publications, slots, partitions and values that are stored out
 * of line.
 */
class SlotsTest extends StreamContract {
  private static final ServerAddress SERVER = SharedServers.logging(Product.POSTGRES).address();
  private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, v int)";
  private static final String SLOT =
      "FROM pg_replication_slots WHERE database = current_database()";

  SlotsTest() {
    super(new InProcess(), SERVER, SERVER);
  }

  @Test
  void planNamesEachMissingSettingAndPrivilegeAndItsStatementsMendThem() {
    both(PLAIN);
    String login = source.login("SELECT ON t");
    route.useDatastores(source.manifestAs("from", login) + destination.manifest("to"));
    Result plan = route.command("plan", stream());
    plan.refused("REPLICATION");
    catchUp().failed("SourceNotReady");
    plan.out()
        .lines()
        .filter(line -> line.contains(" run "))
        .forEach(line -> source.execute(StringUtils.substringAfter(line, " run ")));

    catchUp().succeeded();
    source.execute("INSERT INTO t VALUES (1, 1)");
    catchUp().succeeded();

    assertSameTables("t");
    try (Database other = SharedServers.of(Product.POSTGRES).createDatabase()) {
      route.useDatastores(other.execute(PLAIN).manifest("from") + destination.manifest("to"));
      Result unready = route.command("plan", stream("source.changes.allowUnboundedLog: false"));
      unready.refused("ALTER SYSTEM SET wal_level = logical");
      unready.refused("ALTER SYSTEM SET max_slot_wal_keep_size");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"(id int, v int)", "(id int PRIMARY KEY DEFERRABLE, v int)"})
  void aTableWhoseUpdatesWouldFailIsNeverPublished(String columns) {
    both("CREATE TABLE t " + columns);

    catchUp().failed("SourceNotReady", "ALTER TABLE t REPLICA IDENTITY FULL");

    assertThat(source.count("pg_publication") + source.number("SELECT count(*) " + SLOT)).isZero();
  }

  @Test
  void aTableThatLosesItsKeyLeavesThePublication() {
    both(PLAIN);
    catchUp().succeeded();
    source.execute("INSERT INTO t VALUES (1, 1)", "ALTER TABLE t DROP CONSTRAINT t_pkey");

    catchUp().failed("SourceNotReady");

    source.execute("UPDATE t SET v = 2", "ALTER TABLE t ADD PRIMARY KEY (id)");
    catchUp().failed("SchemaMismatch", "left the stream's publication");
    catchUp(FOLLOW).succeeded();
    assertSameTables("t");
  }

  @Test
  void aKeyThatIsStoredOutOfLineFindsItsRow() {
    both(
        "CREATE TABLE t (id text PRIMARY KEY, v int)",
        "ALTER TABLE t ALTER id SET STORAGE EXTERNAL");
    source.execute("INSERT INTO t VALUES (repeat('k', 2500), 0)");
    catchUp().succeeded();
    source.execute("UPDATE t SET v = 1");

    assertApplied(catchUp(), 0, 1, 0);

    assertSameTables("t");
  }

  @Test
  void deferredKeysAreCheckedLateInTheDestinationToo() {
    both(
        "CREATE TABLE p (id int PRIMARY KEY, c int, u int UNIQUE DEFERRABLE)",
        "CREATE TABLE c (id int PRIMARY KEY, p int REFERENCES p DEFERRABLE INITIALLY DEFERRED)",
        "ALTER TABLE p ADD FOREIGN KEY (c) REFERENCES c DEFERRABLE INITIALLY DEFERRED");
    catchUp().succeeded();
    commit("INSERT INTO c VALUES (1, 1)", "INSERT INTO p VALUES (1, 1, 1), (2, NULL, 2)");
    catchUp().succeeded();
    source.execute("UPDATE p SET u = 3 - u");
    catchUp().succeeded();
    assertSameTables("p", "c");

    source.execute("TRUNCATE p CASCADE", "INSERT INTO c VALUES (5, NULL)");
    catchUp().succeeded();
    assertSameTables("p", "c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE low",
        "ALTER TABLE t DETACH PARTITION low",
        "ALTER TABLE t ALTER v TYPE int USING v * 100",
        "CREATE TABLE full_one (LIKE t); INSERT INTO full_one VALUES (35, 1); COMMIT; ALTER TABLE t"
            + " ATTACH PARTITION full_one FOR VALUES FROM (30) TO (40)"
      })
  void partitionsComeAndRowsMoveButWhatSendsNothingIsNoticed(String silent) {
    source.execute(
        PLAIN + " PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10)",
        "INSERT INTO t VALUES (1, 1), (2, 2)");
    destination.execute(PLAIN);
    catchUp("source.tables: {include: [t]}").succeeded();
    source.execute(
        "CREATE TABLE high (v int, id int NOT NULL)",
        "ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (10) TO (20)",
        "UPDATE t SET id = 12 WHERE id = 2",
        "VACUUM FULL t");
    assertApplied(catchUp("source.tables: {include: [t]}"), 1, 0, 1);

    source.execute(silent);

    catchUp("source.tables: {include: [t]}").failed("SchemaMismatch", "loads the table again");
    catchUp("source.tables: {include: [t]}", FOLLOW).succeeded();
    assertSameTables("t");
  }

  @Test
  void aGeneratedColumnIsComputedInTheDestinationOrRefused() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int GENERATED ALWAYS AS (id * 2) STORED)");
    destination.execute("CREATE TABLE t (id int PRIMARY KEY, v int)");
    catchUp().failed("SchemaMismatch", "generated column");
    destination.execute("DROP TABLE t");
    catchUp("destination.createTable: true").succeeded();
    source.execute("INSERT INTO t VALUES (4)");

    catchUp().succeeded();

    assertSameTables("t");
  }

  @Test
  void theSlotMovesOnWhileOnlyOtherTablesAreWrittenAndASecondReaderTakesOver() {
    both(PLAIN, "CREATE TABLE other (n int)");
    String only = "source.tables: {include: [t]}";
    catchUp(only).succeeded();
    try (CommandProcess first = follow(only, "runKey: first")) {
      source.execute("INSERT INTO other SELECT generate_series(1, 1000)");
      String end = source.rows("SELECT pg_current_wal_lsn()").get(0);
      await()
          .atMost(Duration.ofSeconds(30))
          .until(
              () ->
                  source.number(
                          "SELECT count(*) " + SLOT + " AND confirmed_flush_lsn >= '" + end + "'")
                      == 1);
      route.command("clean --all --yes", stream(only)).failed("stop or delete the job first");
      source.execute("INSERT INTO t VALUES (1, 1)");

      catchUp(only, "runKey: second").succeeded();

      first.await().failed("Superseded");
    }
    assertSameTables("t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT pg_drop_replication_slot('NAME')",
        "SELECT pg_drop_replication_slot('NAME'), pg_create_logical_replication_slot('NAME',"
            + " 'pgoutput')",
        "DROP PUBLICATION NAME; COMMIT; INSERT INTO t VALUES (2, 2); COMMIT; CREATE PUBLICATION"
            + " NAME FOR TABLE t"
      })
  void aGapStopsTheJobAndNamesTheWayOn(String damage) {
    both(PLAIN);
    catchUp().succeeded();
    source.execute("INSERT INTO t VALUES (1, 1)");
    source.execute(damage.replace("NAME", source.rows("SELECT slot_name " + SLOT).get(0)));

    catchUp(FOLLOW).failed("LogUnavailable", "Mirror or Overwrite, and a new runKey");

    catchUp("destination.mode: Overwrite", "runKey: again").succeeded();
    assertSameTables("t");
  }

  @Test
  void aSlotThatTheServerGivesUpOrAFailoverStopsTheJob() {
    try (PostgresServer own =
        new PostgresServer(
            "wal_level=logical",
            "max_slot_wal_keep_size=1MB",
            "max_wal_size=32MB",
            "min_wal_size=32MB")) {
      Database small = own.address().createDatabase().execute(PLAIN);
      route.useDatastores(small.manifest("from") + destination.manifest("to"));
      assertThat(
              catchUp("destination.createTable: true")
                  .succeeded()
                  .status()
                  .at("/stream/spareBytes")
                  .asLong())
          .isPositive();
      for (int segment = 0; segment < 4; segment++) {
        small.execute(
            "INSERT INTO t VALUES (" + segment + ")", "SELECT pg_switch_wal()", "CHECKPOINT");
      }

      catchUp().failed("LogUnavailable", "max_slot_wal_keep_size");

      catchUp("destination.mode: Mirror", "runKey: again").succeeded();
      small.execute("ALTER SYSTEM SET wal_keep_size = '1GB'");
      try (PostgresServer standby = own.standby("wal_level=logical")) {
        Database promoted = standby.address().database(small.name()).execute("SELECT pg_promote()");
        route.useDatastores(promoted.manifest("from") + destination.manifest("to"));
        catchUp().failed("LogUnavailable", "is gone, as after a failover");
      }
    }
  }

  @Test
  void anOpenWriterDelaysTheStartAndIsNamed() throws SQLException {
    both(PLAIN);
    try (Connection writer = SERVER.connect(source.name());
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("INSERT INTO t VALUES (1, 1)");
      try (CommandProcess job =
          new CommandProcess(route.manifest(stream()), "-Dpenstock.stallSeconds=2")) {
        job.await().failed("LockConflict", "open transactions of the source must end", "process ");
      }
      writer.commit();
    }

    catchUp().succeeded();

    assertSameTables("t");
  }

  @Test
  void cleanListsFirstAndThenRemovesSlotPublicationAndPosition() {
    both(PLAIN);
    catchUp().succeeded();
    assertThat(route.command("clean --all", stream()).succeeded().out())
        .contains("replication slot penstock_", "publication", "position", "--yes");
    assertThat(source.number("SELECT count(*) " + SLOT)).isOne();

    route.command("clean --all --yes", stream()).succeeded();

    assertThat(
            source.count("pg_publication")
                + source.number("SELECT count(*) " + SLOT)
                + destination.count("penstock_state"))
        .isZero();
  }

  @Test
  void theRetainedLogIsReportedWhileTheDestinationIsDown() {
    both(PLAIN);
    try (Relay writes = new Relay(SERVER, Duration.ZERO)) {
      route.useDatastores(source.manifest("from") + destination.manifest("to", writes.port()));
      catchUp().succeeded();
    }
    source.execute("INSERT INTO t SELECT n, n FROM generate_series(1, 10000) n");

    Result failed = catchUp("channel.connectRetries.destination: 0").failed("ConnectionFailed");

    assertThat(failed.status().at("/stream/retainedBytes").asLong()).isGreaterThan(500_000);
  }
}
