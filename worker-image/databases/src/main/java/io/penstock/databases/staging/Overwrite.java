package io.penstock.databases.staging;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.ReadBack;
import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.TriggerPolicy;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.Run;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Mode Overwrite: slices fill staging tables, whose rows replace those of all the run's tables in
 * one transaction.
 */
public record Overwrite(SqlDatabase database, Output.Tables target, TargetTables tables) {
  static final Run.Step SWAP = new Run.Step("post-swap", "swapping the rows", true);

  /** Equal rows are worth looking for if there is one among so many. */
  private static final int ROWS_SAMPLED = 1000;

  /** The servers themselves gather statistics anew once one row in so many has changed. */
  private static final int ROWS_A_CHANGE = 10;

  /** One table, and the rows that wait for it. */
  private record Swap(
      String name, TableInfo table, TableName staging, List<String> columns, long rows) {}

  /** Fails if a table that is not among some refers to their rows. */
  public void check(List<String> names) {
    Set<TableName> own = namesOf(names);
    Failure.forEach(
        names,
        name -> name,
        name ->
            database.with(
                "reading the catalog",
                session -> {
                  TableName table = tables.target(name).name();
                  for (Catalog.Reference reference :
                      database.catalog().referencesTo(session, table)) {
                    boolean inTheWay =
                        !own.contains(reference.child())
                            && switch (reference.onDelete()) {
                              case CHANGES_CHILDREN -> true;
                              case REFUSED ->
                                  target.overwriteWhere() == null
                                      && database.hasRows(
                                          session,
                                          "SELECT 1 FROM "
                                              + database.syntax().quote(reference.child()));
                              case CHECKED_AT_END -> false;
                            };
                    if (inTheWay) {
                      throw Failure.mismatch(
                          String.format(
                              "Overwrite would delete rows of %s that a foreign key of %s depends"
                                  + " on; copy both tables in one job, or use mode Upsert",
                              table, reference.child()));
                    }
                  }
                  return true;
                }));
  }

  /** A foreign key within the run is checked only by the swap. */
  public void stage(StagingTables staging, RunPlan plan) {
    Set<TableName> own = namesOf(plan.names());
    staging.removeAbandoned();
    for (int table = 0; table < plan.tables().size(); table++) {
      TableInfo model = tables.target(plan.tables().get(table).name());
      staging.recreate(
          StagingTables.Kind.NEW,
          table,
          model,
          model.foreignKeys().stream()
              .map(TableInfo.ForeignKey::parent)
              .filter(parent -> !own.contains(parent))
              .collect(toSet()));
    }
  }

  /**
   * The rest of the run's work shares the transaction, so that a failure leaves the old rows. It
   * returns the tables in which too little has changed to matter to their statistics.
   */
  public Set<String> swap(StagingTables staging, Runnable rest) {
    Set<String> barelyChanged = new HashSet<>();
    Run run = staging.run();
    List<RunPlan.Table> planned = run.plan().tables();
    List<Committed> counts = run.tables();
    Set<String> done = run.record().steps();
    // Format 1 swapped each table by itself.
    Supplier<List<Swap>> swaps =
        () ->
            IntStream.range(0, planned.size())
                .filter(table -> !done.contains("post" + table))
                .mapToObj(
                    table ->
                        new Swap(
                            planned.get(table).name(),
                            tables.target(planned.get(table).name()),
                            staging.name(StagingTables.Kind.NEW, table),
                            planned.get(table).columns(),
                            counts.get(table).counts().written()))
                .toList();
    boolean dropsWithin = database.dialect().schema().rollsBackChanges();
    List<TableName> staged =
        IntStream.range(0, planned.size())
            .mapToObj(table -> staging.name(StagingTables.Kind.NEW, table))
            .toList();
    database.run(
        SWAP.name(),
        session -> {
          try (WriteTransaction transaction = new WriteTransaction(database, new AtomicBoolean())) {
            // Two swaps at once would each miss the other's new rows, and keep both.
            for (String name : new TreeSet<>(run.plan().names())) {
              transaction.lock(tables.ledger().lock("overwrite " + name), target.sql().timeout());
            }
            session.begin();
            if (!database.hasLocks()) {
              JobState rows = tables.ledger().sharedState("overwritten tables");
              new TreeSet<>(run.plan().names())
                  .forEach(
                      name ->
                          rows.remember(
                              run.id(),
                              new Checkpoint(Checkpoint.id("", name, "", ""), name, "", run.id())));
            }
            run.once(SWAP, () -> barelyChanged.addAll(swap(transaction, swaps.get())));
            if (target.overwriteWhere() == null && !done.contains(SWAP.id())) {
              run.noteOverwritten();
            }
            if (dropsWithin) {
              staged.forEach(staging::drop);
            }
            rest.run();
            session.commit();
          }
          if (!dropsWithin) {
            staged.forEach(staging::dropIfAllowed);
          }
        });
    return barelyChanged;
  }

