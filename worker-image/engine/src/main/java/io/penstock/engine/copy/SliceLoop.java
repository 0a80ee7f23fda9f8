package io.penstock.engine.copy;

import io.penstock.engine.Failure;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.SliceWriter;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.spi.StartAgain;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One thread: it claims slices and copies each in one transaction, until all are done. */
final class SliceLoop {
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Crew crew;
  private final PlannedTables copies;
  private final ThrottledReader throttled;
  private @Nullable SliceCopier copier;

  SliceLoop(Crew crew) {
    this.crew = crew;
    this.copies = crew.copies();
    this.throttled = crew.runtime().throttled(crew.throttle());
  }

  void run() {
    CompletableFuture<?> over = crew.cancellation().or(crew.copied());
    long shortest = copies.plan().hasWaves() ? SHORTEST_PAUSE_NANOS : LONGEST_PAUSE_NANOS;
    long pause = shortest;
    while (!crew.copied().isDone()) {
      if (crew.cancellation().persist(crew.progress()::slicesDone, this::copyNextSlice)) {
        pause = shortest;
      } else {
        crew.cancellation().pauseUntil(over, pause);
        pause = Math.min(LONGEST_PAUSE_NANOS, 2 * pause);
      }
    }
  }

  /** Returns false if no slice was free. */
  private boolean copyNextSlice() {
    if (copies.plan().tables().size() > 1 && crew.progress().tablesAreDue()) {
      crew.progress().observe(crew.ledger().tables());
    }
    Ledger.Claim claim =
        crew.ledger().claim(table -> crew.watchdog().watch(() -> copies.get(table).columns()));
    SliceWriter writer = claim.writer();
    if (writer == null) {
      heed(claim.record());
      return false;
    }
    try {
      heed(copies.naming(writer.slice().table(), () -> copy(writer, claim.record())));
    } catch (StartAgain e) {
      crew.cancellation().check();
    }
    return true;
  }

  private RunRecord copy(SliceWriter writer, RunRecord before) {
    Slice slice = writer.slice();
    long limit = crew.context().job().channel().dirtyLimit();
    try (RejectSpool rejects = new RejectSpool()) {
      Optional<RunRecord> committed = Optional.empty();
      try (writer) {
        crew.progress().observe(before);
        if (before.failure() != null) {
          return before;
        }
        Optional<SourceTable.Raw> raw = copies.raw(slice.table());
        SliceCopier rows = copierOf(copies.get(slice.table()));
        Optional<Counts> counts;
        if (writer.isLoadedElsewhere()) {
          counts = Optional.of(Counts.ZERO);
        } else if (raw.isPresent()) {
          counts = rows.copyRaw(writer, raw.get());
        } else {
          counts = rows.copyChecked(writer, rejects, limit - before.counts().dirty());
        }
        if (raw.isPresent() && counts.isEmpty()) {
          // Only text can tell which row it was, and save it.
          copies.copyAsText(slice.table());
          return before;
        }
        committed =
            counts.flatMap(all -> crew.watchdog().watch(() -> writer.commit(all, rejects, limit)));
      } finally {
        crew.progress().close(slice.number(), committed.orElse(null));
      }
      return committed.orElseGet(() -> exceedLimit(slice, rejects));
    }
  }

  private RunRecord exceedLimit(Slice slice, RejectSpool rejects) {
    List<RunPlan.Table> tables = copies.plan().tables();
    String table = tables.get(slice.table()).name();
    String message =
        "dirty rows exceed the limit of "
            + crew.context().job().channel().dirtyLimit()
            + (tables.size() > 1 ? " in table " + table : "")
            + rejects.last().map(refusal -> " (the last: " + refusal.summary() + ")").orElse("")
            + ". They are saved, and `penstock rejects` prints them; mend them or raise"
            + " channel.errorLimit, then retry"
            + (rejects.last().map(Refusal::cause).equals(Optional.of(Cause.DuplicateKey))
                ? ". If the table is meant to have rows already, take mode Upsert, Ignore or"
                    + " Overwrite, and a new runKey"
                : "");
    RunRecord record = crew.ledger().fail(Reason.DirtyLimitExceeded, message, slice, rejects);
    if (tables.size() > 1 && rejects.count() > 0) {
      crew.progress().noteFailed(table);
    }
    return record;
  }

  private SliceCopier copierOf(TableCopy copy) {
    if (copier == null || !copier.serves(copy)) {
      copier = new SliceCopier(crew, throttled, copy);
    }
    return copier;
  }

  private void heed(RunRecord record) {
    crew.progress().observe(record);
    RunRecord.Verdict verdict = record.failure();
    if (verdict != null) {
      throw Failure.permanent(verdict.reason(), verdict.message());
    }
    if (record.copied()) {
      crew.copied().complete(true);
    }
  }
}
