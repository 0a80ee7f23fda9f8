package io.penstock.engine.ledger;

import io.penstock.engine.Failure;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.job.Counts;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import io.penstock.job.Verify;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What follows a run's last slice. The caller holds the run's lock. */
public record Finish(WorkerContext context, Destination destination, Ledger ledger) {
  /** Among many tables, fewer dirty rows than this are no sign that a whole table cannot cross. */
  private static final int FEWEST_TO_FAIL_A_TABLE = 100;

  /**
   * Returns what a user should know about the success, if anything. Staged rows are verified before
   * they take the place of others.
   *
   * @param settling what is left to do to the rows, such as a Mirror's deleting
   */
  public Optional<String> run(Runnable settling, Runnable verification) {
    List<Committed> tables = ledger.tables();
    checkDirtyRows(tables.stream().map(Committed::counts).toList());
    ledger.checkRowsAreThere();
    if (!ledger.record().hasBegunFinishing()) {
      if (context.job().destination().mode().deletes()) {
        checkNotEmpty(tables);
      }
      settling.run();
      if (context.job().mirrors()) {
        checkDirtyRows(ledger.tables().stream().map(Committed::counts).toList());
      }
    }
    if (!destination.commit().staged()) {
      // The snapshot is not taken again once finishing has begun, so only postSql comes before the
      // verification.
      boolean verifiesFirst =
          context.job().verify() != Verify.None
              && context.job().readsSnapshots()
              && context.job().destination().sql().after().isEmpty();
      if (verifiesFirst && !ledger.record().hasBegunFinishing()) {
        verify(verification);
        ledger.update(draft -> draft.steps.add(RunRecord.VERIFIED));
      }
      destination.complete(ledger);
      if (!verifiesFirst || !ledger.record().steps().contains(RunRecord.VERIFIED)) {
        verify(verification);
      }
    } else if (!ledger.record().hasBegunFinishing()) {
      verify(verification);
    }
    Optional<String> note = destination.publish(ledger);
    succeed();
    return note;
  }

  private void checkDirtyRows(List<Counts> counts) {
    List<RunPlan.Table> tables = ledger.plan().tables();
    Counts all = counts.stream().reduce(Counts.ZERO, Counts::plus);
    Failure.forEach(
        IntStream.range(0, counts.size()).boxed().toList(),
        table -> tables.get(table).name(),
        table -> {
          Counts own = counts.get(table);
          // A quiet table's marks may span just one row, which an earlier run has tolerated.
          if (own.allDirty()
              && !tables.get(table).fromMarks()
              && (all.allDirty()
                  || own.dirty() >= FEWEST_TO_FAIL_A_TABLE
                  || ((destination.commit().staged() || context.job().mirrors())
                      && !tables.get(table).wasEmpty()))) {
            throw Failure.permanent(
                Reason.AllRowsDirty,
                "all "
                    + own.dirty()
                    + " rows were dirty and none was written; `penstock rejects` prints them. Mend"
                    + " the cause, then retry");
          }
          return true;
        });
    // Where pods see each other's counts late, together they may have passed the limit.
    long limit = context.job().channel().dirtyLimit();
    if (all.dirty() > limit) {
      throw Failure.permanent(
          Reason.DirtyLimitExceeded,
          all.dirty()
              + " dirty rows exceed the limit of "
              + limit
              + "; `penstock rejects` prints them. Raise channel.errorLimit, then retry");
    }
  }

  /** Among many tables some are always empty, which is no loss where their destinations are too. */
  private void checkNotEmpty(List<Committed> counts) {
    List<RunPlan.Table> tables = ledger.plan().tables();
    boolean many = context.job().copiesManyTables();
    Optional<String> emptied =
        IntStream.range(0, tables.size())
            .filter(
                table ->
                    counts.get(table).counts().written() == 0
                        && !(many && tables.get(table).wasEmpty()))
            .mapToObj(table -> many ? " for " + tables.get(table).name() : "")
            .findFirst();
    if ((emptied.isPresent() || tables.isEmpty())
        && !context.job().destination().has(Output.Option.ALLOW_EMPTY)) {
      throw Failure.permanent(
          Reason.SourceEmpty,
          "the source has no rows"
              + emptied.orElse("")
              + (context.job().mirrors()
                  ? ", so Mirror deleted nothing"
                  : ", so Overwrite left the destination as it was")
              + "; set destination.allowEmpty to empty it");
    }
  }

  private void verify(Runnable verification) {
    try {
      verification.run();
    } catch (Failure e) {
      if (e.reason() != Reason.VerificationFailed) {
        throw e;
      }
      String key =
          ledger
              .update(draft -> draft.failure = new RunRecord.Verdict(e.reason(), e.getMessage(), 0))
              .key();
      boolean staged = destination.commit().staged();
      throw Failure.permanent(
              e.reason(),
              e.getMessage()
                  + (staged
                      ? ". The old rows are still in place. "
                      : ". `penstock verify` lists the keys. ")
                  + "A retry"
                  + (key.isEmpty() ? "" : " with runKey " + key)
                  + " compares again. A new runKey, or a command with none, copies again"
                  + (staged ? "" : ", which under Insert adds the rows to a table a second time"))
          .inTables(e.tables());
    }
  }

  /** Records the success together with the plan's marks. The slices go, and their counts stay. */
  private void succeed() {
    LedgerStore store = destination.ledger();
    RunPlan plan = ledger.plan();
    List<Committed> tables = ledger.tables();
    Committed all = ledger.record().committed();
    boolean hasPostSql = !context.job().destination().sql().after().isEmpty();
    boolean rowsRemain =
        all.counts().written() > 0 && (!hasPostSql || destination.missingRows(ledger).isEmpty());
    List<Checkpoint> marks = new ArrayList<>();
    for (RunPlan.Table table : plan.tables()) {
      marks.addAll(table.marks());
      if (!table.marks().isEmpty()) {
        marks.add(LastLoad.of(table, destination.table(table.name()), hasPostSql));
      }
    }
    store.atomically(
        () -> {
          marks.forEach(mark -> store.state().remember(ledger.id(), mark));
          ledger.update(
              draft -> {
                draft.result = new RunRecord.Result(context.attempt().owner(), rowsRemain);
                draft.committed = all;
                draft.times = draft.times.endedNow(Reason.Completed);
                // A pod's run always has a key, if only an empty one.
                if (context.job().runKey() == null && !draft.key.isEmpty()) {
                  draft.steps.add(RunRecord.UNSHOWN);
                }
                IntStream.range(0, tables.size())
                    .forEach(table -> draft.carried.put(table, tables.get(table)));
              });
          store.putPlan(ledger.id(), plan, List.of(), () -> {});
        });
    if (tables.size() > 1) {
      new OtherRuns(context, store).summarizeOldRuns();
    }
  }
}