  /** Deleting, unlike truncating, lets readers see the old rows until the transaction commits. */
  private Set<String> swap(WriteTransaction transaction, List<Swap> swaps) throws SQLException {
    Session session = transaction.session();
    Set<TableName> own = namesOf(swaps.stream().map(Swap::name).toList());
    Set<TableName> linked = new HashSet<>();
    for (Swap swap : swaps) {
      transaction.skip(tables.triggers(swap.name));
      swap.table.foreignKeys().stream()
          .filter(key -> own.contains(key.parent()))
          .forEach(key -> linked.addAll(List.of(key.parent(), swap.table.name())));
    }
    List<Swap> together =
        swaps.stream().filter(swap -> linked.contains(swap.table.name())).toList();
    if (!together.isEmpty()) {
      replaceRows(session, together);
    }
    Set<String> barelyChanged = new HashSet<>();
    for (Swap swap : swaps.stream().filter(each -> !together.contains(each)).toList()) {
      OptionalLong changed = replaceChangedRows(session, swap);
      if (changed.isEmpty()) {
        replaceRows(session, List.of(swap));
      } else if (changed.getAsLong() < swap.rows / ROWS_A_CHANGE) {
        barelyChanged.add(swap.name);
      }
    }
    transaction.restoreTriggers();
    for (Swap swap : swaps) {
      if (target.overwriteWhere() != null) {
        checkAllAreSelected(session, swap);
      }
      if (tables.triggers(swap.name).checksValues()
          || (database.bulk().mayChangeValues() && !target.has(Output.Option.TRUST_TRIGGERS))) {
        List<ColumnPair> same =
            swap.columns.stream()
                .map(each -> swap.table.column(each).column())
                .map(each -> new ColumnPair(each, each))
                .toList();
        new ReadBack(session, database, tables.writePlan(swap.name, same))
            .checkAllOf(swap.staging, tables.scope());
      }
    }
    return barelyChanged;
  }

  private void replaceRows(Session session, List<Swap> swaps) throws SQLException {
    Set<TableName> own = namesOf(swaps.stream().map(Swap::name).toList());

    List<Long> moved =
        apply(
                session,
                new Changes(
                    swaps.stream()
                        .map(swap -> new Changes.Deletion(swap.table, tables.scope()))
                        .toList(),
                    swaps.stream()
                        .map(
                            swap ->
                                new Changes.Addition(
                                    swap.table,
                                    swap.staging,
                                    swap.columns,
                                    Changes.Kind.INSERT,
                                    List.of(),
                                    List.of(),
                                    swap.table.foreignKeys().stream()
                                        .filter(key -> own.contains(key.parent()))
                                        .toList()))
                        .toList()))
            .written();
    for (int index = 0; index < swaps.size(); index++) {
      Swap swap = swaps.get(index);
      checkTook(session, swap, moved.get(index));
    }
  }

