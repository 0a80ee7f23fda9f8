package io.penstock.databases.dialect;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.schema.Cascade;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a database knows about its tables. Where it cannot tell a right, the login is taken to
 * have it.
 */
public interface Catalog {

  /** The schemas in which an unqualified name is looked for, in order. */
  List<String> searchPath(Session session) throws SQLException;

  List<String> schemaNames(Session session) throws SQLException;

  List<String> tableNames(Session session, String schema) throws SQLException;

  /** A schema's tables, without its views and without the partitions of others. */
  List<BaseTable> baseTables(Session session, String schema) throws SQLException;

  /** With {@code hasHeirs}, reading it also reads other tables. */
  record BaseTable(String name, boolean hasHeirs) {}

  /** All that a table has besides its rows. No column is copied yet. */
  TableDefinition definition(Session session, TableInfo table) throws SQLException;

  /** A schema's views, routines and the like. */
  default List<Omission> besideTables(Session session, String schema) throws SQLException {
    return List.of();
  }

  /** The table or view of exactly this name. */
  Optional<TableInfo> table(Session session, TableName name) throws SQLException;

  /** Each column's type as it is declared now. */
  Map<String, String> declaredTypes(Session session, TableName table, List<Column> known)
      throws SQLException;

  /**
   * Fails if one of some columns has another type than it had. Converters and binary rows rely on
   * those.
   */
  default void checkTypes(Session session, TableName table, List<Column> known)
      throws SQLException {
    checkTypes(table.toString(), known, declaredTypes(session, table, known));
  }

  static void checkTypes(String place, List<Column> known, Map<String, String> now) {
    for (Column column : known) {
      String type = now.getOrDefault(column.name(), column.declaredType());
      if (!type.equals(column.declaredType())) {
        throw Failure.mismatch(
            String.format(
                "column \"%s\" of %s has changed from %s to %s during the run, and no row was"
                    + " stored since; retry to go on with the new type",
                column.name(), place, column.declaredType(), type));
      }
    }
  }

  /** A query's columns, with types no narrower than their values. */
  List<ColumnInfo> columnsOf(Session session, String query) throws SQLException;

  /** How many rows the server expects of a query, without running it. */
  long estimateRows(Session session, String query) throws SQLException;

  /**
   * The same for several ranges of one index at once, or null where the server does not look into
   * the index.
   */
  default @Nullable List<Long> measureRanges(Session session, List<String> queries)
      throws SQLException {
    return null;
  }

  default boolean measuresRanges() {
    return false;
  }

  /** The columns of each constraint and unique index, by its name. */
  default Map<String, List<String>> constraintColumns(Session session, TableInfo table)
      throws SQLException {
    return Map.of();
  }

  /**
   * How many pages a table has, if the server can read a range of them without the rest; otherwise
   * 0.
   */
  default long pages(Session session, TableInfo table) throws SQLException {
    return 0;
  }

  default boolean heirsHaveRows(Session session, TableName table) throws SQLException {
    return false;
  }

  default Hooks hooks(Session session, TableName table) throws SQLException {
    return new Hooks(List.of(), false);
  }

  /** The publications that would send a new table of a schema to subscribers which lack it. */
  default List<String> publicationsOfNewTables(Session session, String schema) throws SQLException {
    return List.of();
  }

  /** The foreign keys that refer to a table, as far as the login can see them. */
  default List<Reference> referencesTo(Session session, TableName table) throws SQLException {
    return List.of();
  }

  /** The right without which the login cannot be sure that those are all, if it lacks that. */
  default Optional<String> rightToSeeReferences(Session session, TableInfo table)
      throws SQLException {
    return Optional.empty();
  }

  /** A table's own foreign keys that change its rows. */
  default List<Cascade> cascades(Session session, TableName table) throws SQLException {
    return List.of();
  }

  /** A foreign key of a child table, and what deleting its parent rows does. */
  record Reference(TableName child, OnDelete onDelete) {}

  enum OnDelete {
    CHANGES_CHILDREN,
    REFUSED,
    /** Allowed if the same statement puts the rows back. */
    CHECKED_AT_END
  }

  /** Whether the login may read and set a sequence. */
  default boolean permitsAdvancing(Session session, String sequence) throws SQLException {
    return true;
  }

  /**
   * Whether the login has a privilege on the columns of a table, or for CREATE and DROP on its
   * schema. For a table that is not there, it says whether the login would have it after creating
   * that.
   */
  default boolean permits(
      Session session, Privilege privilege, TableName table, List<String> columns)
      throws SQLException {
    return true;
  }

  enum Privilege {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    CREATE,
    DROP,
    TEMPORARY
  }

  /** Finds a table as a user wrote its name, or fails naming the nearest. */
  default TableInfo find(
      Session session, List<String> searchPath, @Nullable String schema, String table, String place)
      throws SQLException {
    for (String each : schema == null ? searchPath : List.of(schema)) {
      Optional<TableInfo> exact = table(session, new TableName(each, table));
      if (exact.isPresent()) {
        return exact.get();
      }
    }
    List<String> schemas =
        schema == null
            ? searchPath
            : List.of(Names.find("schema", schema, schemaNames(session), place));
    Map<String, String> schemaByTable = new HashMap<>();
    for (String each : schemas) {
      tableNames(session, each).stream()
          .filter(name -> name.equalsIgnoreCase(table) || !TableName.isOfALedger(name))
          .forEach(name -> schemaByTable.putIfAbsent(name, each));
    }
    String hint =
        table.contains(".") && schema == null ? " (a schema goes into the field schema)" : "";
    String name =
        Names.find(
            "table",
            table,
            schemaByTable.keySet(),
            "schema " + String.join(" or ", schemas) + " of " + place + hint);
    return table(session, new TableName(requireNonNull(schemaByTable.get(name)), name))
        .orElseThrow(
            () ->
                Failure.mismatch(
                    String.format(
                        "table \"%s\" of %s has no column that the login may see; grant it access",
                        name, place)));
  }
}
