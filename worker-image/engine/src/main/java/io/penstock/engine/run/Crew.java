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
    PlannedTransfers transfers,
    Throttle throttle,
    Controls controls,
    CompletableFuture<Boolean> copied) {
  /**
   * Copies on so many threads until every slice is done, here or elsewhere, or the worker halts.
   */
  void copy(int threads) {
    tally().sample();
    controls.inParallel(threads, () -> new Lane(this).run(), halt()::raise);
  }

  Lineage lineage(int table) {
    return new Lineage(
        transfers.get(table).columns(),
        transfers.plan().tables().get(table).references(),
        table,
        context.job().rules());
  }

  Tally tally() {
    return controls.tally();
  }

  Watchdog watchdog() {
    return controls.watchdog();
  }

  Halt halt() {
    return controls.halt();
  }

  MemoryBudget memory() {
    return controls.memory();
  }
}
