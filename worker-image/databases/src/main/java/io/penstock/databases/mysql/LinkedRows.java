package io.penstock.databases.mysql;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.Merges;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Deletes and adds rows that may refer to each other. InnoDB checks each row as it comes, so its
 * checks are off for such a table's statements, and are made by queries once all rows are there.
 */
record LinkedRows(
    Session session, Syntax syntax, Catalog catalog, MysqlBulk bulk, Changes changes) {
  private static final int NO_PARENT = 1452;

  Changes.Applied apply() throws SQLException {
    List<Long> deleted = new ArrayList<>();
    for (Changes.Deletion deletion : changes.deletions()) {
      deleted.add(delete(deletion));
    }
    return new Changes.Applied(deleted, add());
  }

  private long delete(Changes.Deletion deletion) throws SQLException {
    TableInfo table = deletion.table();
    hiddenKeysTo(table).ruleOutFor(deletion.condition());
    String delete = "DELETE FROM " + syntax.quote(table.name()) + " WHERE " + deletion.condition();
    List<Catalog.Reference> references = catalog.referencesTo(session, table.name());
    if (references.stream()
        .noneMatch(
            reference ->
                changes.touches(reference.child())
                    || reference.onDelete() == Catalog.OnDelete.CHANGES_CHILDREN)) {
      return session.execute(delete);
    }
    for (Catalog.Reference reference : references) {
      changes.checkNoChildIsLeft(session, syntax, catalog, deletion, reference.child(), true);
    }
    return unchecked(session, () -> session.execute(delete));
  }

  /** Returns how many rows each addition has inserted or changed. */
  private List<Long> add() throws SQLException {
    for (Changes.Addition addition : changes.additions()) {
      if (addition.kind() == Changes.Kind.REINSERT) {
        String replaced = syntax.hasMatch(name(addition), addition.key(), addition.from());
        hiddenKeysTo(addition.table()).ruleOutFor(replaced);
        unchecked(
            session, () -> session.execute("DELETE FROM " + name(addition) + " WHERE " + replaced));
      }
    }
    Map<Changes.Addition, Long> written = new LinkedHashMap<>();
    List<Changes.Addition> updatedLast = new ArrayList<>();
    for (Changes.Addition addition : changes.additions()) {
      boolean updates = addition.kind() == Changes.Kind.UPDATE;
      boolean waits = updates && isLinked(addition) && mayOrphanHiddenRows(addition);
      if (waits) {
        updatedLast.add(addition);
      }
      SqlSupplier<Long> write = () -> (updates && !waits ? update(addition) : 0) + insert(addition);
      written.put(addition, isLinked(addition) ? unchecked(session, write) : write.get());
    }
    // All parents are there by now, so the server can make its own checks.
    for (Changes.Addition addition : updatedLast) {
      written.merge(addition, update(addition), Long::sum);
    }
    for (Changes.Addition addition : changes.additions()) {
      if (isLinked(addition)) {
        checkParents(addition);
      }
      if (addition.kind() == Changes.Kind.REINSERT
          || (addition.kind() == Changes.Kind.UPDATE && isLinked(addition))) {
        checkChildren(addition.table().name(), addition.key());
      }
    }
    return List.copyOf(written.values());
  }

  /** Checks every key from or to some tables. */
  void checkAll(List<TableInfo> tables) throws SQLException {
    for (TableInfo table : tables) {
      for (TableInfo.ForeignKey key : table.foreignKeys()) {
        check(syntax.quote(table.name()) + " c", key);
      }
      checkChildren(table.name(), List.of());
    }
  }

  /** Does work during which no foreign key is checked, and none cascades. */
  static <T> T unchecked(Session session, SqlSupplier<T> work) throws SQLException {
    session.execute("SET foreign_key_checks = 0");
    try {
      return work.get();
    } finally {
      checkAgain(session);
    }
  }

  private static void checkAgain(Session session) throws SQLException {
    try {
      session.execute("SET foreign_key_checks = 1");
    } catch (SQLException e) {
      session.abort();
      throw e;
    }
  }

  private HiddenKeys hiddenKeysTo(TableInfo table) {
    return new HiddenKeys(session, syntax, catalog, table);
  }

  /** An update keeps a row's key, but a hidden child may refer to any other index of it. */
  private boolean mayOrphanHiddenRows(Changes.Addition addition) throws SQLException {
    return hiddenKeysTo(addition.table())
        .mayReach(syntax.hasMatch(name(addition), addition.key(), addition.from()));
  }

  private boolean isLinked(Changes.Addition addition) {
    return addition.table().foreignKeys().stream().anyMatch(key -> changes.touches(key.parent()));
  }

  /** Inserts the rows that the table lacks. */
  private long insert(Changes.Addition addition) throws SQLException {
    boolean keepsRows =
        addition.kind() == Changes.Kind.KEEP || addition.kind() == Changes.Kind.UPDATE;
    return MysqlBulk.strictly(
        session,
        syntax.insertInto(name(addition), addition.columns())
            + " SELECT "
            + syntax.quoteAll(addition.columns())
            + " FROM "
            + syntax.quote(addition.from())
            + (keepsRows ? " WHERE " + addition.isNew(syntax) : ""),
        null);
  }

  private long update(Changes.Addition addition) throws SQLException {
    Merges.Updated updated =
        bulk.update(
            session,
            new Merges.Update(
                name(addition),
                syntax.quote(addition.from()),
                addition.columns(),
                addition.key(),
                addition.reset(),
                0,
                false));
    return updated.rows() - updated.unchanged();
  }

  private void checkParents(Changes.Addition addition) throws SQLException {
    String rows =
        addition
            .table()
            .primaryKey()
            .map(TableInfo.Index::columns)
            .filter(addition.columns()::containsAll)
            .map(
                key ->
                    syntax.quote(addition.from())
                        + " s STRAIGHT_JOIN "
                        + name(addition)
                        + " c ON "
                        + syntax.equal("c", key, "s", key))
            .orElse(name(addition) + " c");
    for (TableInfo.ForeignKey key : addition.unchecked()) {
      check(rows, key);
    }
  }

  /** A row that keeps its key may have changed in another column that children refer to. */
  private void checkChildren(TableName table, List<String> kept) throws SQLException {
    for (Catalog.Reference reference : catalog.referencesTo(session, table)) {
      for (TableInfo.ForeignKey key :
          catalog
              .table(session, reference.child())
              .map(child -> child.keysTo(table))
              .orElse(List.of())) {
        if (!kept.containsAll(key.parentColumns())) {
          check(syntax.quote(reference.child()) + " c", key);
        }
      }
    }
  }

  /** It locks the parents, as InnoDB would have. */
  private void check(String rows, TableInfo.ForeignKey key) throws SQLException {
    if (session.isTrue(
        "SELECT count(*) > count(p."
            + syntax.quote(key.parentColumns().get(0))
            + ") FROM "
            + rows
            + " LEFT JOIN "
            + syntax.quote(key.parent())
            + " p ON "
            + syntax.equal("p", key.parentColumns(), "c", key.columns())
            + " WHERE "
            + syntax.noneNull("c", key.columns())
            + " LOCK IN SHARE MODE")) {
      throw new SQLException(
          "a row refers to one that " + key.parent() + " lacks", "23000", NO_PARENT);
    }
  }

  private String name(Changes.Addition addition) {
    return syntax.quote(addition.table().name());
  }
}
