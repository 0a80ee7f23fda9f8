package io.penstock.databases.dialect;

import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A database's fastest ways to move rows of {@link io.penstock.engine.rows.RowText}. */
public interface Bulk {

  Cursor read(Session session, String query, List<Column> columns) throws SQLException;

  /**
   * Adds rows to a table and returns how many it took. A warning about data is thrown as an error.
   */
  long load(Session session, Into into, Batch rows, int from, int to) throws SQLException;

  /**
   * The same, where an error need not say which value it is about, and the columns' types are
   * checked before the commit.
   */
  default long loadQuickly(Session session, Into into, Batch rows, int from, int to)
      throws SQLException {
    return load(session, into, rows, from, to);
  }

  /**
   * Makes some changes in the open transaction. It changes no row of any other table, and a broken
   * foreign key is thrown as an error.
   */
  default Changes.Applied apply(Session session, Changes changes) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  /**
   * Deletes the rows that a FROM and WHERE clause select, which may refer to each other, and
   * returns how many.
   */
  default long delete(Session session, String rows) throws SQLException {
    return session.execute("DELETE" + rows);
  }

  /**
   * Fails if a foreign key that the login cannot see may refer to a table. It needs a transaction.
   */
  default void ruleOutHiddenKeys(Session session, TableInfo table) throws SQLException {}

  /**
   * Runs a statement with each row's values as its parameters, and returns how many rows it has
   * changed. Only a dialect without joins is asked.
   */
  default long executeEach(Session session, String sql, List<Column> parameters, Batch rows)
      throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  /** Whether the server may change a value that fits its column's type, without a word. */
  default boolean mayChangeValues() {
    return false;
  }

  /** Whether each savepoint burdens the server's other sessions until its transaction ends. */
  default boolean savepointsAreCostly() {
    return false;
  }

  /** The database's own row format, if it has one that is cheaper than text. */
  default Optional<Binary> binary() {
    return Optional.empty();
  }

  /** Rows that pass from one server to another of its kind unread, each as one value of a batch. */
  interface Binary {
    Optional<String> format(List<Column> columns);

    Cursor read(Session session, String query, List<Column> columns) throws SQLException;

    long load(Session session, String table, List<Column> columns, Batch rows) throws SQLException;
  }

  /**
   * Some columns of a table, whose name is quoted.
   *
   * @param numbered those among them that the server would number if they had no value
   */
  record Into(String table, List<Column> columns, Set<String> numbered) {}

  /** A query's rows, streamed. */
  interface Cursor {
    /** As {@link io.penstock.engine.spi.RowReader#appendRow}. */
    long appendRow(Batch batch) throws SQLException;
  }
}
