package io.penstock.databases.dialect;

import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import java.sql.SQLException;
import java.util.List;

/** Writes that join a table with staged rows. */
public interface Merges {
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
   * Whether {@link Bulk#apply} can delete a table's row and insert it anew, unnoticed by the rows
   * that refer to it.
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
