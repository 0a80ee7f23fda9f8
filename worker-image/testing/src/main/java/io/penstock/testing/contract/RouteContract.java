package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Tests that each get a fresh route. */
public abstract class RouteContract {
  protected final Route route;
  protected final Database source;
  protected final Database destination;

  protected RouteContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    route = new Route(command, from, to);
    source = route.source();
    destination = route.destination();
  }

  @AfterEach
  void dropDatabases() {
    route.close();
  }

  /** Makes source table {@code a (id, v)} with the ids from 1 and values such as v1. */
  protected void sourceOf(int rows) {
    source.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, v varchar(100))",
        "INSERT INTO a SELECT n, concat('v', n) FROM " + source.series(rows),
        source.either("ANALYZE a", "ANALYZE TABLE a"));
  }

  /** The settings of a job that copies every table. */
  protected static String[] allTables(String... settings) {
    return Route.with(
        settings, "source.table: null", "destination.table: null", "source.tables: {}");
  }

  protected void assertSameRows(String... expressions) {
    assertThat(destination.checksum("b", expressions)).isEqualTo(source.checksum("a", expressions));
  }

  protected List<String> destinationRows() {
    return destination.rows("SELECT * FROM b ORDER BY 1");
  }

  protected List<String> rejects() {
    return destination.rows(
        "SELECT column_name, cause FROM penstock_rejects ORDER BY cause, column_name");
  }
}
