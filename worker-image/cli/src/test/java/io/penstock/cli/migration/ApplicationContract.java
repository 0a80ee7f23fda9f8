package io.penstock.cli.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.contract.RouteContract;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** After a copy into another product, the application behaves as it did. */
abstract class ApplicationContract extends RouteContract {
  private static final String[] MIGRATE =
      allTables("destination.createTable: true", "verify: Checksum");

  ApplicationContract(ServerAddress from, ServerAddress to) {
    super(Penstock::execute, from, to);
    Scripts.run(
        source, source.server().product() == Product.POSTGRES ? "shop-postgres" : "shop-mysql");
    source.execute(
        "INSERT INTO orders (customer, touched) VALUES (1, '2020-01-01'), (2, '2020-01-01')",
        "UPDATE customers SET favourite = id",
        "INSERT INTO items (ord, n) VALUES (1, 1), (2, 1)");
  }

  @Test
  void theSameScriptGivesTheSameRowsAtBothEnds() {
    String plan = route.command("plan", MIGRATE).succeeded().out();
    Result run = route.run(MIGRATE).succeeded();
    assertThat(List.of(plan.substring(plan.indexOf("Not carried")), run.text("/message")))
        .allSatisfy(
            list ->
                assertThat(list)
                    .contains(
                        "checks (orders.halves)", "indexes (customers.by_lower)", "views (big)")
                    .doesNotContain("foreign keys", "defaults", "formulas"));

    for (Database end : List.of(source, destination)) {
      end.execute(
          "INSERT INTO customers (email) VALUES ('c@x')",
          "INSERT INTO orders (customer) VALUES (5000)",
          "INSERT INTO items (ord, n) VALUES (3, 1)",
          "UPDATE items SET qty = 3",
          "INSERT INTO orders (id, customer) VALUES (9, 1)",
          "UPDATE customers SET family = 'Roe', favourite = 9",
          "UPDATE orders SET id = 7 WHERE id = 3",
          "UPDATE orders SET state = 'paid' WHERE id = 2",
          // MySQL 9.7 does not set NULL in a cascade that comes back to its first table.
          "DELETE FROM orders WHERE id = 9",
          "DELETE FROM customers WHERE id = 1");
      Stream.of(
              "INSERT INTO customers (email) VALUES ('c@x')",
              "INSERT INTO orders (customer) VALUES (1)",
              "UPDATE items SET qty = 100",
              "UPDATE orders SET discount = 1")
          .forEach(
              refused ->
                  assertThatThrownBy(() -> end.execute(refused), refused)
                      .isInstanceOf(IllegalStateException.class));
    }

    Stream.of(
            "SELECT id, email, whole, CASE WHEN active = '1' THEN 1 END, tier, since, favourite"
                + " FROM customers WHERE made > '2024-01-01'",
            "SELECT id, customer, state, discount, CASE WHEN touched > '2024-01-01' THEN 1 END FROM"
                + " orders",
            "SELECT * FROM items")
        .forEach(
            query ->
                assertThat(destination.rows(query + " ORDER BY 1"))
                    .hasSize(2)
                    .isEqualTo(source.rows(query + " ORDER BY 1")));
  }

  @Test
  void aLaterRunLoadsTheCycleThatTheFirstHasMade() {
    String[] mirror = Route.and(MIGRATE, "destination.mode: Upsert");
    route.run(mirror).succeeded();
    source.execute(
        "INSERT INTO orders (customer) VALUES (1)",
        "UPDATE customers SET favourite = 3",
        "UPDATE orders SET discount = 0, touched = '2020-01-01'");

    assertThat(route.run(mirror).succeeded().text("/message")).doesNotContain("not carried");
  }

  @Test
  void aForeignKeyNeedsAllOfItsParent() {
    assertThat(
            route
                .run(
                    Route.and(
                        MIGRATE, "source.tables: {overrides: [{table: orders, where: id = 1}]}"))
                .succeeded()
                .text("/message"))
        .containsPattern("not all copied \\(customers\\.\\w+, items\\.\\w+\\)");
    assertThat(destination.count("items")).isEqualTo(2);
    destination.execute("DELETE FROM customers");
    assertThat(destination.count("orders")).isZero();
  }
}
