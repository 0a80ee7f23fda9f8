package io.penstock.databases.dialect;

import io.penstock.databases.session.Session;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes that a run makes to a destination besides its rows. */
public interface Schema {

  /** The statements that make a table for a source's rows. It writes nothing. */
  TableDdl ddl(Session session, NewDefinition table) throws SQLException;

  /**
   * The statements that add some of a definition's columns to a table, and give others, by their
   * names there, their types.
   */
  TableDdl alteration(
      Session session, NewDefinition table, List<Column> added, Map<ColumnInfo, Column> retyped)
      throws SQLException;

  /** The names of a table's indexes and constraints, as {@link TableDdl.Step#makes} has them. */
  default Set<String> partsOf(Session session, TableName table) throws SQLException {
    return Set.of();
  }

  /** An index that enforces nothing, and that one statement makes again just as it was. */
  record PlainIndex(String name, String creation) {}

  default List<PlainIndex> plainIndexes(Session session, TableName table) throws SQLException {
    return List.of();
  }

  /**
   * Drops an empty table's index, or fails if the login could not make it again. It waits only a
   * second for the table, since new readers queue behind it.
   */
  default void drop(Session session, TableName table, PlainIndex index) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  /** The statement that gathers a table's statistics; null if none is known. */
  default @Nullable String analyze(TableName table) {
    return null;
  }

  /**
   * Creates an empty table that refuses the rows which another would. It is the login's alone,
   * stands in the way of no other table's changes, and goes to no subscriber.
   *
   * @param parents those of the other's parent tables that its rows are checked against
   */
  void createLike(Session session, TableName staging, TableInfo table, Set<TableName> parents)
      throws SQLException;

  /** Takes back the rights that the server's defaults have given others on a new table. */
  default void makePrivate(Session session, TableName table) throws SQLException {}

  /** Fails if one of some columns cannot be given values. */
  default void checkWritable(TableInfo table, List<String> columns) {}

  /** Whether a transaction goes on past a change to the schema, and can undo it. */
  default boolean rollsBackChanges() {
    return false;
  }

  /** Moves a column's sequence past the column's values, and never back. */
  default void advanceSequence(Session session, TableName table, ColumnInfo column)
      throws SQLException {}
}
