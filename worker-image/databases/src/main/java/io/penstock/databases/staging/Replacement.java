package io.penstock.databases.staging;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.ReadBack;
import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.TriggerPolicy;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Replaces tables' rows with their staged ones, in the open transaction. Deleting, unlike
 * truncating, lets readers see the old rows until it commits.
 */
record Replacement(
    SqlDatabase database, Output.Tables target, TargetTables tables, WriteTransaction transaction) {
  /** Equal rows are worth looking for if there is one among so many. */
  private static final int ROWS_SAMPLED = 1000;

  /** The servers themselves gather statistics anew once one row in so many has changed. */
  private static final int ROWS_A_CHANGE = 10;

  private static final String SAVEPOINT = "penstock_swap";
  private static final Set<Errors.Kind> REFUSALS =
      Set.of(Errors.Kind.DATA, Errors.Kind.PERMISSION, Errors.Kind.OTHER);

  /** One table, and the rows that wait for it. */
  record Swap(String name, TableInfo table, TableName staging, List<String> columns, long rows) {
    List<String> key() {
      return table.primaryKey().map(TableInfo.Index::columns).orElse(List.of());
    }

    List<TableInfo.ForeignKey> keysTo(Set<TableName> parents) {
      return table.foreignKeys().stream().filter(key -> parents.contains(key.parent())).toList();
    }
  }

  /** The old rows that go, and how the staged ones come in. */
  private record Step(Swap swap, String going, Changes.Kind kind) {
    boolean keepsRows() {
      return kind != Changes.Kind.INSERT;
    }
  }

  /** Returns the tables in which too little has changed to matter to their statistics. */
  Set<String> of(List<Swap> swaps) throws SQLException {
    Set<TableName> own = swaps.stream().map(swap -> swap.table.name()).collect(toSet());
    Set<TableName> linked = new HashSet<>();
    for (Swap swap : swaps) {
      transaction.skip(tables.triggers(swap.name));
      swap.keysTo(own).forEach(key -> linked.addAll(List.of(key.parent(), swap.table.name())));
    }
    Set<String> barelyChanged = new HashSet<>();
    if (!linked.isEmpty()) {
      barelyChanged.addAll(
          replace(swaps.stream().filter(swap -> linked.contains(swap.table.name())).toList()));
    }
    for (Swap swap : swaps) {
      if (!linked.contains(swap.table.name())) {
        barelyChanged.addAll(replace(List.of(swap)));
      }
    }
    transaction.restoreTriggers();
    for (Swap swap : swaps) {
      checkArrival(swap);
    }
    return barelyChanged;
  }

  /** Tables that are replaced in one step may refer to each other. */
  private Set<String> replace(List<Swap> swaps) throws SQLException {
    List<Step> steps = new ArrayList<>();
    for (Swap swap : swaps) {
      steps.add(leastStep(swap));
    }
    Optional<Changes.Applied> few =
        steps.stream().anyMatch(Step::keepsRows) ? unlessRefused(steps) : Optional.empty();
    if (few.isEmpty()) {
      replaceAllRows(swaps);
      return Set.of();
    }
    return IntStream.range(0, swaps.size())
        .filter(
            index ->
                few.get().deleted().get(index) + few.get().written().get(index)
                    < swaps.get(index).rows / ROWS_A_CHANGE)
        .mapToObj(index -> swaps.get(index).name)
        .collect(toSet());
  }

  private Step wholeStep(Swap swap) {
    return new Step(swap, tables.scope(), Changes.Kind.INSERT);
  }

  /**
   * Leaves the rows alone that would come back as they are, unless a trigger or a default would
   * show that, or no row seems to stay.
   */
  private Step leastStep(Swap swap) throws SQLException {
    TriggerPolicy triggers = tables.triggers(swap.name);
    if (!database.hasJoins()
        || swap.key().isEmpty()
        || !swap.columns.containsAll(swap.key())
        || !swap.columns.containsAll(swap.table.storedColumns())
        || swap.table.hasHeirs()
        || triggers.checksValues()
        || !triggers.hooks().all().isEmpty()
        || !hasEqualRows(swap)) {
      return wholeStep(swap);
    }
    if (database.joins().merges().canReinsert(session(), swap.table.name())) {
      return new Step(swap, withoutItsLike(swap, swap.columns), Changes.Kind.KEEP);
    }
    // An update could reach a row outside the condition.
    if (target.overwriteWhere() != null || !swap.columns.containsAll(swap.table.uniqueColumns())) {
      return wholeStep(swap);
    }
    // Its children would notice a deletion, but not an update that leaves its unique values.
    return new Step(
        swap,
        withoutItsLike(swap, swap.table.uniqueColumns()),
        swap.key().containsAll(swap.columns) ? Changes.Kind.KEEP : Changes.Kind.UPDATE);
  }

  private boolean hasEqualRows(Swap swap) throws SQLException {
    Syntax syntax = database.syntax();
    tables.checkTypes(session(), swap.table.name(), swap.staging, swap.columns);
    String sample =
        syntax.limit(
            "SELECT " + syntax.quoteAll(swap.columns) + " FROM " + syntax.quote(swap.staging),
            ROWS_SAMPLED);
    return database.hasRows(
        session(),
        "SELECT 1 FROM (%s) penstock_new, %s WHERE %s"
            .formatted(sample, syntax.quote(swap.table.name()), same(swap, swap.columns)));
  }

  /**
   * A condition for the old rows whose key no staged row has, with the very same values in some
   * columns.
   */
  private String withoutItsLike(Swap swap, List<String> columns) {
    return "%s AND NOT EXISTS (SELECT 1 FROM %s penstock_new WHERE %s)"
        .formatted(tables.scope(), database.syntax().quote(swap.staging), same(swap, columns));
  }

  private String same(Swap swap, List<String> columns) {
    JoinSyntax syntax = database.joins().syntax();
    String table = syntax.quote(swap.table.name());
    return syntax.equal(table, swap.key(), "penstock_new", swap.key())
        + " AND "
        + syntax.identical(
            table,
            "penstock_new",
            columns.stream().map(name -> swap.table.column(name).column()).toList());
  }

  /**
   * Steps that keep rows may meet a foreign key, a unique index or a missing privilege that would
   * not stop a replacement of all rows. They are then undone.
   */
  private Optional<Changes.Applied> unlessRefused(List<Step> steps) throws SQLException {
    session().savepoint(SAVEPOINT, false);
    try {
      Changes.Applied applied = database.joins().merges().merging(session(), () -> apply(steps));
      for (Step step : steps) {
        checkTook(step.swap, rowsInScope(step.swap));
      }
      return Optional.of(applied);
    } catch (SQLException e) {
      if (!REFUSALS.contains(database.dialect().errors().kindOf(e))) {
        throw e;
      }
    } catch (Failure e) {
      if (e.kind() != Failure.Kind.PERMANENT) {
        throw e;
      }
    }
    session().rollBackTo(SAVEPOINT);
    return Optional.empty();
  }

  private void replaceAllRows(List<Swap> swaps) throws SQLException {
    List<Long> written;
    try {
      written = apply(swaps.stream().map(this::wholeStep).toList()).written();
    } catch (SQLException e) {
      Errors.Complaint complaint = database.dialect().errors().complaint(e, List.of());
      Cause cause = complaint == null ? null : complaint.cause();
      if (target.overwriteWhere() != null && cause == Cause.DuplicateKey) {
        throw outside("a new row has the key of a row that lies");
      }
      if (cause == Cause.ForeignKey) {
        throw Failure.permanent(
            Reason.SqlFailed,
            database.failure(Overwrite.SWAP.name(), e).getMessage()
                + ". The swap would break a ForeignKey"
                + (requireNonNull(complaint).constraint() == null
                    ? ""
                    : ", " + complaint.constraint())
                + ", so the old rows stay. Copy each parent row that a row refers to, also a row of"
                + " a table outside the job, or add that table to the job; then set a new runKey");
      }
      throw e;
    }
    for (int index = 0; index < swaps.size(); index++) {
      checkTook(swaps.get(index), written.get(index));
    }
  }

  private Changes.Applied apply(List<Step> steps) throws SQLException {
    Set<TableName> own = steps.stream().map(step -> step.swap.table.name()).collect(toSet());
    Changes changes =
        new Changes(
            steps.stream().map(step -> new Changes.Deletion(step.swap.table, step.going)).toList(),
            steps.stream()
                .map(
                    step ->
                        new Changes.Addition(
                            step.swap.table,
                            step.swap.staging,
                            step.swap.columns,
                            step.kind,
                            step.keepsRows() ? step.swap.key() : List.of(),
                            List.of(),
                            step.swap.keysTo(own)))
                .toList());
    return session().patiently(() -> database.bulk().apply(session(), changes));
  }

  private void checkTook(Swap swap, long rows) throws SQLException {
    if (!database.bulk().mayChangeValues()) {
      tables.checkTypes(session(), swap.table.name(), swap.staging, swap.columns);
    }
    if (rows != swap.rows) {
      throw Failure.permanent(
          Reason.DestinationChanged,
          String.format(
              "%s took %s of the %s copied rows, so it keeps its old ones; look for a trigger that"
                  + " drops rows, or a parent row that was deleted meanwhile, and set a new runKey",
              swap.table.name(), rows, swap.rows));
    }
  }

  private void checkArrival(Swap swap) throws SQLException {
    // The next run would not replace a row that the condition does not select, but add it again.
    long missing = target.overwriteWhere() == null ? 0 : swap.rows - rowsInScope(swap);
    if (missing > 0) {
      throw outside(
          missing + " of the " + swap.rows + " new rows of " + swap.table.name() + " lie");
    }
    if (tables.triggers(swap.name).checksValues()
        || (database.bulk().mayChangeValues() && !target.has(Output.Option.TRUST_TRIGGERS))) {
      List<ColumnPair> same =
          swap.columns.stream()
              .map(each -> swap.table.column(each).column())
              .map(each -> new ColumnPair(each, each))
              .toList();
      new ReadBack(session(), database, tables.writePlan(swap.name, same))
          .checkAllOf(swap.staging, tables.scope());
    }
  }

  private long rowsInScope(Swap swap) throws SQLException {
    return session()
        .patiently(
            () ->
                session()
                    .number(
                        "SELECT count(*) FROM "
                            + database.syntax().ownRows(swap.table)
                            + " WHERE "
                            + tables.scope()));
  }

  private static Failure outside(String finding) {
    return Failure.mismatch(
        finding
            + " outside destination.overwriteWhere, so the old rows stay; make it select all that"
            + " the source gives, and set a new runKey");
  }

  private Session session() {
    return transaction.session();
  }
}
