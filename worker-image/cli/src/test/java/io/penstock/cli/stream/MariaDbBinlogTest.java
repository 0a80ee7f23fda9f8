package io.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.MariaDbServer;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MariaDbBinlogTest extends BinlogContract {
  MariaDbBinlogTest() {
    super(SharedServers.logging(Product.MARIADB).address());
  }

  @Test
  void aCascadeThatIsNotLoggedNeedsTheSameInTheDestination() {
    source.execute(
        "CREATE TABLE c (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES t (id) ON DELETE"
            + " SET NULL)");

    destination.execute("CREATE TABLE c (id int PRIMARY KEY, up int)");
    catchUp().failed("SchemaMismatch", "FOREIGN KEY (up) REFERENCES public.t ON DELETE SET NULL");

    destination.execute("DROP TABLE c");
    catchUp("destination.createTable: true").succeeded();
    source.execute(
        "INSERT INTO t (id) VALUES (2)",
        "INSERT INTO c VALUES (2, 2)",
        "DELETE FROM t WHERE id = 2");
    catchUp().succeeded();
    assertThat(destination.rows("TABLE c")).containsExactly("2|NULL");
    source.execute("INSERT INTO c VALUES (1, 1)", "SET foreign_key_checks = 0", "DELETE FROM t");
    catchUp().failed("SchemaMismatch", "foreign keys were not checked");
  }

  @Test
  void aHiddenHashIsPassedOverAndHistoryAndCompressionAreRefused() {
    source.execute("CREATE TABLE h (id int PRIMARY KEY, v text UNIQUE)");
    catchUp("destination.createTable: true").succeeded();
    source.execute("INSERT INTO h VALUES (1, 'a')", "UPDATE h SET v = 'b'");
    catchUp().succeeded();
    assertSameTables("h");

    source.execute(
        "CREATE TABLE s (id int PRIMARY KEY) WITH SYSTEM VERSIONING",
        "CREATE TABLE z (id int PRIMARY KEY, v text COMPRESSED)");

    catchUp().failed("SourceNotReady", "system-versioned", "is compressed");
  }

  @Test
  void aCompressedEventAPurgedFileAndAResetEachStopTheJob() {
    try (MariaDbServer own = new MariaDbServer("--log-bin=binlog", "--server-id=7")) {
      Database other =
          own.address()
              .createDatabase()
              .execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(1000))");
      route.useDatastores(other.manifest("from") + destination.manifest("to"));
      route.command("plan", stream()).refused("SET GLOBAL binlog_format = 'ROW'");
      other.execute("SET GLOBAL binlog_format = ROW", "SET binlog_format = ROW");
      catchUp().failed("LogUnavailable", "names another now");
      Map<String, List<String>> gaps = new LinkedHashMap<>();
      gaps.put(
          "compressed",
          List.of(
              "SET GLOBAL log_bin_compress = ON",
              "INSERT INTO t VALUES (1, repeat('x', 999))",
              "SET GLOBAL log_bin_compress = OFF"));
      gaps.put(
          "purged",
          List.of(
              "DELETE FROM t",
              "FLUSH BINARY LOGS",
              "DO sleep(1.5)",
              "PURGE BINARY LOGS TO 'binlog.000002'"));
      gaps.put("does not reach", List.of("RESET MASTER"));
      gaps.forEach(
          (finding, statements) -> {
            catchUp("destination.mode: Mirror", "runKey: " + finding).succeeded();
            statements.forEach(other::execute);

            catchUp("runKey: after " + finding).failed("LogUnavailable", finding);
          });
    }
  }
}
