package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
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
        source.sql("analyze", "a"));
  }

  /** The settings of a job that copies every table. */
  protected static String[] allTables(String... settings) {
    return Route.with(
        settings, "source.table: null", "destination.table: null", "source.tables: {}");
  }

  protected void assertSameRows(String... expressions) {
    assertThat(destination.checksum("b", expressions)).isEqualTo(source.checksum("a", expressions));
  }

  /** Table b holds the rows of table a that meet a condition, and no others. */
  protected void assertSameRowsWhere(String condition, String... expressions) {
    assertThat(destination.checksum("b", expressions))
        .isEqualTo(source.checksum("a WHERE " + condition, expressions));
  }

  /** Table b holds what a run that failed may leave: some rows of table a, each once. */
  protected void assertSomeRows() {
    assertThat(destinationRows())
        .doesNotHaveDuplicates()
        .isSubsetOf(source.rows("SELECT * FROM a"));
  }

  /** Each of these tables holds the same rows at both ends. */
  protected void assertSameTables(String... tables) {
    for (String table : tables) {
      String query = "SELECT * FROM " + table + " ORDER BY 1";
      assertThat(destination.rows(query)).as(table).isEqualTo(source.rows(query));
    }
  }

  /** DuckDB finds table a's rows in a folder of gzipped TSV files that have no header. */
  protected void assertExportedAsTsv(ScratchFolder store, String folder, Path scratch) {
    ScratchFolder copy = ScratchFolder.volume(scratch.resolve("copy"));
    store.dataFiles(folder).forEach(path -> copy.put(path, store.get(path)));
    String reader =
        "read_csv('%s/copy/**', header = false, hive_partitioning = false, delim = '\t', nullstr ="
            + " '\\N', compression = 'gzip')";
    assertThat(DuckDb.rows("FROM " + reader.formatted(scratch) + " ORDER BY 1"))
        .isEqualTo(source.rows("SELECT * FROM a ORDER BY 1"));
  }

  protected List<String> destinationRows() {
    return destination.rows("SELECT * FROM b ORDER BY 1");
  }

  protected List<String> rejects() {
    return destination.rows(
        "SELECT column_name, cause FROM penstock_rejects ORDER BY cause, column_name");
  }

  protected long stagingTables() {
    return destination.number(
        "SELECT count(*) FROM information_schema.tables WHERE table_name LIKE 'penstock\\_new%' AND"
            + " table_schema = "
            + destination.sql("current schema"));
  }
}
