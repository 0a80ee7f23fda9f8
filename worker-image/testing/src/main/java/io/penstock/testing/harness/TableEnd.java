package io.penstock.testing.harness;

import static java.util.stream.Collectors.joining;

import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.util.List;

/** Tables of a scratch database. */
public final class TableEnd implements End {
  private final Database database;
  private int places;

  public TableEnd(ServerAddress server) {
    this.database = server.createDatabase();
  }

  @Override
  public String manifest(String datastore) {
    return database.manifest(datastore);
  }

  @Override
  public String[] asSource(List<String> rows) {
    database.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, v varchar(20))",
        rows.stream()
            .map(row -> "(" + row.replace("|", ", '") + "')")
            .collect(joining(", ", "INSERT INTO a VALUES ", "")),
        database.sql("analyze", "a"));
    return new String[0];
  }

  @Override
  public String[] asDestination() {
    database.execute("CREATE TABLE b" + ++places + " (id bigint, v varchar(20))");
    return new String[] {"destination.table: b" + places};
  }

  @Override
  public List<String> rows() {
    return database.rows("SELECT id, v FROM b" + places);
  }

  @Override
  public void close() {
    database.close();
  }
}
