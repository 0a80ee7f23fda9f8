package io.penstock.engine.run;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.connector.SliceWriter;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.throttle.Throttle;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.RowMapper;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One thread: it claims slices and copies each in one transaction, until all are done. */
final class Lane {
  private static final long CLAIM_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Ends a slice as soon as its rejects are too many. */
  private static final class LimitBroken extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final Crew crew;
  private final List<Column> sourceColumns;
  private final List<Column> targetColumns;
  private final Throttle.Valve valve;
  private final MemoryBudget.Allowance allowance;
  private final Batch batch;
  private final BatchLoader loader;
  private boolean sliceEnded;

  Lane(Crew crew) {
    this.crew = crew;
    this.sourceColumns = crew.columns().stream().map(ColumnPair::source).toList();
    this.targetColumns = crew.columns().stream().map(ColumnPair::target).toList();
    this.valve = crew.throttle().valve();
    this.allowance = crew.memory().new Allowance();
    this.batch = new Batch(sourceColumns.size(), allowance.newBuffer());
    this.loader =
        new BatchLoader(
            new RowMapper(crew.columns(), crew.settings().rules(), allowance.newBuffer()));
  }

  void run() {
    while (!crew.copied().isDone()) {
      if (!crew.halt().persist(crew.tally()::slicesDone, this::copyNextSlice)) {
        crew.halt().pauseUntil(crew.copied(), CLAIM_PAUSE_NANOS);
      }
    }
  }

  private boolean copyNextSlice() {
    Ledger.Claim claim = crew.ledger().claim(targetColumns);
    SliceWriter writer = claim.writer();
    if (writer == null) {
      heed(claim.record());
      return false;
    }
    int slice = writer.slice().number();
    long limit = crew.settings().dirtyLimit();
    try (RejectSpool rejects = new RejectSpool(sourceColumns.size())) {
      Optional<RunRecord> committed = Optional.empty();
      try (writer) {
        heed(claim.record());
        Counts counts = copy(writer, rejects, limit - claim.record().counts().dirty());
        committed = crew.watchdog().watch(() -> writer.commit(counts, rejects, limit));
      } catch (LimitBroken e) {
        committed = Optional.empty();
      } finally {
        crew.tally().close(slice, committed.orElse(null));
        batch.clear();
        allowance.release();
      }
      heed(
          committed.orElseGet(
              () ->
                  crew.ledger()
                      .fail(Reason.DirtyLimitExceeded, limitMessage(rejects), slice, rejects)));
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

  private Counts copy(SliceWriter writer, RejectSpool rejects, long dirtyAllowed) {
    RowMapper.Rejections onRejection =
        (row, refusal) -> {
          rejects.add(refusal, batch, row);
          if (rejects.count() > dirtyAllowed) {
            throw new LimitBroken();
          }
        };
    RowWriter watched =
        (rows, from, to, exceptions) -> {
          crew.halt().check();
          return crew.watchdog()
              .watch(() -> Optional.ofNullable(writer.write(rows, from, to, exceptions)))
              .orElse(null);
        };
    Counts counts = Counts.ZERO;
    int slice = writer.slice().number();
    crew.tally().update(slice, counts);
    sliceEnded = false;
    try (RowReader reader =
        crew.watchdog().watch(() -> crew.source().read(writer.slice(), sourceColumns))) {
      while (!sliceEnded) {
        // A slow batch is sent about once a second, so that progress shows.
        int tick = crew.watchdog().ticks();
        while (!sliceEnded
            && batch.size() < crew.memory().batchBytes()
            && crew.watchdog().ticks() == tick) {
          counts = counts.plus(Counts.ofBytes(readThrottled(reader, tick)));
          crew.tally().update(slice, counts);
        }
        counts = counts.plus(loader.load(batch, watched, onRejection));
        crew.tally().update(slice, counts);
        batch.clear();
        allowance.release();
      }
    }
    return counts;
  }

  private long readThrottled(RowReader reader, int tick) {
    int before = batch.rows();
    long bytes = crew.watchdog().watch(() -> readPortion(reader, tick));
    int rows = batch.rows() - before;
    long wait = rows == 0 ? 0 : valve.book(System.nanoTime(), bytes, rows);
    crew.halt().pause(wait);
    crew.tally().passed(rows, bytes, wait);
    return bytes;
  }

  private long readPortion(RowReader reader, int tick) {
    MemoryBudget memory = crew.memory();
    Watchdog clock = crew.watchdog();
    long mostBytes = valve.portionBytes();
    long rowsLeft = valve.portionRows();
    long bytes = 0;
    do {
      long rowBytes = reader.appendRow(batch);
      if (rowBytes == RowReader.END) {
        sliceEnded = true;
        break;
      }
      memory.checkRow(rowBytes);
      bytes += rowBytes;
    } while (--rowsLeft > 0
        && bytes < mostBytes
        && batch.size() < memory.batchBytes()
        && clock.ticks() == tick);
    return bytes;
  }

  private String limitMessage(RejectSpool rejects) {
    return "dirty rows exceed the limit of "
        + crew.settings().dirtyLimit()
        + rejects.last().map(refusal -> " (the last: " + refusal.summary() + ")").orElse("")
        + ". They are saved in penstock_rejects, and `penstock rejects` prints them; mend them or"
        + " raise channel.errorLimit, then retry";
  }
}
