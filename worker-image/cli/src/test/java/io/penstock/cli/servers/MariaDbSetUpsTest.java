package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.MariaDbServer;
import io.penstock.testing.Relay;
import io.penstock.testing.contract.RouteContract;
import io.penstock.testing.harness.BusyBank;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings and proxies of the MySQL family. */
class MariaDbSetUpsTest extends RouteContract {
  private static MariaDbServer server;

  MariaDbSetUpsTest() {
    super(Penstock::execute, server.address(), server.address());
    sourceOf(50);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)", "INSERT INTO b VALUES (1, 'old')");
  }

  @BeforeAll
  static void start() {
    server =
        new MariaDbServer(
            "--log-bin=binlog",
            "--server-id=1",
            "--enforce-storage-engine=InnoDB",
            "--init-connect=SET autocommit = 0",
            "--max-connections=20");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /** The server runs init_connect only for an ordinary login. */
  @Test
  void sessionsThatStartWithoutAutocommitCopyIntoInnoDbAlone() {
    route.useDatastores(
        source.manifestAs("from", source.login("SELECT ON a"))
            + destination.manifestAs("to", destination.login("ALL ON *")));
    route.run("destination.mode: Upsert", "runKey: once").succeeded().counted(50, 0, 0);
    assertSameRows("id", "v");
    assertThat(route.run("destination.mode: Upsert", "runKey: once").text("/reason"))
        .isEqualTo("AlreadyCompleted");
  }

  @Test
  void aRowWhoseTimeIsAZeroDateArrives() {
    source.execute(
        "CREATE TABLE z (id int PRIMARY KEY, at datetime NOT NULL, KEY (at))",
        "INSERT INTO z VALUES (1, '2020-01-01')");
    String[] job = {
      "source.table: z",
      "destination.table: z",
      "destination.createTable: true",
      "source.incremental: {column: at, lookback: 1m}"
    };
    route.run(job).succeeded();
    source.execute("INSERT INTO z VALUES (2, '0000-00-00')");
    assertThat(route.run(job).succeeded().text("/message")).contains("fallbackColumn");
    assertSameTables("z");
  }

  @Test
  void moreThreadsThanTheServerHasConnectionsShareThose() {
    source.execute("INSERT INTO a SELECT n + 50, 'v' FROM " + source.series(2000));
    route
        .run("destination.mode: Upsert", "channel.concurrency: 256", "retries: 0")
        .succeeded()
        .counted(2050, 0, 0);
    assertSameRows("id", "v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(?s).*(GET_LOCK|IS_USED_LOCK).*", "(?s).*SKIP LOCKED.*"})
  void aDestinationWithoutLocksKeepsThePortableLedger(String lacking) {
    try (Relay relay = new Relay(server.address(), Duration.ZERO)) {
      relay.refuse(lacking, 1235);
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      for (String mode : List.of("Overwrite", "Upsert", "Mirror")) {
        assertThat(
                route
                    .run("retries: 0", "destination.mode: " + mode)
                    .succeeded()
                    .counted(50, 0, 0)
                    .progress("slicesDone"))
            .isGreaterThan(1);
      }
    }
    assertSameRows("id", "v");
  }

  @Test
  void aSourceDoesWithoutNamedLocksAndReadOnlySessionsAndADestinationWithoutLoadData() {
    try (Relay relay = new Relay(server.address(), Duration.ZERO);
        Relay proxy = new Relay(server.address(), Duration.ZERO)) {
      relay.refuse(".*(GET_LOCK|IS_USED_LOCK).*", 1105);
      relay.refuse(".*READ ONLY.*", 1235);
      proxy.refuse("(?s)LOAD DATA.*", 1047);
      route.useDatastores(
          source.manifest("from", relay.port()) + destination.manifest("to", proxy.port()));
      route.run().failed("DirtyLimitExceeded");
      destination.execute("DELETE FROM b WHERE id = 1");
      route.run("retries: 0").succeeded().counted(50, 0, 0);
    }
    assertSameRows("id", "v");
  }

  @Test
  void aTransactionThatGroupReplicationRefusesNamesTheSetting() {
    try (Relay relay = new Relay(server.address(), Duration.ZERO)) {
      relay.refuse("(?s)LOAD DATA.*", 3100);
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      route.run().failed("SqlFailed", "group_replication_transaction_size_limit");
    }
    assertThat(destinationRows()).containsExactly("1|old");
  }

  @Test
  void tooOldAServerIsNamedAsSuch() {
    try (MariaDbServer old = new MariaDbServer("--version=5.5.5-10.2.0-MariaDB");
        Database database = old.address().createDatabase()) {
      route.useDatastores(source.manifest("from") + database.manifest("to"));
      assertThat(
              route
                  .run()
                  .failed("ConnectionFailed", "MariaDB 10.2.0", "too old", "10.3.10")
                  .text("/attempt"))
          .isEqualTo("1");
    }
  }

  @Test
  void aLogOfStatementsIsNamedBeforeAnythingIsWritten() {
    destination.execute("SET GLOBAL binlog_format = STATEMENT");
    try {
      route.command("plan").refused("binlog_format");
      route
          .run("destination.preSql: [DELETE FROM b]")
          .failed("LedgerUnavailable", "binlog_format", "ROW");
    } finally {
      destination.execute("SET GLOBAL binlog_format = DEFAULT");
    }
    assertThat(destinationRows()).containsExactly("1|old");
  }

  @Test
  void bytesThatAreNoCharacterInTheirOwnSetStayAReject() {
    source.execute(
        "CREATE TABLE odd (id bigint, v varchar(9) CHARACTER SET cp1250)",
        "INSERT INTO odd VALUES (2, X'6181'), (3, 'good')");
    String[] job = {"source.table: odd", "channel.errorLimit.records: 1"};
    route.run(job).succeeded().counted(1, 1, 0);
    String printed = route.command("rejects", job).succeeded().out();
    assertThat(printed).contains("a\\x81");
    assertThat(
            route.command("rejects --replay " + route.file("same.csv", printed), job).exitStatus())
        .isOne();
    assertThat(destinationRows()).containsExactly("1|old", "3|good");
  }

  /** MySQL 8.0.16 has no collation that tells trailing spaces apart. */
  @Test
  void aTableIsCreatedWithACollationThatTheServerHas() {
    try (Relay relay = new Relay(server.address(), Duration.ZERO)) {
      relay.replace(".*COLLATION_CHARACTER_SET_APPLICABILITY", "SELECT 'utf8mb4_bin'");
      destination.execute("DROP TABLE b");
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      assertThat(route.command("plan", "destination.createTable: true").succeeded().out())
          .contains("COLLATE=utf8mb4_bin", "trailing spaces");
      route.run("destination.createTable: true").succeeded();
    }
    assertSameRows("id", "v");
  }

  @Test
  void theBinlogProvesASnapshotForALoginThatCannotLock() {
    BusyBank.createTables(destination);
    try (BusyBank unused = new BusyBank(source)) {
      route.useDatastores(
          source.manifestAs("from", source.login("SELECT ON *")) + destination.manifest("to"));
      assertThat(
              route
                  .run(
                      allTables(
                          "source.tables: {exclude: [a]}", "channel.throttle.rowsPerSecond: 1500"))
                  .succeeded()
                  .text("/message"))
          .doesNotContain("one connection");
    }
    BusyBank.assertOneState(destination::rows);
  }
}
