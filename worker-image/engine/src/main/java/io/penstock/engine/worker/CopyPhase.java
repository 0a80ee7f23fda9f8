package io.penstock.engine.worker;

import io.penstock.engine.copy.Settlement;
import io.penstock.engine.copy.SliceCopier;
import io.penstock.engine.copy.SliceLoop;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.RetryPolicy;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.snapshot.Moment;
import io.penstock.engine.throttle.Throttle;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One worker's share of a run's slices. Its threads stop wherever the run needs another snapshot,
 * or has deferred rows to settle.
 */
final class CopyPhase {
  private static final Logger LOG = LoggerFactory.getLogger(CopyPhase.class);

  private final WorkerContext context;
  private final SharedSteps steps;
  private final Ledger ledger;
  private final Moment moment;
  private final WorkerRuntime runtime;
  private final PlannedTables tables;
  private final Settlement settlement;
  private final int atOnce;
  private final Throttle throttle;

  CopyPhase(WorkerContext context, SharedSteps steps, PlannedTables tables, Settlement settlement) {
    this.context = context;
    this.steps = steps;
    this.ledger = steps.ledger();
    this.moment = steps.moment();
    this.runtime = steps.runtime();
    this.tables = tables;
    this.settlement = settlement;
    this.atOnce = tables.plan().loadsInOrder() ? 1 : tables.plan().slices();
    this.throttle =
        new Throttle(
            context.job().channel().rates(), context.threads(), atOnce, InstantSource.system());
  }

  /** Returns once every slice is done, and the deferred rows are settled. */
  RunRecord run(RunRecord known) {
    RunRecord run = known;
    do {
      run = copyToTheNextStop(run);
    } while (!ledger.isCopied(run));
    return settleBefore(run, tables.plan().slices());
  }

  private RunRecord copyToTheNextStop(RunRecord known) {
    RetryPolicy retries = runtime.retries();
    List<Integer> stops = settlement.stops();
    int first = stops.isEmpty() ? 0 : retries.get(ledger::firstUndone);
    int endOfTurn = retries.get(() -> moment.endOfTurn(known));
    RunRecord run =
        steps.reach(
            stops.isEmpty() ? known : retries.get(ledger::record),
            seen -> !moment.isDue(seen),
            moment::take);
    RunRecord.Snapshot snapshot = moment.isNeeded(run) ? run.snapshot() : null;
    int readers =
        snapshot == null
            ? context.threads().own()
            : retries.get(() -> moment.join(snapshot, endOfTurn));
    if (readers == 0) {
      return sitOut(run);
    }
    if (ledger.isCopied(run)) {
      return run;
    }
    settleBefore(run, first);
    copy(
        Math.min(Math.min(readers, context.threads().own()), atOnce),
        stops.stream().filter(stop -> stop > first).reduce(endOfTurn, Math::min));
    return retries.get(ledger::record);
  }

  /** Waits for the next snapshot, or else for the run's end. */
  private RunRecord sitOut(RunRecord known) {
    LOG.info("this worker cannot join the snapshot, and leaves its slices to the others");
    RunRecord run = known;
    while (!run.isFinished() && Objects.equals(known.snapshot(), run.snapshot())) {
      runtime.cancellation().pause(SharedSteps.PAUSE_NANOS);
      run = runtime.retries().get(ledger::record);
    }
    return run;
  }

  private RunRecord settleBefore(RunRecord run, int slice) {
    return steps.reach(run, seen -> !settlement.isDue(seen, slice), () -> settlement.settle(slice));
  }

  private void copy(int threads, int end) {
    LOG.info(
        "copying {} slices, {} at a time here",
        Math.max(0, end - runtime.progress().slicesDone()),
        threads);
    CompletableFuture<Boolean> copied = new CompletableFuture<>();
    runtime.progress().sample();
    runtime.inParallel(
        threads,
        () -> {
          ThrottledReader reader = new ThrottledReader(throttle, runtime);
          IntFunction<SliceCopier> copiers =
              table ->
                  new SliceCopier(
                      context.job(),
                      tables.get(table),
                      tables.plan().tables().get(table),
                      reader,
                      runtime);
          new SliceLoop(ledger, tables, end, runtime, copiers, copied).run();
        },
        runtime.cancellation()::raise);
  }
}
