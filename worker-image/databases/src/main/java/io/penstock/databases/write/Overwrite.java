package io.penstock.databases.write;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Mode Overwrite for one table: whether its rows can be replaced, and their replacing. */
record Overwrite(SqlDatabase database, Output.Tables target, TargetTables tables, String name) {

  void check() {
    TableName table = tables.target(name).name();
    try (Session session = database.borrow()) {
      boolean whole = target.overwriteWhere() == null;
      for (Catalog.Reference reference : database.catalog().referencesTo(session, table)) {
        boolean inTheWay =
            switch (reference.onDelete()) {
              // Even within the table: PostgreSQL cascades last, and so into the new rows.
              case CHANGES_CHILDREN -> true;
              case REFUSED ->
                  whole
                      && !reference.child().equals(table)
                      && database.hasRows(
                          session, "SELECT 1 FROM " + database.syntax().quote(reference.child()));
              case CHECKED_AT_END -> false;
            };
        if (inTheWay) {
          throw inTheWay(table, reference.child());
        }
      }
      session.execute(
          database
              .syntax()
              .limit(
                  "SELECT 1 FROM " + database.syntax().ownRows(tables.target(name)) + condition(),
                  0));
    } catch (SQLException e) {
      throw database.failureWithoutRows("checking destination.overwriteWhere", e);
    }
  }

  /** A foreign key that is checked at each row would meet an old parent before its children. */
  void checkOldRows() {
    TableInfo table = tables.target(name);
    String quoted = database.syntax().quote(table.name());
    List<String> hasParent =
        table.keysToItself().stream()
            .map(key -> database.syntax().noneNull(quoted, key.columns()))
            .toList();
    Catalog.Reference restricting = new Catalog.Reference(table.name(), Catalog.OnDelete.REFUSED);
    if (!hasParent.isEmpty()
        && database.with(
            "looking into the table",
            session ->
                database.catalog().referencesTo(session, table.name()).contains(restricting)
                    && session.patiently(
                        () ->
                            database.hasRows(
                                session,
                                "SELECT 1 FROM "
                                    + database.syntax().ownRows(table)
                                    + condition()
                                    + " AND ("
                                    + String.join(" OR ", hasParent)
                                    + ")")))) {
      throw inTheWay(table.name(), table.name());
    }
  }

  /**
   * The caller provides the transaction. Deleting, unlike truncating, lets readers see the old rows
   * until it commits.
   */
  void swap(WriteTransaction transaction, TableName staging, List<String> columns, long rows)
      throws SQLException {
    TableInfo table = tables.target(name);
    Session session = transaction.session();
    transaction.skip(tables.triggers(name));
    long moved = replaceRows(session, table, staging, columns);
    transaction.restoreTriggers();
    checkTypes(session, table.name(), staging, columns);
    if (moved != rows) {
      throw Failure.permanent(
          Reason.DestinationChanged,
          String.format(
              "the destination took %s of the %s copied rows, so it keeps its old ones; look for a"
                  + " trigger that drops rows, or a parent row that was deleted meanwhile, and set"
                  + " a new runKey",
              moved, rows));
    }
    if (target.overwriteWhere() != null) {
      checkAllAreSelected(session, table, rows);
    }
    if (tables.triggers(name).checksValues()) {
      List<ColumnPair> same =
          columns.stream()
              .map(each -> table.column(each).column())
              .map(each -> new ColumnPair(each, each))
              .toList();
      ReadBack readBack = new ReadBack(session, database, tables.writePlan(name, same));
      if (!session.patiently(
          () -> readBack.findsAllOf(database.syntax().quote(staging), condition()))) {
        throw tables.triggers(name).changedAValue();
      }
    }
  }

  private long replaceRows(
      Session session, TableInfo table, TableName staging, List<String> columns)
      throws SQLException {
    try {
      return session.patiently(
          () ->
              database
                  .bulk()
                  .replaceRows(
                      session, table, condition(), columns, database.syntax().quote(staging)));
    } catch (SQLException e) {
      Errors.Complaint complaint = database.dialect().errors().complaint(e, columns);
      if (target.overwriteWhere() != null
          && complaint != null
          && complaint.cause() == Cause.DuplicateKey) {
        throw outside("a new row has the key of a row that lies");
      }
      throw e;
    }
  }

  /** The next run would not replace a row that the condition does not select, but add it again. */
  private void checkAllAreSelected(Session session, TableInfo table, long rows)
      throws SQLException {
    long selected =
        session.patiently(
            () ->
                session.number(
                    "SELECT count(*) FROM " + database.syntax().ownRows(table) + condition()));
    if (selected < rows) {
      throw outside((rows - selected) + " of the " + rows + " new rows lie");
    }
  }

  private Failure outside(String finding) {
    return Failure.mismatch(
        String.format(
            "%s outside destination.overwriteWhere, so %s keeps its old rows; make it select all"
                + " that the source gives, and set a new runKey",
            finding, tables.target(name).name()));
  }

  private static Failure inTheWay(TableName table, TableName child) {
    return Failure.mismatch(
        String.format(
            "Overwrite would delete rows of %s that a foreign key of %s depends on; use mode"
                + " Upsert",
            table, child));
  }

  private String condition() {
    return " WHERE (" + requireNonNullElse(target.overwriteWhere(), "1 = 1") + "\n)";
  }

  /** The server would convert the staged values to a new type without a word. */
  private void checkTypes(Session session, TableName table, TableName staging, List<String> columns)
      throws SQLException {
    Map<String, String> staged = database.catalog().declaredTypes(session, staging, List.of());
    Map<String, String> now = database.catalog().declaredTypes(session, table, List.of());
    for (String column : columns) {
      if (!Objects.equals(staged.get(column), now.get(column))) {
        throw Failure.mismatch(
            String.format(
                "column \"%s\" of %s has another type than when the run began, so the table keeps"
                    + " its old rows; set a new runKey",
                column, table));
      }
    }
  }
}
