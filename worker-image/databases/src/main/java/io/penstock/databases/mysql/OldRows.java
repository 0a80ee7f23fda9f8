package io.penstock.databases.mysql;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;

/**
 * Deletes the rows that an Overwrite replaces. The catalog hides a foreign key from a login that
 * has no right on its table, and deleting would still cascade through that key.
 */
record OldRows(Session session, Syntax syntax, TableInfo table, String where) {
  private static final String NO_SUCH_NAME = "penstock_probe";

  /** The staging's name is quoted, and the columns are those that it will fill. */
  void delete(List<String> columns, String staging) throws SQLException {
    String delete = "DELETE FROM " + name() + where;
    List<List<String>> keys =
        table.indexes().stream()
            .filter(TableInfo.Index::unique)
            .map(TableInfo.Index::columns)
            .toList();
    if (table.indexes().isEmpty()
        || seesAllOf(NO_SUCH_NAME)
        || (!keys.isEmpty() && isProvenUnreferenced(keys.get(0)))) {
      session.execute(delete);
      return;
    }
    String leaving =
        keys.isEmpty()
            ? ""
            : keys.stream()
                .map(
                    key ->
                        "("
                            + syntax.noneNull(name(), key)
                            + (columns.containsAll(key)
                                ? " AND NOT EXISTS (SELECT 1 FROM "
                                    + staging
                                    + " penstock_new WHERE "
                                    + syntax.equal("penstock_new", key, name(), key)
                                    + ")"
                                : "")
                            + ")")
                .collect(joining(" OR ", " AND (", ")"));
    if (!keys.isEmpty()
        && !seesAllOf(table.name().schema())
        && session.isTrue(syntax.limit("SELECT TRUE FROM " + name() + where + leaving, 1))) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          String.format(
              "Overwrite would remove rows of %s that a table which the login cannot see may refer"
                  + " to, so it keeps the old rows; grant the login REFERENCES on %s.* and retry,"
                  + " or use mode Upsert",
              table.name(), table.name().schema()));
    }
    // A key of another schema that forbids the delete still does.
    tried(() -> session.execute(delete + leaving));
    LinkedRows.unchecked(session, () -> session.execute(delete));
  }

  /** Only a login with a right on a whole schema is told that a table is not there. */
  private boolean seesAllOf(String schema) throws SQLException {
    try {
      session.execute("SHOW CREATE TABLE " + syntax.quote(new TableName(schema, NO_SUCH_NAME)));
      return true;
    } catch (SQLException e) {
      return switch (new MysqlErrors().kindOf(e)) {
        case MISSING -> true;
        case PERMISSION -> false;
        default -> throw e;
      };
    }
  }

  /**
   * REPLACE updates a row in place only in a table that has one unique key and that no foreign key
   * refers to.
   */
  private boolean isProvenUnreferenced(List<String> key) throws SQLException {
    String list =
        syntax.quoteAll(
            table.columns().stream()
                .filter(column -> column.fill() != ColumnInfo.Fill.GENERATED)
                .map(ColumnInfo::name)
                .toList());
    long before = rowsDeleted();
    try {
      tried(
          () ->
              session.execute(
                  "REPLACE INTO "
                      + name()
                      + " ("
                      + list
                      + ") SELECT * FROM (SELECT "
                      + list
                      + " FROM "
                      + name()
                      + " WHERE "
                      + syntax.noneNull(name(), key)
                      + " LIMIT 1) one"));
      return rowsDeleted() == before;
    } catch (SQLException e) {
      Errors.Kind kind = new MysqlErrors().kindOf(e);
      if (kind == Errors.Kind.CONNECTION_LOST || kind == Errors.Kind.CONFLICT) {
        throw e;
      }
      return false;
    }
  }

  private long rowsDeleted() throws SQLException {
    return session.list("SHOW SESSION STATUS LIKE 'Handler_delete'", row -> row.getLong(2)).get(0);
  }

  /** Runs a statement and undoes it. One that fails has undone itself. */
  private void tried(SqlSupplier<?> statement) throws SQLException {
    session.execute("SAVEPOINT penstock_trial");
    statement.get();
    session.execute("ROLLBACK TO SAVEPOINT penstock_trial");
  }

  private String name() {
    return syntax.quote(table.name());
  }
}
