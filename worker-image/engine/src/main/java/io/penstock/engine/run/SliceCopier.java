package io.penstock.engine.run;

import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Knots;
import io.penstock.engine.connector.Reject;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.connector.SliceWriter;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Conversions;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves the rows of one table's slices, one after another, for one thread. */
final class SliceCopier {
  private final Crew crew;
  private final Transfer transfer;
  private final Intake intake;
  private final MemoryBudget.Allowance allowance;
  private final Batch textRows;
  private final Batch rawRows;
  private final BatchLoader loader;
  private Counts counts = Counts.ZERO;

  /** The intake outlives a table, since it holds the thread's own limit. */
  SliceCopier(Crew crew, Intake intake, Transfer transfer) {
    this.crew = crew;
    this.transfer = transfer;
    this.intake = intake;
    this.allowance = crew.memory().new Allowance();
    Bytes input = allowance.newBuffer();
    this.textRows = new Batch(transfer.columns().size(), input);
    this.rawRows = new Batch(1, input);
    this.loader =
        new BatchLoader(
            new RowMapper(transfer.columns(), crew.settings().rules(), allowance.newBuffer()),
            transfer.refersToItself());
  }

  boolean serves(Transfer other) {
    return transfer.equals(other);
  }

  /**
   * Copies with every check. It gives up, and returns nothing, once the rejects are more than
   * allowed.
   */
  Optional<Counts> copyChecked(SliceWriter writer, RejectSpool rejects, long dirtyAllowed) {
    RowWriter watched =
        (rows, from, to, exceptions) -> {
          crew.halt().check();
          return crew.watchdog()
              .watch(() -> Optional.ofNullable(writer.write(rows, from, to, exceptions)))
              .orElse(null);
        };
    Consumer<Reject> reject =
        row -> {
          rejects.add(row);
          counts = counts.plus(Counts.ofDirty(1));
          if (rejects.count() > dirtyAllowed) {
            throw new GivenUp();
          }
        };
    try (Orphans orphans = new Orphans(crew.memory().batchBytes())) {
      copy(
          writer.slice(),
          () -> transfer.feed().read(writer.slice(), transfer.sourceColumns()),
          textRows,
          reader -> load(reader.badRecords(), reader::origin, watched, orphans, reject));
      adopt(orphans, watched, writer, reject);
      return Optional.of(counts);
    } catch (GivenUp e) {
      return Optional.empty();
    } finally {
      empty(textRows);
    }
  }

  /**
   * Copies rows that neither end needs to have looked at. It returns nothing if the destination
   * refuses any.
   */
  Optional<Counts> copyRaw(SliceWriter writer) {
    try {
      copy(
          writer.slice(),
          () -> transfer.feed().readRaw(writer.slice(), transfer.sourceColumns()),
          rawRows,
          reader -> {
            if (rawRows.rows() > 0 && !crew.watchdog().watch(() -> writer.writeRaw(rawRows))) {
              throw new GivenUp();
            }
            counts = counts.plus(new Counts(rawRows.rows(), 0, 0, 0, Conversions.NONE));
          });
      return Optional.of(counts);
    } catch (GivenUp e) {
      return Optional.empty();
    } finally {
      empty(rawRows);
    }
  }

  private void copy(Slice slice, Supplier<RowReader> open, Batch batch, Consumer<RowReader> load) {
    counts = Counts.ZERO;
    crew.tally().update(slice.number(), counts);
    try (RowReader reader = crew.watchdog().watch(open)) {
      for (boolean more = true; more; empty(batch)) {
        more =
            intake.fill(
                reader,
                batch,
                bytes -> {
                  counts = counts.plus(Counts.ofBytes(bytes));
                  crew.tally().update(slice.number(), counts);
                });
        load.accept(reader);
        crew.tally().update(slice.number(), counts);
      }
    }
  }

  private void load(
      Map<Integer, Refusal> badRecords,
      IntFunction<@Nullable String> origin,
      RowWriter writer,
      Orphans orphans,
      Consumer<Reject> reject) {
    Counts loaded =
        loader.load(
            textRows,
            badRecords,
            writer,
            (row, refusal) -> {
              Reject dirty = new Reject(refusal.at(origin.apply(row)), textRows.values(row));
              if (refusal.cause() == Cause.ForeignKey && transfer.refersToItself()) {
                orphans.add(dirty);
              } else {
                reject.accept(dirty);
              }
            });
    // Dirty rows are counted as they are rejected for good.
    counts = counts.plus(loaded).plus(Counts.ofDirty(-loaded.dirty()));
  }

  /** Tries rows that came before their parents again, until no more parents arrive. */
  private void adopt(
      Orphans first, RowWriter writer, SliceWriter transaction, Consumer<Reject> reject) {
    Orphans waiting = first;
    try {
      for (long before = Long.MAX_VALUE; waiting.count() > 0 && waiting.count() < before; ) {
        before = waiting.count();
        Orphans left = new Orphans(crew.memory().batchBytes());
        try (Orphans tried = waiting) {
          waiting = left;
          tried.forEachChunk(
              rows -> {
                rows.forEach(row -> row.values().forEach(textRows::add));
                load(Map.of(), row -> rows.get(row).refusal().origin(), writer, left, reject);
                empty(textRows);
              });
        }
      }
      Optional<Knots> knots = waiting.count() > 1 ? transaction.knots() : Optional.empty();
      if (knots.isPresent()) {
        Counts untangled =
            new Untangler(waiting, transfer.columnNames(), this::loadOnce)
                .load(writer, knots.get(), reject);
        counts = counts.plus(untangled);
      } else {
        waiting.forEachChunk(rows -> rows.forEach(reject));
      }
    } finally {
      waiting.close();
    }
  }

  private Counts loadOnce(
      List<List<@Nullable String>> rows, RowWriter writer, RowMapper.Rejections rejections) {
    try {
      rows.forEach(row -> row.forEach(textRows::add));
      crew.halt().check();
      return loader.load(textRows, Map.of(), writer, rejections);
    } finally {
      empty(textRows);
    }
  }

  private void empty(Batch batch) {
    batch.clear();
    allowance.release();
  }

  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
