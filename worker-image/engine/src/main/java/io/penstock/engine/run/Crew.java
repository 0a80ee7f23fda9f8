package io.penstock.engine.run;

import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.WorkerContext;
import io.penstock.engine.throttle.Throttle;
import java.util.concurrent.CompletableFuture;

/**
 * The threads of one worker, and what they share while they copy.
 *
 * @param copied completes when every slice is done
 */
record Crew(
    WorkerContext context,
    Ledger ledger,
    PlannedTables copies,
    Throttle throttle,
    WorkerRuntime runtime,
    CompletableFuture<Boolean> copied) {
  /**
   * Copies on so many threads until every slice is done, here or elsewhere, or the worker is
   * cancelled.
   */
  void copy(int threads) {
    progress().sample();
    runtime.inParallel(threads, () -> new SliceLoop(this).run(), cancellation()::raise);
  }

  Lineage lineage(int table) {
    return new Lineage(
        copies.get(table).columns(),
        copies.plan().tables().get(table).references(),
        table,
        context.job().rules());
  }

  ProgressCounter progress() {
    return runtime.progress();
  }

  Watchdog watchdog() {
    return runtime.watchdog();
  }

  Cancellation cancellation() {
    return runtime.cancellation();
  }

  MemoryBudget memory() {
    return runtime.memory();
  }
}
