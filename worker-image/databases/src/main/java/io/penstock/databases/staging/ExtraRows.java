package io.penstock.databases.staging;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.KeyRange;
import io.penstock.job.Counts;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Finds the rows of a table that its source lacks. The server compares the keys, as it did when the
 * rows were written.
 */
public record ExtraRows(
    SqlDatabase database, TargetTables tables, StagingTables staging, int table, WritePlan plan) {
  private static final String DOING = "deleting the rows that the source lacks";

  /** As {@link io.penstock.engine.spi.DestinationTable#deleteOthers}. */
  public void delete(KeyRange range, Consumer<Consumer<Batch>> sourceKeys) {
    database.run(
        DOING,
        session -> {
          JoinSyntax syntax = database.joins().syntax();
          String name = syntax.quote(plan.table().name());
          String kept =
              "EXISTS (SELECT 1 FROM "
                  + load(session, sourceKeys)
                  + " k WHERE "
                  + plan.sameKey(syntax, "k", name)
                  + ")";
          if (plan.triggers().target().overwriteWhere() != null
              && count(
                      session,
                      plan.within(syntax, range, tables.scope() + " IS NOT TRUE AND " + kept))
                  > 0) {
            throw Failure.mismatch(
                "some of the source's rows lie outside destination.overwriteWhere in "
                    + plan.table().name()
                    + ", where Mirror would never delete them; make it select all that the source"
                    + " gives, and set a new runKey");
          }
          String extra = plan.within(syntax, range, tables.scope() + " AND NOT " + kept);
          if (count(session, extra) == 0) {
            return;
          }
          if (database.catalog().referencesTo(session, plan.table().name()).isEmpty()) {
            staging.run().count(() -> Map.of(table, deleteNow(extra)));
          } else {
            putAside(extra);
          }
        });
  }

  /** Returns the quoted name of a temporary table. */
  private String load(Session session, Consumer<Consumer<Batch>> sourceKeys) throws SQLException {
    String keys =
        database
            .syntax()
            .quote(
                database
                    .joins()
                    .temporary()
                    .createTemporaryKeys(session, plan.table(), plan.names(plan.conflictKey())));
    Bulk.Into into =
        new Bulk.Into(
            keys, plan.conflictKey().stream().map(plan.columns()::get).toList(), Set.of());
    sourceKeys.accept(
        batch -> database.run(DOING, same -> load(same, into, batch, 0, batch.rows())));
    return keys;
  }

  /** A key that only the server knows to be invalid is left out, as its row was. */
  private void load(Session session, Bulk.Into into, Batch keys, int from, int to)
      throws SQLException {
    try {
      if (from < to) {
        session.sending(() -> database.bulk().load(session, into, keys, from, to));
      }
    } catch (SQLException e) {
      if (database.dialect().errors().complaint(e, List.of()) == null) {
        throw e;
      }
      if (to - from > 1) {
        load(session, into, keys, from, (from + to) / 2);
        load(session, into, keys, (from + to) / 2, to);
      }
    }
  }

  private Counts deleteNow(String extra) {
    return database.with(
        DOING,
        session -> {
          try (WriteTransaction transaction = new WriteTransaction(database, new AtomicBoolean())) {
            transaction.skip(plan.triggers());
            long deleted =
                session
                    .patiently(
                        () ->
                            database
                                .bulk()
                                .apply(
                                    session,
                                    new Changes(
                                        List.of(new Changes.Deletion(plan.table(), extra)),
                                        List.of())))
                    .deleted()
                    .get(0);
            transaction.restoreTriggers();
            if (!plan.triggers().hooks().all().isEmpty() && count(session, extra) > 0) {
              throw kept(plan.table());
            }
            return Counts.ofEffects(0, 0, deleted);
          }
        });
  }

  /** Their children may have yet to go, or to get other parents. */
  private void putAside(String extra) {
    Syntax syntax = database.syntax();
    TableName aside = staging.name(StagingTables.Kind.EXTRA, table);
    List<String> columns = plan.table().storedColumns();
    staging.createIfMissing(StagingTables.Kind.EXTRA, table, plan.table());
    staging
        .run()
        .count(
            () -> {
              database.run(
                  DOING,
                  session ->
                      session.patiently(
                          () ->
                              session.execute(
                                  syntax.insertInto(syntax.quote(aside), columns)
                                      + " SELECT "
                                      + syntax.quoteAll(columns)
                                      + " FROM "
                                      + syntax.ownRows(plan.table())
                                      + " WHERE "
                                      + extra
                                      + " AND NOT "
                                      + syntax.hasMatch(
                                          syntax.quote(plan.table().name()),
                                          plan.identity(),
                                          aside))));
              return Map.of();
            });
  }

  static Failure kept(TableInfo table) {
    return Failure.mismatch(
        "some rows of "
            + table.name()
            + " that the source lacks could not be deleted; look for a trigger that keeps them,"
            + " which destination.triggers: Skip turns off, or for rows whose key is NULL, then"
            + " retry");
  }

  private long count(Session session, String condition) throws SQLException {
    return session.patiently(
        () ->
            session.number(
                "SELECT count(*) FROM "
                    + database.syntax().ownRows(plan.table())
                    + " WHERE "
                    + condition));
  }
}
