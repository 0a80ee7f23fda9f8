package io.penstock.databases.dialect;

import io.penstock.databases.session.Session;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tables that only their session sees. */
public interface TemporaryTables {
  /**
   * Makes one as {@link Schema#createLike} does, but with no foreign key. It lasts at least until
   * the transaction ends. It replaces any earlier one of its name.
   */
  TableName createTemporaryLike(Session session, String name, TableInfo table) throws SQLException;

  /** The same with only some columns, which have an index and may repeat. */
  TableName createTemporaryKeys(Session session, TableInfo table, List<String> columns)
      throws SQLException;

  /**
   * Gives the session an empty temporary table of any row number and some of a table's columns, and
   * returns its quoted name.
   */
  String emptyTempTable(
      Session session, TableName table, @Nullable String rowNumber, List<String> columns)
      throws SQLException;
}
