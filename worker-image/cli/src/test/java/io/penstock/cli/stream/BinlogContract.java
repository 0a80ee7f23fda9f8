package io.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.StreamContract;
import io.penstock.testing.harness.Result;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What only a binlog has. The tests change nothing that another of the server's tests could notice.
 */
abstract class BinlogContract extends StreamContract {
  BinlogContract(ServerAddress server) {
    super(new InProcess(), server, SharedServers.logging(Product.POSTGRES).address());
  }

  @BeforeEach
  void startTheStream() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v varchar(1000), doc json)",
        "INSERT INTO t VALUES (1, 'a', '[1]')");
    catchUp("destination.createTable: true").succeeded();
  }

  @Test
  void aPreparedTransactionWaitsForItsOutcomeAcrossRuns() {
    Database kept = source.server().database(source.name());
    Database undone = source.server().database(source.name());
    String one = "'" + source.name() + "k'";
    String other = "'" + source.name() + "u'";
    kept.execute(
        "XA START " + one, "INSERT INTO t (id) VALUES (2)", "XA END " + one, "XA PREPARE " + one);
    undone.execute(
        "XA START " + other,
        "INSERT INTO t (id) VALUES (3)",
        "XA END " + other,
        "XA PREPARE " + other);
    source.execute("INSERT INTO t (id) VALUES (4)");
    Result whilePrepared = catchUp();
    kept.execute(
            "XA COMMIT " + one,
            "XA START " + one,
            "INSERT INTO t (id) VALUES (5)",
            "XA END " + one,
            "XA COMMIT " + one + " ONE PHASE")
        .disconnect();
    undone.execute("XA ROLLBACK " + other).disconnect();

    assertApplied(whilePrepared, 1, 0, 0);
    assertApplied(catchUp(), 2, 0, 0);

    assertSameTables("t");
  }

  @Test
  void rowsThatASavepointUndoesDoNotArrive() {
    commit(
        "INSERT INTO t (id) VALUES (2)",
        "SAVEPOINT s",
        "INSERT INTO t (id) VALUES (3)",
        "CREATE TEMPORARY TABLE scratch (n int)",
        "ROLLBACK TO s",
        "INSERT INTO t (id) VALUES (4)");

    assertApplied(catchUp(), 2, 0, 0);

    assertSameTables("t");
  }

  @ParameterizedTest
  @CsvSource({
    "binlog_row_image = MINIMAL, binlog_row_image = FULL",
    "binlog_format = STATEMENT, binlog_format = ROW"
  })
  void aSessionThatLogsLessStopsTheJob(String setting, String remedy) {
    source.execute(
        "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        "SET SESSION " + setting,
        "UPDATE t SET v = 'b' WHERE id = 1");

    catchUp(FOLLOW).failed("LogUnavailable", remedy, "a new runKey");
  }

  @Test
  void aDroppedPartitionIsASchemaChangeAndANewOneIsNone() {
    source.execute(
        "ALTER TABLE t PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10))",
        "ALTER TABLE t ADD PARTITION (PARTITION high VALUES LESS THAN (20))",
        "INSERT INTO t (id) VALUES (11)",
        "ALTER TABLE t ADD INDEX by_v (v(5)), ADD INDEX `drop` (id)",
        "ALTER TABLE t DROP INDEX by_v",
        "FLUSH BINARY LOGS");
    assertApplied(catchUp(), 1, 0, 0);

    source.execute("/* nightly */ ALTER TABLE " + source.name() + ".`t` DROP PARTITION low");

    catchUp().failed("SchemaMismatch", "may have changed its rows");
    catchUp(FOLLOW).succeeded();
    assertSameTables("t");
  }

  @Test
  void aColumnInTheMiddleAndAWiderNumberNeedNoLoad() {
    source.execute(
        "INSERT INTO t (id) VALUES (-2)",
        "ALTER TABLE t ADD c int AFTER id, MODIFY id bigint",
        "INSERT INTO t (id, c) VALUES (5000000000, 7)");

    assertApplied(catchUp(FOLLOW), 2, 0, 0);

    assertThat(destination.rows("SELECT id, c, v FROM t ORDER BY 1"))
        .containsExactly("-2|NULL|NULL", "1|NULL|a", "5000000000|7|NULL");
  }

  @Test
  void planNamesTheGrantThatALoginLacks() {
    route.useDatastores(
        source.manifestAs("from", source.login("SELECT ON " + source.name() + ".*"))
            + destination.manifest("to"));
    Result plan = route.command("plan", stream());
    plan.refused("REPLICATION SLAVE");
    plan.out()
        .lines()
        .filter(line -> line.contains(" run "))
        .forEach(line -> source.execute(StringUtils.substringAfter(line, " run ")));
    source.execute("DELETE FROM t");

    assertApplied(catchUp(), 0, 0, 1);
  }
}
