package io.penstock.databases.destination;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.Target;
import io.penstock.databases.jdbc.Catalog;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.databases.jdbc.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import java.sql.SQLException;
import java.util.List;

/**
 * Mode Overwrite: slices fill a shadow table, whose rows replace the destination's in one
 * transaction.
 */
final class Overwrite {
  private final Pool pool;
  private final Target target;
  private final TargetTables tables;
  private final String name;
  private final Syntax syntax;

  Overwrite(Pool pool, Target target, TargetTables tables, String name) {
    this.name = name;
    this.pool = pool;
    this.target = target;
    this.tables = tables;
    this.syntax = pool.dialect().syntax();
  }

  void check() {
    TableName table = tables.target(name).name();
    try (Session session = pool.borrow()) {
      boolean whole = target.overwriteWhere() == null;
      for (Catalog.Reference reference : pool.dialect().catalog().referencesTo(session, table)) {
        boolean inTheWay =
            switch (reference.onDelete()) {
              // Even within the table: PostgreSQL cascades last, and so into the new rows.
              case CHANGES_CHILDREN -> true;
              case REFUSED ->
                  whole
                      && !reference.child().equals(table)
                      && session.hasRows("SELECT 1 FROM " + syntax.quote(reference.child()));
              case CHECKED_AT_END -> false;
            };
        if (inTheWay) {
          throw inTheWay(table, reference.child());
        }
      }
      session.execute("SELECT 1 FROM " + syntax.quote(table) + condition() + " LIMIT 0");
    } catch (SQLException e) {
      throw pool.failureWithoutRows("checking destination.overwriteWhere", e);
    }
  }

  /** A foreign key that is checked at each row would meet an old parent before its children. */
  void checkOldRows() {
    TableInfo table = tables.target(name);
    String quoted = syntax.quote(table.name());
    List<String> hasParent =
        table.keysToItself().stream().map(key -> syntax.noneNull(quoted, key.columns())).toList();
    Catalog.Reference restricting = new Catalog.Reference(table.name(), Catalog.OnDelete.REFUSED);
    if (!hasParent.isEmpty()
        && pool.with(
            "looking into the table",
            session ->
                pool.dialect().catalog().referencesTo(session, table.name()).contains(restricting)
                    && session.patiently(
                        () ->
                            session.hasRows(
                                "SELECT 1 FROM "
                                    + quoted
                                    + condition()
                                    + " AND ("
                                    + String.join(" OR ", hasParent)
                                    + ")")))) {
      throw inTheWay(table.name(), table.name());
    }
  }

  void createShadow(Session session, TableName shadow) throws SQLException {
    dropShadow(session, shadow);
    pool.dialect().schema().createLike(session, shadow, tables.target(name));
  }

  /**
   * The caller provides the transaction. Deleting, unlike truncating, lets readers see the old rows
   * until it commits.
   */
  void swap(Session session, TableName shadow, List<String> columns, long rows)
      throws SQLException {
    TableInfo table = tables.target(name);
    long moved =
        session.patiently(
            () ->
                pool.dialect()
                    .bulk()
                    .replaceRows(session, table, condition(), columns, syntax.quote(shadow)));
    if (moved != rows) {
      throw Failure.permanent(
          Reason.DestinationChanged,
          "the destination took "
              + moved
              + " of the "
              + rows
              + " copied rows, so it keeps its old ones; look for a trigger that drops rows");
    }
  }

  void dropShadow(Session session, TableName shadow) throws SQLException {
    session.patiently(() -> session.execute("DROP TABLE IF EXISTS " + syntax.quote(shadow)));
  }

  private static Failure inTheWay(TableName table, TableName child) {
    return Failure.mismatch(
        "Overwrite would delete rows of "
            + table
            + " that a foreign key of "
            + child
            + " depends on; use mode Upsert");
  }

  private String condition() {
    return " WHERE (" + requireNonNullElse(target.overwriteWhere(), "1 = 1") + "\n)";
  }
}
