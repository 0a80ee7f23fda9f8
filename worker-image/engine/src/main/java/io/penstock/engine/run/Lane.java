package io.penstock.engine.run;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.connector.SliceWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One thread: it claims slices and copies each in one transaction, until all are done. */
final class Lane {
  private static final long CLAIM_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Crew crew;
  private final List<Column> targetColumns;
  private final SliceCopier copier;

  Lane(Crew crew) {
    this.crew = crew;
    this.targetColumns = crew.columns().stream().map(ColumnPair::target).toList();
    this.copier = new SliceCopier(crew);
  }

  void run() {
    CompletableFuture<?> over = crew.halt().or(crew.copied());
    while (!crew.copied().isDone()) {
      if (!crew.halt().persist(crew.tally()::slicesDone, this::copyNextSlice)) {
        crew.halt().pauseUntil(over, CLAIM_PAUSE_NANOS);
      }
    }
  }

  /** Returns false if no slice was free. */
  private boolean copyNextSlice() {
    Ledger.Claim claim = crew.ledger().claim(targetColumns);
    SliceWriter writer = claim.writer();
    if (writer == null) {
      heed(claim.record());
      return false;
    }
    int slice = writer.slice().number();
    long limit = crew.settings().dirtyLimit();
    boolean raw = crew.raw().get();
    try (RejectSpool rejects = new RejectSpool(targetColumns.size())) {
      Optional<Counts> counts;
      Optional<RunRecord> committed = Optional.empty();
      try (writer) {
        heed(claim.record());
        counts =
            raw
                ? copier.copyRaw(writer)
                : copier.copyChecked(writer, rejects, limit - claim.record().counts().dirty());
        committed =
            counts.flatMap(all -> crew.watchdog().watch(() -> writer.commit(all, rejects, limit)));
      } finally {
        crew.tally().close(slice, committed.orElse(null));
      }
      if (raw && counts.isEmpty()) {
        // Only text can tell which row it was, and save it.
        crew.raw().set(false);
      } else {
        heed(
            committed.orElseGet(
                () ->
                    crew.ledger()
                        .fail(Reason.DirtyLimitExceeded, limitMessage(rejects), slice, rejects)));
      }
      return true;
    }
  }

  private void heed(RunRecord record) {
    crew.tally().observe(record);
    RunRecord.Verdict verdict = record.failure();
    if (verdict != null) {
      throw Failure.permanent(verdict.reason(), verdict.message());
    }
    if (record.copied()) {
      crew.copied().complete(true);
    }
  }

  private String limitMessage(RejectSpool rejects) {
    return "dirty rows exceed the limit of "
        + crew.settings().dirtyLimit()
        + rejects.last().map(refusal -> " (the last: " + refusal.summary() + ")").orElse("")
        + ". They are saved in penstock_rejects, and `penstock rejects` prints them; mend them or"
        + " raise channel.errorLimit, then retry";
  }
}
