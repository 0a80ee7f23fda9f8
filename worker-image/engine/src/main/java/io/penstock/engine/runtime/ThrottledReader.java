package io.penstock.engine.runtime;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.throttle.Throttle;
import io.penstock.job.Counts;

/** Takes rows from a source through the throttle, for one thread. */
public final class ThrottledReader {
  private final Throttle.Valve valve;
  private final WorkerRuntime runtime;
  private boolean ended;
  private long bytesRead;

  public ThrottledReader(Throttle throttle, WorkerRuntime runtime) {
    this.valve = throttle.valve();
    this.runtime = runtime;
  }

  /** The bytes of the last batch. */
  public Counts bytes() {
    return Counts.ofBytes(bytesRead);
  }

  /**
   * Fills a batch, or about once a second less of it, so that progress shows. Returns whether more
   * rows may follow.
   */
  public boolean read(RowReader reader, Batch batch) {
    Watchdog watchdog = runtime.watchdog();
    MemoryBudget memory = runtime.memory();
    ended = false;
    bytesRead = 0;
    int tick = watchdog.ticks();
    while (!ended && batch.size() < memory.batchBytes() && watchdog.ticks() == tick) {
      int before = batch.rows();
      long bytes = watchdog.watch(() -> readPortion(reader, batch, tick));
      int rows = batch.rows() - before;
      long wait = rows == 0 ? 0 : valve.book(System.nanoTime(), bytes, rows);
      runtime.cancellation().pause(wait);
      runtime.progress().passed(rows, bytes, wait);
      bytesRead += bytes;
    }
    return !ended;
  }

  private long readPortion(RowReader reader, Batch batch, int tick) {
    Watchdog watchdog = runtime.watchdog();
    MemoryBudget memory = runtime.memory();
    long mostBytes = valve.portionBytes();
    long rowsLeft = valve.portionRows();
    long bytes = 0;
    do {
      long rowBytes = reader.appendRow(batch);
      if (rowBytes == RowReader.END) {
        ended = true;
        break;
      }
      memory.checkRow(rowBytes);
      bytes += rowBytes;
    } while (--rowsLeft > 0
        && bytes < mostBytes
        && batch.size() < memory.batchBytes()
        && watchdog.ticks() == tick);
    return bytes;
  }

  /** Reads on to the end after a write that will be tried again, where that keeps a snapshot. */
  public void finishAfter(RuntimeException trouble, RowReader reader, Batch batch) {
    boolean again =
        trouble instanceof TableWriter.StartAgain
            || (trouble instanceof Failure failure && failure.kind() == Failure.Kind.INTERRUPTED);
    while (again && !ended && reader.holdsASnapshot()) {
      batch.clear();
      read(reader, batch);
    }
  }
}
