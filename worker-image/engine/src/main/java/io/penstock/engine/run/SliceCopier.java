package io.penstock.engine.run;

import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.connector.SliceWriter;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.throttle.Throttle;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Conversions;
import io.penstock.engine.value.RowMapper;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Moves the rows of one slice after another, through the throttle, for one thread. */
final class SliceCopier {
  private final Crew crew;
  private final List<Column> sourceColumns;
  private final Throttle.Valve valve;
  private final MemoryBudget.Allowance allowance;
  private final Batch textRows;
  private final Batch rawRows;
  private final BatchLoader loader;
  private boolean sliceEnded;

  SliceCopier(Crew crew) {
    this.crew = crew;
    this.sourceColumns = crew.columns().stream().map(ColumnPair::source).toList();
    this.valve = crew.throttle().valve();
    this.allowance = crew.memory().new Allowance();
    Bytes input = allowance.newBuffer();
    this.textRows = new Batch(sourceColumns.size(), input);
    this.rawRows = new Batch(1, input);
    this.loader =
        new BatchLoader(
            new RowMapper(crew.columns(), crew.settings().rules(), allowance.newBuffer()),
            crew.selfReferencing());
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
    return copy(
        writer.slice(),
        () -> crew.source().read(writer.slice(), sourceColumns),
        textRows,
        () ->
            loader.load(
                textRows,
                watched,
                (row, refusal) -> {
                  rejects.add(refusal, textRows, row);
                  if (rejects.count() > dirtyAllowed) {
                    throw new GivenUp();
                  }
                }));
  }

  /**
   * Copies rows that neither end needs to have looked at. It returns nothing if the destination
   * refuses any.
   */
  Optional<Counts> copyRaw(SliceWriter writer) {
    return copy(
        writer.slice(),
        () -> crew.source().readRaw(writer.slice(), sourceColumns),
        rawRows,
        () -> {
          if (rawRows.rows() > 0 && !crew.watchdog().watch(() -> writer.writeRaw(rawRows))) {
            throw new GivenUp();
          }
          return new Counts(rawRows.rows(), 0, 0, 0, Conversions.NONE);
        });
  }

  private Optional<Counts> copy(
      Slice slice, Supplier<RowReader> open, Batch batch, Supplier<Counts> load) {
    Counts counts = Counts.ZERO;
    crew.tally().update(slice.number(), counts);
    sliceEnded = false;
    try (RowReader reader = crew.watchdog().watch(open)) {
      while (!sliceEnded) {
        // A slow batch is sent about once a second, so that progress shows.
        int tick = crew.watchdog().ticks();
        while (!sliceEnded
            && batch.size() < crew.memory().batchBytes()
            && crew.watchdog().ticks() == tick) {
          counts = counts.plus(Counts.ofBytes(readThrottled(reader, batch, tick)));
          crew.tally().update(slice.number(), counts);
        }
        counts = counts.plus(load.get());
        crew.tally().update(slice.number(), counts);
        empty(batch);
      }
      return Optional.of(counts);
    } catch (GivenUp e) {
      return Optional.empty();
    } finally {
      empty(batch);
    }
  }

  private void empty(Batch batch) {
    batch.clear();
    allowance.release();
  }

  private long readThrottled(RowReader reader, Batch batch, int tick) {
    int before = batch.rows();
    long bytes = crew.watchdog().watch(() -> readPortion(reader, batch, tick));
    int rows = batch.rows() - before;
    long wait = rows == 0 ? 0 : valve.book(System.nanoTime(), bytes, rows);
    crew.halt().pause(wait);
    crew.tally().passed(rows, bytes, wait);
    return bytes;
  }

  private long readPortion(RowReader reader, Batch batch, int tick) {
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

  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
