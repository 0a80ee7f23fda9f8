package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import io.penstock.testing.harness.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that inherit from others, and partitions. */
class PostgresFamiliesTest extends RouteContract {
  private static final String FAMILY =
      "CREATE TABLE log (id int PRIMARY KEY, v text); CREATE TABLE log_2024 (PRIMARY KEY (id))"
          + " INHERITS (log)";
  private static final String EVERY_ROW = "SELECT tableoid::regclass, * FROM log ORDER BY 2, 1";
  private static final String[] PARENT = {"source.table: log", "destination.table: log"};

  PostgresFamiliesTest() {
    super(
        Penstock::execute, SharedServers.of(Product.POSTGRES), SharedServers.of(Product.POSTGRES));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Ignore", "Upsert", "Overwrite"})
  void eachTableOfAFamilyGetsItsOwnRows(String mode) {
    source.execute(
        FAMILY,
        "INSERT INTO log VALUES (1, 'parent')",
        "INSERT INTO log_2024 VALUES (1, 'child'), (2, 'child'), (3, 'child')");
    destination.execute(FAMILY);
    String[] job =
        allTables("destination.mode: " + mode, "verify: Checksum", "channel.concurrency: 1");
    route.run(job).succeeded().counted(4, 0, 0);
    route.command("verify", job).succeeded();
    assertThat(destination.rows(EVERY_ROW)).isEqualTo(source.rows(EVERY_ROW));
  }

  @Test
  void overwritingAParentLeavesItsChildAlone() {
    source.execute(
        FAMILY, "INSERT INTO log VALUES (1, 'new')", "INSERT INTO log_2024 VALUES (2, 'new')");
    destination.execute(
        FAMILY, "INSERT INTO log VALUES (9, 'old')", "INSERT INTO log_2024 VALUES (2, 'kept')");
    route
        .run(Route.and(PARENT, "destination.mode: Overwrite"))
        .failed("SchemaMismatch", "inherit", "source.tables");
    route
        .run(
            allTables(
                "source.tables: {include: [log]}", "destination.mode: Overwrite", "runKey: alone"))
        .succeeded();
    assertThat(destination.rows(EVERY_ROW)).containsExactly("log|1|new", "log_2024|2|kept");
  }

  @Test
  void rowsThatATriggerRoutesArriveAndThoseThatItDropsAreDirty() {
    source.execute("CREATE TABLE log AS SELECT n AS id, 'v' AS v FROM generate_series(1, 3) n");
    destination
        .execute(FAMILY)
        .trigger(
            "BEFORE INSERT",
            "log",
            "IF new.id < 3 THEN INSERT INTO log_2024 VALUES (new.*); END IF; RETURN NULL");
    route.run(Route.and(PARENT, "destination.mode: Upsert")).failed("SchemaMismatch", "use Insert");
    route
        .run(Route.and(PARENT, "channel.errorLimit.records: 1", "verify: Checksum"))
        .succeeded()
        .counted(2, 1, 0);
    assertThat(destination.rows(EVERY_ROW)).containsExactly("log_2024|1|v", "log_2024|2|v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Upsert", "Overwrite"})
  void aRuleThatRoutesRowsIsRefusedFirst(String mode) {
    source.execute("CREATE TABLE log AS SELECT 1 AS id, 'v' AS v");
    destination.execute(
        FAMILY,
        "INSERT INTO log VALUES (9, 'old')",
        "CREATE RULE routing AS ON INSERT TO log DO INSTEAD INSERT INTO log_2024 VALUES (new.*)");
    route
        .run(Route.and(PARENT, "destination.mode: " + mode, "destination.preSql: [TRUNCATE log]"))
        .failed("SchemaMismatch", "rule routing");
    assertThat(destination.rows(EVERY_ROW)).containsExactly("log|9|old");
  }

  @Test
  void aRowThatNoPartitionTakesIsOneDirtyRowOfAnOverwrite() {
    sourceOf(30);
    destination.execute(
        "CREATE TABLE b (id bigint, v text) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF b (CHECK (v <> 'v3')) FOR VALUES FROM (1) TO (10)",
        "CREATE TABLE high PARTITION OF b FOR VALUES FROM (10) TO (30) PARTITION BY HASH (id)",
        "CREATE TABLE even PARTITION OF high FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
        "CREATE TABLE odd PARTITION OF high FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
        "INSERT INTO b VALUES (5, 'old')");
    route
        .run("destination.mode: Overwrite", "channel.errorLimit.records: 5")
        .succeeded()
        .counted(28, 2, 0);
    assertThat(destination.checksum("b", "id", "v"))
        .isEqualTo(source.checksum("a WHERE id NOT IN (3, 30)", "id", "v"));
  }

  @Test
  void aForeignKeyOfOnePartitionLoadsItsParentFirstAndKeepsOverwriteAway() {
    String schema =
        """
        CREATE TABLE parents (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE parents_1 PARTITION OF parents DEFAULT;
        CREATE TABLE children (id int, parent int) PARTITION BY RANGE (id);
        CREATE TABLE children_1 PARTITION OF children (FOREIGN KEY (parent) REFERENCES parents_1 ON DELETE CASCADE) DEFAULT
        """;
    source.execute(
        schema,
        "INSERT INTO parents VALUES (1)",
        "INSERT INTO children SELECT n, 1 FROM generate_series(1, 2000) n");
    destination.execute(schema);
    route.run(allTables("channel.concurrency: 1")).succeeded().counted(2001, 0, 0);
    route
        .run("source.table: parents", "destination.table: parents", "destination.mode: Overwrite")
        .failed("SchemaMismatch", "children");
    assertThat(destination.checksum("children", "id", "parent"))
        .isEqualTo(source.checksum("children", "id", "parent"));
  }
}
