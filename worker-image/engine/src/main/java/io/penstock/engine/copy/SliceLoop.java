package io.penstock.engine.copy;

import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.runtime.ProgressCounter;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.TableWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One thread: it claims slices and copies each, until all before some end are done here or
 * elsewhere.
 */
public final class SliceLoop {
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Ledger ledger;
  private final PlannedTables tables;

  private final int end;
  private final WorkerRuntime runtime;
  private final ProgressCounter progress;
  private final IntFunction<SliceCopier> copiers;
  private final CompletableFuture<Boolean> copied;
  private Map.@Nullable Entry<Integer, SliceCopier> latest;

  /**
   * Makes one of a worker's loops.
   *
   * @param copiers makes that of one of the plan's tables
   * @param copied shared by the worker's threads, and completed when every slice before the end is
   *     done
   */
  public SliceLoop(
      Ledger ledger,
      PlannedTables tables,
      int end,
      WorkerRuntime runtime,
      IntFunction<SliceCopier> copiers,
      CompletableFuture<Boolean> copied) {
    this.ledger = ledger;
    this.tables = tables;

    this.end = end;
    this.runtime = runtime;
    this.progress = runtime.progress();
    this.copiers = copiers;
    this.copied = copied;
  }

  public void run() {
    CompletableFuture<?> over = runtime.cancellation().or(copied);
    long shortest =
        ledger.plan().hasWaves() || end < ledger.plan().slices()
            ? SHORTEST_PAUSE_NANOS
            : LONGEST_PAUSE_NANOS;
    long pause = shortest;
    while (!copied.isDone()) {
      if (runtime.retries().get(this::copyNextSlice)) {
        pause = shortest;
      } else {
        runtime.cancellation().pauseUntil(over, pause);
        pause = Math.min(LONGEST_PAUSE_NANOS, 2 * pause);
      }
    }
  }

  /** Returns false if no slice was free. */
  private boolean copyNextSlice() {
    if (ledger.plan().tables().size() > 1 && progress.tablesAreDue()) {
      progress.observe(ledger.tables());
    }
    try (LedgerStore.Claim claim = ledger.claim(end).orElse(null)) {
      RunRecord before = ledger.record();
      heed(before);
      if (claim == null && end < ledger.plan().slices() && ledger.firstUndone() >= end) {
        copied.complete(true);
      }
      if (claim == null || copied.isDone()) {
        return false;
      }
      heed(tables.naming(claim.slice().table(), () -> copy(claim, before)));
    } catch (TableWriter.StartAgain e) {
      runtime.cancellation().check();
    }
    return true;
  }

  /**
   * Only a held slice proves that no peer has finished the run and moved its tables, so they are
   * not looked at before.
   */
  private RunRecord copy(LedgerStore.Claim claim, RunRecord before) {
    Slice slice = claim.slice();
    TableCopy table = runtime.watch(() -> tables.get(slice.table()));
    try (RejectSpool rejects =
        new RejectSpool(table.columnNames(), ledger.roomForRejects(before))) {
      Optional<RunRecord> committed = Optional.empty();
      try (claim;
          TableWriter writer = table.to().open(ledger, slice, table.columns())) {
        progress.open(slice.number(), slice.table());
        Slice.Result result =
            ledger.isLoadedElsewhere(slice)
                ? Slice.Result.NONE
                : copierOf(slice.table()).copy(slice, writer, rejects);
        committed =
            rejects.room() < 0
                ? committed
                : runtime.watch(() -> ledger.commit(claim, writer, result, rejects));
      } finally {
        progress.close(slice.number(), committed.orElse(null));
      }
      return committed.orElseGet(() -> exceedLimit(slice, rejects));
    }
  }

  private RunRecord exceedLimit(Slice slice, RejectSpool rejects) {
    if (rejects.count() > 0) {
      progress.noteFailed(slice.table());
    }
    return ledger.exceedLimit(slice.table(), slice.number(), rejects);
  }

  private SliceCopier copierOf(int table) {
    if (latest == null || latest.getKey() != table) {
      latest = Map.entry(table, copiers.apply(table));
    }
    return latest.getValue();
  }

  private void heed(RunRecord run) {
    progress.heed(run);
    if (ledger.isCopied(run)) {
      copied.complete(true);
    }
  }
}
