package io.penstock.engine.copy;

import io.penstock.engine.parents.Lineage;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.Cancellation;
import io.penstock.engine.runtime.MemoryBudget;
import io.penstock.engine.runtime.ProgressCounter;
import io.penstock.engine.runtime.Watchdog;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.throttle.Throttle;
import java.util.concurrent.CompletableFuture;

/**
 * The threads of one worker, and what they share while they copy.
 *
 * @param copied completes when every slice is done
 */
public record Crew(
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
  public void copy(int threads) {
    progress().sample();
    runtime.inParallel(threads, () -> new SliceLoop(this).run(), cancellation()::raise);
  }

  public Lineage lineage(int table) {
    return new Lineage(
        copies.get(table).columns(),
        copies.plan().tables().get(table).references(),
        table,
        context.job().rules());
  }

  public ProgressCounter progress() {
    return runtime.progress();
  }

  public Watchdog watchdog() {
    return runtime.watchdog();
  }

  public Cancellation cancellation() {
    return runtime.cancellation();
  }

  public MemoryBudget memory() {
    return runtime.memory();
  }
}
