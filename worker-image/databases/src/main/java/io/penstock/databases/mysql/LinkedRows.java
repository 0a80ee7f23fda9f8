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
import java.util.List;

/**
 * Adds rows that may refer to each other. InnoDB checks each row as it comes, so its checks are off
 * for such a table's statements, and are made by queries once all rows are there.
 */
record LinkedRows(
    Session session, Syntax syntax, Catalog catalog, MysqlBulk bulk, Changes changes) {
  private static final int NO_PARENT = 1452;

  /** Returns how many rows each addition has inserted or changed. */
  List<Long> add() throws SQLException {
    for (Changes.Addition addition : changes.additions()) {
      if (addition.kind() == Changes.Kind.REINSERT) {
        unchecked(
            session,
            () ->
                session.execute(
                    "DELETE FROM "
                        + name(addition)
                        + " WHERE "
                        + syntax.hasMatch(name(addition), addition.key(), addition.from())));
      }
    }
    List<Long> written = new ArrayList<>();
    for (Changes.Addition addition : changes.additions()) {
      written.add(isLinked(addition) ? unchecked(session, () -> write(addition)) : write(addition));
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
    return written;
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

  private boolean isLinked(Changes.Addition addition) {
    return addition.table().foreignKeys().stream().anyMatch(key -> changes.touches(key.parent()));
  }

  private long write(Changes.Addition addition) throws SQLException {
    String from = syntax.quote(addition.from());
    String insert =
        syntax.insertInto(name(addition), addition.columns())
            + " SELECT "
            + syntax.quoteAll(addition.columns())
            + " FROM "
            + from;
    String onlyNew = insert + " WHERE " + addition.isNew(syntax);
    if (addition.kind() != Changes.Kind.UPDATE) {
      return MysqlBulk.strictly(
          session, addition.kind() == Changes.Kind.KEEP ? onlyNew : insert, null);
    }
    Merges.Updated updated =
        bulk.update(
            session,
            new Merges.Update(
                name(addition),
                from,
                addition.columns(),
                addition.key(),
                addition.reset(),
                0,
                false));
    return updated.rows() - updated.unchanged() + MysqlBulk.strictly(session, onlyNew, null);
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
