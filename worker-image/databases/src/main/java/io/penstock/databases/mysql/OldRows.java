package io.penstock.databases.mysql;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Makes one deletion of some changes. The catalog hides a foreign key from a login that has no
 * right on its table, and deleting would still cascade through that key.
 */
record OldRows(
    Session session, Syntax syntax, Catalog catalog, Changes changes, Changes.Deletion deletion) {
  private static final String NO_SUCH_NAME = "penstock_probe";

  /** What a trial shows of the foreign keys to a table, hidden ones included. */
  private enum Probe {
    UNREFERENCED,
    REFERENCED,
    UNKNOWN
  }

  /** Returns how many rows went. */
  long delete() throws SQLException {
    TableInfo table = deletion.table();
    String rows = " FROM " + name() + " WHERE " + deletion.condition();
    List<Catalog.Reference> references = catalog.referencesTo(session, table.name());
    boolean linked =
        references.stream()
            .anyMatch(
                reference ->
                    changes.touches(reference.child())
                        || reference.onDelete() == Catalog.OnDelete.CHANGES_CHILDREN);
    StringBuilder childless = new StringBuilder();
    for (Catalog.Reference reference : linked ? references : List.<Catalog.Reference>of()) {
      changes.checkNoChildIsLeft(session, syntax, catalog, deletion, reference.child(), true);
      catalog
          .table(session, reference.child())
          .orElseThrow()
          .keysTo(table.name())
          .forEach(key -> childless.append(withoutChildren(reference.child(), key)));
    }
    List<List<String>> keys =
        table.indexes().stream()
            .filter(TableInfo.Index::unique)
            .map(TableInfo.Index::columns)
            .toList();
    boolean seesAllKeys = table.indexes().isEmpty() || seesAllOf(NO_SUCH_NAME);
    Probe probe =
        seesAllKeys || !references.isEmpty() || keys.isEmpty() ? Probe.UNKNOWN : probe(keys);
    if (seesAllKeys || probe == Probe.UNREFERENCED) {
      return linked
          ? LinkedRows.unchecked(session, () -> session.execute("DELETE" + rows))
          : session.execute("DELETE" + rows);
    }
    String leaving = rows + leavingForGood(keys);
    boolean seesSchema = seesAllOf(table.name().schema());
    if (!keys.isEmpty()
        && (!seesSchema || probe == Probe.REFERENCED)
        && session.isTrue(syntax.limit("SELECT TRUE" + leaving, 1))) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          String.format(
              "the job would remove rows of %s that a table which the login cannot see may refer"
                  + " to, so it keeps them; grant the login REFERENCES on %s.* and retry, or use"
                  + " mode Upsert",
              table.name(), seesSchema ? "*" : table.name().schema()));
    }
    // A key of another schema that forbids the delete still does.
    tried(() -> session.execute("DELETE" + leaving + childless));
    return LinkedRows.unchecked(session, () -> session.execute("DELETE" + rows));
  }

  private String leavingForGood(List<List<String>> keys) {
    return keys.isEmpty()
        ? ""
        : keys.stream()
            .map(
                key ->
                    "("
                        + syntax.noneNull(name(), key)
                        + changes.additions().stream()
                            .filter(
                                addition ->
                                    addition.table().name().equals(deletion.table().name())
                                        && addition.columns().containsAll(key))
                            .limit(1)
                            .map(
                                addition ->
                                    " AND NOT " + syntax.hasMatch(name(), key, addition.from()))
                            .collect(joining())
                        + ")")
            .collect(joining(" OR ", " AND (", ")"));
  }

  /** A DELETE may read its own table only through a copy. */
  private String withoutChildren(TableName child, TableInfo.ForeignKey key) {
    return " AND NOT EXISTS (SELECT 1 FROM "
        + (child.equals(key.parent())
            ? "(SELECT DISTINCT " + syntax.quoteAll(key.columns()) + " FROM " + name() + ")"
            : syntax.quote(child))
        + " penstock_child WHERE "
        + syntax.equal("penstock_child", key.columns(), name(), key.parentColumns())
        + ")";
  }

  /** Only a login with a right on a whole schema is told that a table is not there. */
  private boolean seesAllOf(String schema) throws SQLException {
    try {
      session.execute("SHOW CREATE TABLE " + syntax.quote(new TableName(schema, NO_SUCH_NAME)));
      return true;
    } catch (SQLException e) {
      return switch (new MysqlErrors().kindOf(e)) {
        case MISSING -> true;
        case PERMISSION -> false;
        default -> throw e;
      };
    }
  }

  /**
   * REPLACE updates a row in place only in a table that has one unique key, no DELETE trigger, and
   * no foreign key to it.
   */
  private Probe probe(List<List<String>> keys) throws SQLException {
    String list = syntax.quoteAll(deletion.table().storedColumns());
    long before = rowsDeleted();
    try {
      tried(
          () ->
              session.execute(
                  "REPLACE INTO "
                      + name()
                      + " ("
                      + list
                      + ") SELECT * FROM (SELECT "
                      + list
                      + " FROM "
                      + name()
                      + " WHERE "
                      + syntax.noneNull(name(), keys.get(0))
                      + " LIMIT 1) one"));
    } catch (SQLException e) {
      Errors.Kind kind = new MysqlErrors().kindOf(e);
      if (kind == Errors.Kind.CONNECTION_LOST || kind == Errors.Kind.CONFLICT) {
        throw e;
      }
      return Probe.UNKNOWN;
    }
    if (rowsDeleted() == before) {
      return Probe.UNREFERENCED;
    }
    Hooks onDelete = catalog.hooks(session, deletion.table().name()).on(Set.of(Hooks.Event.DELETE));
    return keys.size() == 1 && onDelete.all().isEmpty() ? Probe.REFERENCED : Probe.UNKNOWN;
  }

  private long rowsDeleted() throws SQLException {
    return session.list("SHOW SESSION STATUS LIKE 'Handler_delete'", row -> row.getLong(2)).get(0);
  }

  /** Runs a statement and undoes it. One that fails has undone itself. */
  private void tried(SqlSupplier<?> statement) throws SQLException {
    session.execute("SAVEPOINT penstock_trial");
    statement.get();
    session.execute("ROLLBACK TO SAVEPOINT penstock_trial");
  }

  private String name() {
    return syntax.quote(deletion.table().name());
  }
}
