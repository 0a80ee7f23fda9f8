package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.spi.Ledger;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The end of an Overwrite: all its tables take their new rows in one transaction. */
record Swap(
    SqlDatabase database,
    Output.Tables target,
    TargetTables tables,
    RunHandle run,
    RunTables runTables,
    Steps steps) {
  static final String STEP = "post-swap";

  /** Format 1 swapped each table by itself. */
  static String stepOfOneTable(int table) {
    return "post" + table;
  }

  /**
   * Verifies the new rows, swaps them in, and does the rest of the run's work in the same
   * transaction, so that a failure leaves the old rows.
   */
  void run(Session session, RunRow row, Consumer<Ledger.Rows> verify, Steps.Work rest)
      throws SQLException {
    if (row.stepsDone().contains(STEP)) {
      dropShadows(session);
      rest.run();
      return;
    }
    List<TableCounts> counts = runTables.counts(session, row);
    checkNotEmpty(counts);
    IntPredicate waits = table -> !row.stepsDone().contains(stepOfOneTable(table));
    verify.accept(
        (table, columns) ->
            waits.test(table)
                ? new WrittenRows(database, runTables.ofShadow(table, columns), null)
                : new WrittenRows(
                    database,
                    tables.writePlan(planned(table).name(), columns),
                    target.overwriteWhere()));

    // Two swaps at once would each miss the other's new rows, and keep both.
    List<String> locks =
        run.plan().tables().stream().map(table -> "overwrite " + table.name()).sorted().toList();
    boolean dropsWithin = database.dialect().schema().rollsBackChanges();
    run.tables()
        .locked(
            session,
            locks,
            target.sql().timeout(),
            () ->
                session.transaction(
                    () -> {
                      steps.once(
                          session,
                          STEP,
                          () -> {
                            for (int table :
                                IntStream.range(0, counts.size()).filter(waits).toArray()) {
                              runTables
                                  .overwrite(planned(table))
                                  .swap(
                                      session,
                                      runTables.shadow(table),
                                      planned(table).columns(),
                                      counts.get(table).written());
                            }
                          });
                      if (dropsWithin) {
                        dropShadows(session);
                      }
                      rest.run();
                      return true;
                    }));
    if (!dropsWithin) {
      dropShadows(session);
    }
  }

  private void checkNotEmpty(List<TableCounts> counts) {
    boolean allowed = target.has(Output.Option.ALLOW_EMPTY);
    for (int table = 0; table < counts.size(); table++) {
      // Among many tables some are always empty, which is no loss where their destinations are too.
      if (counts.get(table).written() == 0
          && !(target.takesManyTables() && planned(table).wasEmpty())) {
        if (counts.get(table).allDirty()) {
          throw Failure.permanent(
              Reason.AllRowsDirty,
              "all rows for "
                  + planned(table).name()
                  + " were dirty, so Overwrite left the destination as it was; `penstock rejects`"
                  + " prints them. Mend the cause, then retry");
        }
        if (!allowed) {
          throw emptySource(planned(table).name());
        }
      }
    }
    if (counts.isEmpty() && !allowed) {
      throw emptySource("the table");
    }
  }

  private void dropShadows(Session session) throws SQLException {
    for (int table = 0; table < run.plan().tables().size(); table++) {
      runTables.overwrite(planned(table)).dropShadow(session, runTables.shadow(table));
    }
  }

  private RunPlan.Table planned(int table) {
    return run.plan().tables().get(table);
  }

  private static Failure emptySource(String table) {
    return Failure.permanent(
        Reason.SourceEmpty,
        "the source has no rows for "
            + table
            + ", so Overwrite left the destination as it was; set destination.allowEmpty to empty"
            + " it");
  }
}
