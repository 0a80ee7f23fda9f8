package io.penstock.databases.dialect;

import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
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
   * Updates the rows that have the staged rows' keys, and no others. It does not write one that
   * would stay as it is.
   */
  Updated update(Session session, Update update) throws SQLException;

  /**
   * How many of the staged rows are in the table now, and how many of those already were as they
   * should be.
   */
  record Updated(long rows, long unchanged) {}

  /** Whether {@link #update} also adds, and counts, the staged rows whose keys are not there. */
  default boolean updateAddsMissingRows() {
    return false;
  }

  /**
   * Makes some changes in the open transaction. It changes no row of any other table, and a broken
   * foreign key is thrown as an error.
   */
  Changes.Applied apply(Session session, Changes changes) throws SQLException;

  /**
   * Whether {@link #apply} can delete a table's row and insert it anew, unnoticed by the rows that
   * refer to it.
   */
  default boolean canReinsert(Session session, TableName table) throws SQLException {
    return true;
  }

  /**
   * Makes way for an update that a unique index has refused, by giving the rows that it changes
   * values which no row wants. Returns false if it cannot.
   */
  default boolean park(Session session, Changes.Addition update, String index) throws SQLException {
    return false;
  }

  /**
   * Deletes the rows that a FROM and WHERE clause select, which may refer to each other, and
   * returns how many.
   */
  default long delete(Session session, String rows) throws SQLException {
    return session.execute("DELETE" + rows);
  }

  /**
   * Makes the open transaction's joins with small tables go through an index, where no hint does.
   */
  default void joinByIndex(Session session) throws SQLException {}

  /** Does work in the open transaction that joins whole tables by their keys. */
  default <T> T merging(Session session, SqlSupplier<T> work) throws SQLException {
    return work.get();
  }

  /**
   * Does work on some tables, and checks their keys at its end as far as it can. A broken one is
   * thrown as an error.
   */
  void deferKeys(Session session, List<TableInfo> tables, Runnable work) throws SQLException;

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

  /**
   * What {@link #update} does.
   *
   * @param columns the staged columns, with the key
   * @param reset columns that go back to their defaults
   * @param rows how many are staged
   * @param mayDropRows whether a trigger may keep one out
   */
  record Update(
      String table,
      String temp,
      List<String> columns,
      List<String> key,
      List<String> reset,
      long rows,
      boolean mayDropRows) {

    public List<String> changed() {
      return columns.stream().filter(column -> !key.contains(column)).toList();
    }
  }
}
