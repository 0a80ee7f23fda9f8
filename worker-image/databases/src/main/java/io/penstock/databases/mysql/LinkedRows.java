package io.penstock.databases.mysql;

import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.SqlSupplier;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.databases.jdbc.TableInfo;
import java.sql.SQLException;
import java.util.List;

/**
 * Adds rows that may refer to each other. InnoDB checks each row as it comes, so in a table that
 * refers to itself its checks are off for that one statement, and made by a query afterwards.
 */
record LinkedRows(Session session, Syntax syntax, TableInfo table) {
  private static final int NO_PARENT = 1452;

  /** The statement inserts some columns of the rows of another table, whose name is quoted. */
  long add(SqlSupplier<Long> statement, List<String> columns, String from) throws SQLException {
    if (table.keysToItself().isEmpty()) {
      return statement.get();
    }
    long added;
    session.execute("SET foreign_key_checks = 0");
    try {
      added = statement.get();
    } finally {
      checkAgain();
    }
    String rows =
        table
            .primaryKey()
            .map(TableInfo.Index::columns)
            .filter(columns::containsAll)
            .map(
                key ->
                    from
                        + " s STRAIGHT_JOIN "
                        + syntax.quote(table.name())
                        + " c ON "
                        + syntax.equal("c", key, "s", key))
            .orElse(syntax.quote(table.name()) + " c");
    for (TableInfo.ForeignKey key : table.foreignKeys()) {
      if (lackParents(rows, key)) {
        throw new SQLException(
            "a row refers to one that " + key.parent() + " lacks", "23000", NO_PARENT);
      }
    }
    return added;
  }

  private void checkAgain() throws SQLException {
    try {
      session.execute("SET foreign_key_checks = 1");
    } catch (SQLException e) {
      session.abort();
      throw e;
    }
  }

  /** It locks the parents, as InnoDB would have. */
  private boolean lackParents(String rows, TableInfo.ForeignKey key) throws SQLException {
    return session.isTrue(
        "SELECT count(*) > count(p."
            + syntax.quote(key.parentColumns().get(0))
            + ") FROM "
            + rows
            + " LEFT JOIN "
            + syntax.quote(key.parent())
            + " p ON "
            + syntax.equal("p", key.parentColumns(), "c", key.columns())
            + " WHERE "
            + syntax.noneNull("c", key.columns())
            + " LOCK IN SHARE MODE");
  }
}
