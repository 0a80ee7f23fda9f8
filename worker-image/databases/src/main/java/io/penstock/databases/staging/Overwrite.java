package io.penstock.databases.staging;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.Run;
import io.penstock.job.Output;
import java.util.HashSet;
import java.util.List;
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
    Supplier<List<Replacement.Swap>> swaps =
        () ->
            IntStream.range(0, planned.size())
                .filter(table -> !done.contains("post" + table))
                .mapToObj(
                    table ->
                        new Replacement.Swap(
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
            run.once(
                SWAP,
                () ->
                    barelyChanged.addAll(
                        new Replacement(database, target, tables, transaction).of(swaps.get())));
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

  private Set<TableName> namesOf(List<String> names) {
    return names.stream().map(name -> tables.target(name).name()).collect(toSet());
  }
}
