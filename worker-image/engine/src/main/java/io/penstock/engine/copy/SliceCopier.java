package io.penstock.engine.copy;

import io.penstock.engine.parents.LateParents;
import io.penstock.engine.parents.TableLoader;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.runtime.MemoryBudget;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.SliceWriter;
import io.penstock.engine.spi.SourceTable;
import io.penstock.job.Counts;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Moves the rows of one table's slices, one after another, for one thread. */
final class SliceCopier {
  private final Crew crew;
  private final TableCopy copy;
  private final ThrottledReader throttled;
  private final MemoryBudget.Allowance allowance;
  private final Batch textRows;
  private final Batch rawRows;
  private final BatchLoader checks;

  /** The reader outlives a table, since it holds the thread's own limit. */
  SliceCopier(Crew crew, ThrottledReader throttled, TableCopy copy) {
    this.crew = crew;
    this.copy = copy;
    this.throttled = throttled;
    this.allowance = crew.memory().new Allowance();
    Bytes input = allowance.newBuffer();
    this.textRows = new Batch(copy.columns().size(), input);
    this.rawRows = new Batch(1, input);
    this.checks =
        new BatchLoader(copy.columns(), crew.context().job().rules(), allowance::newBuffer);
  }

  boolean serves(TableCopy other) {
    return copy.equals(other);
  }

  /**
   * Copies with every check. It gives up, and returns nothing, once the rejects are more than
   * allowed.
   */
  Optional<Counts> copyChecked(SliceWriter writer, RejectSpool rejects, long dirtyAllowed) {
    Slice slice = writer.slice();
    Consumer<Reject> reject =
        row -> {
          rejects.add(row);
          if (rejects.count() > dirtyAllowed) {
            throw new GivenUp();
          }
        };
    try (TableLoader loader =
        new TableLoader(
            checks,
            crew.lineage(slice.table()),
            new WatchedWriter(writer, crew.runtime()),
            crew.memory(),
            reject)) {
      long bytes =
          copy(
              slice,
              () -> copy.feed().read(slice, copy.sourceColumns()),
              textRows,
              loader::counts,
              reader -> loader.load(textRows, reader.badRecords(), reader::origin));
      LateParents parents = new LateParents(crew, throttled, writer);
      loader.finish(parents.ofTheSlice());
      return Optional.of(loader.counts().plus(parents.counts()).plus(Counts.ofBytes(bytes)));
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
  Optional<Counts> copyRaw(SliceWriter writer, SourceTable.Raw raw) {
    AtomicLong rows = new AtomicLong();
    try {
      long bytes =
          copy(
              writer.slice(),
              () -> raw.read().apply(writer.slice()),
              rawRows,
              () -> Counts.ofRows(rows.get(), 0, 0),
              reader -> {
                if (rawRows.rows() > 0 && !crew.watchdog().watch(() -> writer.writeRaw(rawRows))) {
                  throw new GivenUp();
                }
                rows.addAndGet(rawRows.rows());
              });
      return Optional.of(Counts.ofRows(rows.get(), 0, 0).plus(Counts.ofBytes(bytes)));
    } catch (GivenUp e) {
      return Optional.empty();
    } finally {
      empty(rawRows);
    }
  }

  /** Returns the bytes that were read. */
  private long copy(
      Slice slice,
      Supplier<RowReader> open,
      Batch batch,
      Supplier<Counts> loaded,
      Consumer<RowReader> load) {
    AtomicLong bytes = new AtomicLong();
    LongConsumer report =
        more ->
            crew.progress()
                .update(slice.number(), loaded.get().plus(Counts.ofBytes(bytes.addAndGet(more))));
    report.accept(0);
    try (RowReader reader = crew.watchdog().watch(open)) {
      for (boolean more = true; more; empty(batch)) {
        more = throttled.fill(reader, batch, report);
        load.accept(reader);
        report.accept(0);
      }
    }
    return bytes.get();
  }

  private void empty(Batch batch) {
    batch.clear();
    allowance.release();
  }

  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
