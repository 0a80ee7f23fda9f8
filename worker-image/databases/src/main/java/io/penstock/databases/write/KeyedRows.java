package io.penstock.databases.write;

import java.sql.SQLException;
import java.util.List;

/** Finds and updates the table's rows that have the keys of some being written. */
interface KeyedRows {
  /** Told of each row whose key is in the table. */
  @FunctionalInterface
  interface Matches {
    /** {@code identical} is false where only the collation makes the keys equal. */
    void found(int row, boolean identical);
  }

  /** Looks up the keys of the rows that are still to be inserted. */
  void lookUp(RowActions actions, List<Integer> key, Matches matches) throws SQLException;

  /** Updates the rows sorted for that, and returns whether the server found them all. */
  boolean update(RowActions actions) throws SQLException;
}