  /**
   * Leaves the rows alone that would come back as they are. It returns how many others went or
   * came. It does nothing where a trigger or a default would show that, or where no row seems to
   * stay.
   */
  private OptionalLong replaceChangedRows(Session session, Swap swap) throws SQLException {
    TriggerPolicy triggers = tables.triggers(swap.name);
    List<String> key = swap.table.primaryKey().map(TableInfo.Index::columns).orElse(List.of());
    if (!database.hasJoins()
        || key.isEmpty()
        || !swap.columns.containsAll(key)
        || !swap.columns.containsAll(swap.table.storedColumns())
        || swap.table.hasHeirs()
        || triggers.checksValues()
        || !triggers.hooks().all().isEmpty()) {
      return OptionalLong.empty();
    }
    JoinSyntax syntax = database.joins().syntax();
    String table = syntax.quote(swap.table.name());
    String staging = syntax.quote(swap.staging);
    String same =
        syntax.equal(table, key, "penstock_new", key)
            + " AND "
            + syntax.identical(
                table,
                "penstock_new",
                swap.columns.stream().map(name -> swap.table.column(name).column()).toList());
    tables.checkTypes(session, swap.table.name(), swap.staging, swap.columns);
    if (!database.hasRows(
        session,
        "SELECT 1 FROM (%s) penstock_new, %s WHERE %s"
            .formatted(
                syntax.limit(
                    "SELECT " + syntax.quoteAll(swap.columns) + " FROM " + staging, ROWS_SAMPLED),
                table,
                same))) {
      return OptionalLong.empty();
    }
    Changes changes =
        new Changes(
            List.of(
                new Changes.Deletion(
                    swap.table,
                    "%s AND NOT EXISTS (SELECT 1 FROM %s penstock_new WHERE %s)"
                        .formatted(tables.scope(), staging, same))),
            List.of(
                new Changes.Addition(
                    swap.table,
                    swap.staging,
                    swap.columns,
                    Changes.Kind.KEEP,
                    key,
                    List.of(),
                    List.of())));
    Changes.Applied applied =
        database.joins().merges().merging(session, () -> apply(session, changes));
    checkTook(
        session, swap, session.patiently(() -> session.number("SELECT count(*) FROM " + staging)));
    return OptionalLong.of(applied.deleted().get(0) + applied.written().get(0));
  }

  private void checkTook(Session session, Swap swap, long rows) throws SQLException {
    if (!database.bulk().mayChangeValues()) {
      tables.checkTypes(session, swap.table.name(), swap.staging, swap.columns);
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

  private Changes.Applied apply(Session session, Changes changes) throws SQLException {
    try {
      return session.patiently(() -> database.bulk().apply(session, changes));
    } catch (SQLException e) {
      Errors.Complaint complaint = database.dialect().errors().complaint(e, List.of());
      Cause cause = complaint == null ? null : complaint.cause();
      if (target.overwriteWhere() != null && cause == Cause.DuplicateKey) {
        throw outside("a new row has the key of a row that lies");
      }
      if (cause == Cause.ForeignKey) {
        throw Failure.permanent(
            Reason.SqlFailed,
            database.failure(SWAP.name(), e).getMessage()
                + ". The swap would break a ForeignKey, so the old rows stay; copy each parent row"
                + " that a row refers to, then set a new runKey");
      }
      throw e;
    }
  }

  /** The next run would not replace a row that the condition does not select, but add it again. */
  private void checkAllAreSelected(Session session, Swap swap) throws SQLException {
    long selected =
        session.patiently(
            () ->
                session.number(
                    "SELECT count(*) FROM "
                        + database.syntax().ownRows(swap.table)
                        + " WHERE "
                        + tables.scope()));
    if (selected < swap.rows) {
      throw outside(
          (swap.rows - selected)
              + " of the "
              + swap.rows
              + " new rows of "
              + swap.table.name()
              + " lie");
    }
  }

  private static Failure outside(String finding) {
    return Failure.mismatch(
        finding
            + " outside destination.overwriteWhere, so the old rows stay; make it select all that"
            + " the source gives, and set a new runKey");
  }

  private Set<TableName> namesOf(List<String> names) {
    return names.stream().map(name -> tables.target(name).name()).collect(toSet());
  }
}
