package io.penstock.engine.snapshot;

import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * One attempt's snapshot. One worker takes and holds it, and the others join it through the ledger.
 */
public record Moment(
    WorkerContext context,
    Source source,
    Destination destination,
    Ledger ledger,
    WorkerRuntime runtime) {
  /** A run of format 1 goes on as it began, since its slices have no digests. */
  public boolean isNeeded(RunRecord run) {
    return context.job().readsOneSnapshot()
        && run.isPlanned()
        && ledger.plan().format() > 1
        && !run.hasBegunFinishing();
  }

  /**
   * Takes it, and has the ledger recover with what no longer shows it. The caller holds the run's
   * lock.
   */
  public void take(PlannedTables tables) {
    RunRecord run = ledger.record();
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    RunPlan plan = tables.plan();
    Source.Snapshot taken =
        source.takeSnapshot(
            IntStream.range(0, plan.tables().size())
                .mapToObj(table -> tables.get(table).from())
                .toList(),
            Math.min(context.threads().own(), plan.slices()));
    String tag = context.attempt().tag();
    if (!run.steps().contains(RunRecord.RECOVERING)) {
      ledger.noteSnapshot(new RunRecord.Snapshot(tag, taken.token(), time, taken.note()));
      return;
    }
    Ledger.Stale stale =
        new Catchup(context, destination, ledger, tables, runtime)
            .find(source.joinSnapshot(taken.token()));
    String note =
        String.format(
            Locale.ROOT,
            "it resumed a run%s, and brought %d of its %d finished slices up to date%s",
            run.snapshot() == null ? "" : " of " + run.snapshot().time(),
            stale.slices().size(),
            ledger.slices().stream().filter(Slice::isDone).count(),
            taken.note().isEmpty() ? "" : "; " + taken.note());
    ledger.recover(source, stale, new RunRecord.Snapshot(tag, taken.token(), time, note));
  }
}
