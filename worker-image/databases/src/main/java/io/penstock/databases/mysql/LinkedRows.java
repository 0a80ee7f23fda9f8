package io.penstock.databases.mysql;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import java.sql.SQLException;
import java.util.List;

/**
 * Adds rows that may refer to each other. InnoDB checks each row as it comes, so in a table that
 * refers to itself its checks are off for that one statement, and made by a query afterwards.
 */
record LinkedRows(Session session, Syntax syntax, TableInfo table) {
  private static final int NO_PARENT = 1452;

  /**
   * Adds some columns of another table's rows, whose name is quoted, and returns how many.
   *
   * @param unchecked the foreign keys that those rows have not met yet
   */
  long add(List<String> columns, String from, List<TableInfo.ForeignKey> unchecked)
      throws SQLException {
    String list = syntax.quoteAll(columns);
    String insert =
        "INSERT INTO "
            + syntax.quote(table.name())
            + " ("
            + list
            + ") SELECT "
            + list
            + " FROM "
            + from;
    if (table.keysToItself().isEmpty()) {
      return MysqlBulk.strictly(session, insert, null);
    }
    long added = unchecked(session, () -> MysqlBulk.strictly(session, insert, null));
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
    for (TableInfo.ForeignKey key : unchecked) {
      if (lackParents(rows, key)) {
        throw new SQLException(
            "a row refers to one that " + key.parent() + " lacks", "23000", NO_PARENT);
      }
    }
    return added;
  }

  /** Does work during which no foreign key is checked, and none cascades. */
  static <T> T unchecked(Session session, SqlSupplier<T> work) throws SQLException {
    session.execute("SET foreign_key_checks = 0");
    try {
      return work.get();
    } finally {
      checkAgain(session);
    }
  }

  private static void checkAgain(Session session) throws SQLException {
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
