package io.penstock.cli.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresMigrationTest extends RouteContract {
  private static final String CREATE = "destination.createTable: true";
  private static final String[] MIGRATE =
      allTables("source.tables: {schemas: [sales, h r]}", CREATE, "verify: Checksum");

  PostgresMigrationTest() {
    super(
        Penstock::execute, SharedServers.of(Product.POSTGRES), SharedServers.of(Product.POSTGRES));
  }

  @Test
  void withinOneProductTheCatalogsMatch() {
    source.execute(Scripts.text("postgres"));
    assertThat(route.command("plan", MIGRATE).succeeded().out())
        .containsOnlyOnce("AS ENUM")
        .doesNotContain("Not carried");

    assertThat(route.run(MIGRATE).succeeded().text("/message")).doesNotContain("not carried");

    String catalog = Scripts.text("postgres-catalog");
    assertThat(destination.rows(catalog))
        .containsExactlyInAnyOrderElementsOf(source.rows(catalog))
        .hasSizeGreaterThan(150);
    assertThat(destination.rows("SELECT reltuples FROM pg_class WHERE relname = 'long_note'"))
        .as("it is analyzed")
        .containsExactly("499");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Upsert", "Mirror", "Overwrite"})
  void aJobThatRecursTakesRowsForWhichItHadNoPartition(String mode) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY) PARTITION BY RANGE"
            + " (id)",
        "CREATE TABLE a_1 PARTITION OF a FOR VALUES FROM (0) TO (10)",
        "INSERT INTO a VALUES (1)");
    route.run(CREATE, "destination.mode: " + mode).succeeded();
    source.execute(
        "CREATE TABLE a_2 PARTITION OF a FOR VALUES FROM (10) TO (20)",
        "INSERT INTO a VALUES (11)");

    route.run(CREATE, "destination.mode: " + mode).succeeded();

    assertThat(destination.rows("SELECT tableoid::regclass, * FROM b ORDER BY 2"))
        .containsExactly("b_1|1|1", "b_default|11|2");
  }

  @Test
  void aCopyBesideItsSourceSharesItsTypesAndNoCounter() {
    source.execute(Scripts.text("postgres"));
    route.useDatastores(source.manifest("from") + source.manifest("to"));

    route
        .run(CREATE, "source.schema: sales", "source.table: shop", "destination.schema: sales")
        .succeeded();

    source.execute("INSERT INTO sales.b (manager, code) VALUES (1, 'two')");
    assertThat(
            source.rows(
                "SELECT max(id), pg_typeof(min(moods)), nextval('sales.shop_id_seq') FROM sales.b"))
        .containsExactly("5001|sales.mood[]|5001");
    assertThat(source.count("pg_indexes WHERE tablename = 'b'"))
        .isEqualTo(source.count("pg_indexes WHERE tablename = 'shop'"));
  }

  @Test
  void whatNeedsAFunctionIsCarriedOnlyIfTheDestinationHasTheSame() {
    String function =
        "CREATE FUNCTION %s(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * %s'";
    source.execute(
        function.formatted("twice", 2),
        function.formatted("thrice", 3),
        "CREATE TABLE a (id int PRIMARY KEY, x int DEFAULT twice(1), y int DEFAULT thrice(1), z int"
            + " GENERATED ALWAYS AS (thrice(id)) STORED)",
        "CREATE INDEX tripled ON a (thrice(id))",
        "INSERT INTO a VALUES (1)",
        "CREATE POLICY own ON a USING (true)");
    source.trigger("BEFORE DELETE", "a", "NULL");
    destination.execute(function.formatted("twice", 2), function.formatted("thrice", 4));

    assertThat(route.run(allTables(CREATE)).succeeded().text("/message"))
        .contains(
            "defaults (a.y)",
            "values are copied (a.z)",
            "indexes (a.tripled)",
            "routines (",
            "thrice, twice",
            "triggers (a.hook)",
            "policies (a.own)");

    destination.execute("INSERT INTO a VALUES (2)");
    assertThat(destination.rows("TABLE a ORDER BY 1")).containsExactly("1|2|3|3", "2|2|NULL|NULL");
  }
}
