package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.SqlFunction;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.KeyValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A ledger's entries as the rows of one table, each with a version. The key and version of a row
 * are its insert's token, so that of two rows for the same version the server keeps only the first.
 */
final class LedgerTable implements KeyValues {
  private static final String NAME = "penstock_ledger";

  private final SqlDatabase database;
  private final String schema;
  private final String table;

  LedgerTable(SqlDatabase database, String schema) {
    this.database = database;
    this.schema = schema;
    this.table = database.syntax().quote(new TableName(schema, NAME));
  }

  @Override
  public void open() {
    database.run(
        "opening the ledger",
        session -> {
          if (!database.catalog().tableNames(session, schema).contains(NAME)) {
            if (!database.catalog().schemaNames(session).contains(schema)) {
              session.execute(database.syntax().createSchema(schema));
            }
            session.execute(
                "CREATE TABLE IF NOT EXISTS "
                    + table
                    + " (key String, version UInt64, value String) ENGINE ="
                    + " ReplacingMergeTree(version) ORDER BY key SETTINGS"
                    + " non_replicated_deduplication_window = 10000, index_granularity = 64");
          }
        });
  }

  @Override
  public Entry get(String key) {
    return select(
            "value, version",
            "key = " + literal(key),
            row -> new Entry(row.getString(1), row.getLong(2)))
        .stream()
        .findFirst()
        .orElse(Entry.ABSENT);
  }

  @Override
  public SortedMap<String, String> list(String prefix) {
    SortedMap<String, String> values = new TreeMap<>();
    select("key, value", under(prefix), row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(each -> values.put(each.getKey(), each.getValue()));
    return values;
  }

  @Override
  public List<String> keys(String prefix) {
    return select("key", under(prefix), row -> row.getString(1));
  }

  @Override
  public boolean replace(String key, Entry before, String value) {
    Entry after = new Entry(value, before.version() + 1);
    Batch row = new Batch(3);
    Stream.of(key, String.valueOf(after.version()), value).forEach(row::add);
    database.run(
        "writing the ledger",
        session ->
            session.call(
                connection -> {
                  HttpSession.Insertion insertion =
                      JdbcView.sessionOf(connection)
                          .begin(
                              "INSERT INTO " + table + " FORMAT TabSeparated",
                              Map.of(
                                  "insert_deduplicate",
                                  "1",
                                  "insert_deduplication_token",
                                  key + "@" + after.version()));
                  insertion.send(row.text().array(), 0, row.text().length());
                  insertion.endWithoutAResult();
                  return true;
                }));
    return get(key).equals(after);
  }

  @Override
  public void deleteAll(String prefix) {
    database.run(
        "writing the ledger",
        session ->
            session.execute(
                "INSERT INTO "
                    + table
                    + " SELECT key, version + 1, '' FROM "
                    + table
                    + " FINAL WHERE "
                    + under(prefix)));
  }

  private String under(String prefix) {
    return "startsWith(key, " + literal(prefix) + ") AND value != ''";
  }

  private String literal(String text) {
    return database.syntax().textLiteral(text);
  }

  private <T> List<T> select(String columns, String condition, SqlFunction<ResultSet, T> read) {
    return database.with(
        "reading the ledger",
        session -> {
          try {
            return session.list(
                "SELECT " + columns + " FROM " + table + " FINAL WHERE " + condition, read);
          } catch (SQLException e) {
            if (database.dialect().errors().kindOf(e) != Errors.Kind.MISSING) {
              throw e;
            }
            return List.of();
          }
        });
  }
}
