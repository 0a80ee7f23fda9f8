package io.penstock.databases.jdbc;

import io.penstock.engine.plan.Blueprint;
import java.sql.SQLException;
import java.util.List;

/** The changes that a run makes to a destination besides its rows. */
public interface Schema {

  /** The statements that make a table for a source's rows. It writes nothing. */
  Blueprint design(Session session, NewTable table) throws SQLException;

  /** Creates an empty table that refuses the rows which another would. */
  void createLike(Session session, TableName shadow, TableInfo table) throws SQLException;

  /**
   * Gives the session an empty temporary table of a row number and some of a table's columns, and
   * returns its quoted name.
   */
  String emptyStage(Session session, TableName table, String rowNumber, List<String> columns)
      throws SQLException;

  /** Moves a column's sequence past the column's values, and never back. */
  void advanceSequence(Session session, TableName table, ColumnInfo column) throws SQLException;
}
