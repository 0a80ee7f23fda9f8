package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import org.junit.jupiter.api.Test;

/** The key that MySQL adds to a table which has none numbers each server's rows differently. */
class InvisibleKeyTest extends RouteContract {
  private static final String TABLE =
      " (my_row_id bigint unsigned NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY, v varchar(20))";

  InvisibleKeyTest() {
    super(Penstock::execute, SharedServers.of(Product.MARIADB), SharedServers.of(Product.MARIADB));
    source.execute(
        "CREATE TABLE a" + TABLE, "INSERT INTO a SELECT concat('v', n) FROM " + source.series(100));
    destination.execute("CREATE TABLE b" + TABLE, "INSERT INTO b VALUES ('unrelated')");
  }

  @Test
  void itSplitsTheSourceAndIsNeitherCopiedNorMatched() {
    route.run("destination.mode: Upsert").failed("SchemaMismatch", "no primary key of its own");
    assertThat(route.run("verify: Checksum").succeeded().text("/concurrency/actual"))
        .isEqualTo("3");
    assertThat(destination.rows("SELECT v FROM b WHERE my_row_id = 1"))
        .containsExactly("unrelated");
    assertThat(destination.checksum("b WHERE my_row_id > 1", "v"))
        .isEqualTo(source.checksum("a", "v"));
  }

  @Test
  void itIsCopiedWhereTheJobNamesIt() {
    route.run("destination.mode: Upsert", "columns: [{name: my_row_id}, {name: v}]").succeeded();
    assertSameRows("my_row_id", "v");
  }

  @Test
  void anOverwriteComparesInvisibleColumnsToo() {
    source.execute(
        "DROP TABLE a",
        "CREATE TABLE a (id int PRIMARY KEY, h int INVISIBLE)",
        "INSERT INTO a (id, h) VALUES (1, 1), (2, 2)");
    destination.execute(
        "DROP TABLE IF EXISTS b",
        "CREATE TABLE b (id int PRIMARY KEY, h int INVISIBLE)",
        "INSERT INTO b (id, h) VALUES (1, 1), (2, 9)");
    route.run("destination.mode: Overwrite").succeeded();
    assertSameRows("id", "h");
  }
}
