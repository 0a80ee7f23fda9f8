package io.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Runs examples/shop with a kill on the way. */
class ShopExampleTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("penstock.root"), "examples", "shop");

  @Test
  void aWholeSchemaMovesSurvivesAKillAndVerifies() throws IOException {
    CommandRunner command = Penstock::execute;
    try (Route route =
        new Route(command, SharedServers.of(Product.MARIADB), SharedServers.of(Product.POSTGRES))) {
      route.source().execute(Files.readString(EXAMPLE.resolve("schema.sql")));
      Database warehouse = route.destination();
      String manifest =
          route.source().manifest("shop")
              + warehouse.manifest("warehouse")
              + Files.readString(EXAMPLE.resolve("job.yaml"));
      try (CommandProcess process =
          new CommandProcess(
              route.file(
                  "slow.yaml", manifest + "  channel: {throttle: {rowsPerSecond: 3000}}\n"))) {
        await()
            .atMost(Duration.ofMinutes(2))
            .ignoreExceptions()
            .until(() -> warehouse.number("SELECT slices_done FROM penstock_runs") > 2);
        process.signal("KILL");
      }
      assertThat(warehouse.number("SELECT slices_total - slices_done FROM penstock_runs"))
          .isPositive();

      String file = route.file("job.yaml", manifest).toString();
      Result result = command.run("run", "-o", "json", "-f", file).succeeded();
      assertThat(result.text("/message")).contains("to 16 tables, and verified them");
      for (String table :
          route
              .source()
              .rows(
                  "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()"
                      + " AND TABLE_TYPE = 'BASE TABLE'")) {
        assertThat(warehouse.count("`" + table + "`"))
            .as(table)
            .isPositive()
            .isEqualTo(route.source().count("`" + table + "`"));
      }
      assertThat(warehouse.checksum("order_lines", "order_id", "line", "price"))
          .isEqualTo(route.source().checksum("order_lines", "order_id", "line", "price"));
      assertThat(warehouse.checksum("orders", "id", "customer_id", "status", "note"))
          .isEqualTo(route.source().checksum("orders", "id", "customer_id", "status", "note"));
      assertThat(warehouse.checksum("payments", "id", "amount", "encode(token, 'hex')"))
          .isEqualTo(route.source().checksum("payments", "id", "amount", "lower(hex(token))"));
      assertThat(
              warehouse.rows(
                  "SELECT hours, flags, opened, tags, attributes ->> 'size', barcode FROM stores,"
                      + " products WHERE stores.id = 1 AND products.id = 2"))
          .containsExactly("37:10:00|0000000101|2001|new,sale|2|18446744073709551613");
      command.run("verify", "-f", file).succeeded();
      warehouse.execute("UPDATE payments SET amount = amount + 0.01 WHERE id = 4321");
      assertThat(command.run("verify", "-f", file).out()).contains("changed: id = 4321");
    }
  }
}
