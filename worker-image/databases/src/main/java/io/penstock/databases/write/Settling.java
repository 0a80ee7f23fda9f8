package io.penstock.databases.write;

import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.job.Counts;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Moves the deferred rows of some tables into them in one step, without those that the server would
 * refuse.
 */
record Settling(
    SqlDatabase database,
    TargetTables tables,
    WriteTransaction transaction,
    List<DeferredRows> all) {
  static final String DOING = "moving deferred rows into their tables";
  private static final String SAVEPOINT = "penstock_settling";

  /** Returns how each table's counts have changed, or nothing if too many rows are dirty. */
  Optional<List<Counts>> run() throws SQLException {
    return transaction.session().patiently(this::settle);
  }

  private Optional<List<Counts>> settle() throws SQLException {
    for (DeferredRows rows : all) {
      transaction.skip(rows.plan().triggers());
      rows.applyMode();
    }
    Optional<Changes.Applied> applied = isTooDirty() ? Optional.empty() : tryToApply();
    if (applied.isEmpty() && sift()) {
      applied = Optional.of(database.bulk().apply(transaction.session(), changes()));
    }
    if (applied.isEmpty()) {
      return Optional.empty();
    }
    List<Counts> counts = new ArrayList<>();
    for (DeferredRows rows : all) {
      counts.add(rows.counts().plus(check(rows, applied.get().written().get(counts.size()))));
    }
    return Optional.of(counts);
  }

  /** Most loads have no dirty row, so the server's own checks come first. */
  private Optional<Changes.Applied> tryToApply() throws SQLException {
    Session session = transaction.session();
    session.execute(database.syntax().savepoint(SAVEPOINT, false));
    try {
      return Optional.of(database.bulk().apply(session, changes()));
    } catch (SQLException e) {
      if (database.dialect().errors().complaint(e, List.of()) == null) {
        throw e;
      }
      session.execute(database.syntax().rollBackTo(SAVEPOINT));
      return Optional.empty();
    }
  }

  /** Returns false if it has found too many. */
  private boolean sift() throws SQLException {
    for (DeferredRows rows : all) {
      rows.rejectDuplicates();
    }
    for (boolean found = true; found && !isTooDirty(); ) {
      found = false;
      for (DeferredRows rows : all) {
        found |=
            rows.rejectOrphans(
                parent ->
                    all.stream()
                        .filter(each -> each.plan().table().name().equals(parent))
                        .findFirst());
      }
    }
    return !isTooDirty();
  }

  private Changes changes() {
    return new Changes(List.of(), all.stream().map(DeferredRows::addition).toList());
  }

  private boolean isTooDirty() {
    return all.stream().anyMatch(DeferredRows::hasTooManyRejects);
  }

  /** Returns the count of the unchanged rows. */
  private Counts check(DeferredRows rows, long written) throws SQLException {
    Session session = transaction.session();
    WritePlan plan = rows.plan();
    Syntax syntax = database.syntax();
    String table = syntax.quote(plan.table().name());
    String staging = syntax.quote(rows.staging());
    database.catalog().checkTypes(session, plan.table().name(), plan.columns());
    tables.checkTypes(session, plan.table().name(), rows.staging(), plan.names());
    long unwritten = rows.count() - written;
    if (unwritten > 0
        && (!plan.changesRows()
            || database.hasRows(
                session,
                "SELECT 1 FROM "
                    + staging
                    + " WHERE "
                    + syntax.noneNull(staging, plan.names(plan.conflictKey()))
                    + " AND NOT "
                    + syntax.hasMatch(
                        staging, plan.names(plan.conflictKey()), plan.table().name())))) {
      throw Failure.mismatch(
          "a trigger of "
              + plan.table().name()
              + " dropped rows that refer to others, so none of those were stored; set"
              + " destination.triggers to Skip, or leave those rows out with source.where");
    }
    if (plan.triggers().checksValues()) {
      new ReadBack(session, database, plan)
          .checkAllOf(
              rows.staging(),
              plan.uniqueKeys()
                  .filter(
                      key ->
                          key.stream()
                              .noneMatch(position -> plan.columns().get(position).nullable()))
                  .findFirst()
                  .map(key -> syntax.hasMatch(table, plan.names(key), rows.staging()))
                  .orElse("1 = 1"));
    }
    return Counts.ofEffects(unwritten, 0, 0);
  }
}
