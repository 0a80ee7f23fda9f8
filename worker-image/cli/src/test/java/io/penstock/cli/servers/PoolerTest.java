package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.OtherServers;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.BusyBank;
import io.penstock.testing.harness.Route;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** PgBouncer in transaction mode lends each server session to one client after another. */
@Tag("wider")
class PoolerTest {
  private static final String SETTINGS =
      "SELECT name, setting FROM pg_settings WHERE source = 'session' AND name <>"
          + " 'application_name' AND name NOT IN ('TimeZone', 'DateStyle')";

  private final ServerAddress pooler =
      OtherServers.named(OtherServers.POOLER).findFirst().orElseThrow();

  @Test
  void aSourceCopiesAndLeavesNothingInThePool() throws SQLException {
    try (Route route = new Route(Penstock::execute, pooler, SharedServers.of(Product.POSTGRES))) {
      Database source = route.source();
      String name = source.name();
      try (Connection other = pooler.connect(name);
          Statement statement = other.createStatement()) {
        statement.execute(
            "CREATE TABLE a AS SELECT n AS id, interval '1 day' * n AS v, n / 7e0::float8 AS f FROM"
                + " generate_series(1, 5000) n; ALTER TABLE a ADD PRIMARY KEY (id)");
        route.destination().execute("CREATE TABLE b (id int, v interval, f float8, total bigint)");
        route.command("plan").succeeded();
        route.run("verify: Checksum").succeeded();
        route
            .run(
                "destination.mode: Overwrite",
                "columns: [{name: id}, {name: v}, {name: f}, {name: total, expression: count(*)"
                    + " OVER ()}]")
            .succeeded();
        assertNothingIsLeft(name);
      }
      assertThat(route.destination().checksum("b", "id", "extract(epoch FROM v)", "f"))
          .isEqualTo(source.checksum("a", "id", "extract(epoch FROM v)", "f"));
    }
  }

  @Test
  void aDestinationIsRefusedBeforeAnythingIsWritten() throws SQLException {
    try (Route route = new Route(Penstock::execute, SharedServers.of(Product.POSTGRES), pooler)) {
      route.source().execute("CREATE TABLE a AS SELECT 1 AS id");
      route
          .command("plan", "destination.createTable: true")
          .failed("ConnectionFailed", "transaction mode");
      route
          .run("destination.createTable: true")
          .failed("ConnectionFailed", "transaction mode", "session mode");
      assertNothingIsLeft(route.destination().name());
      assertThat(
              route
                  .destination()
                  .rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
          .isEmpty();
    }
  }

  /** Open transactions hold a server session each, so these clients see all that the pool has. */
  private void assertNothingIsLeft(String database) throws SQLException {
    List<Connection> clients = new ArrayList<>();
    try {
      for (int client = 0; client < 6; client++) {
        clients.add(pooler.connect(database));
        clients.get(client).setAutoCommit(false);
        try (ResultSet left = clients.get(client).createStatement().executeQuery(SETTINGS)) {
          assertThat(left.next() ? left.getString(1) : "").as("a setting that is left").isEmpty();
        }
      }
    } finally {
      for (Connection client : clients) {
        client.close();
      }
    }
  }

  @Test
  void aBusySourceGivesOneSnapshot() throws SQLException {
    try (Route route = new Route(Penstock::execute, pooler, SharedServers.of(Product.POSTGRES))) {
      BusyBank.createTables(route.destination());
      try (BusyBank unused = new BusyBank(route.source())) {
        route
            .run(
                "source.table: null",
                "destination.table: null",
                "source.tables: {}",
                "verify: Checksum",
                "channel.throttle.rowsPerSecond: 1500")
            .succeeded();
      }
      BusyBank.assertOneState(route.destination()::rows);
    }
  }
}
