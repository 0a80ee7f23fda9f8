package io.penstock.engine.runtime;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.throttle.Throttle;
import java.util.function.LongConsumer;

/** Takes rows from a source through the throttle, for one thread. */
public final class ThrottledReader {
  private final Throttle.Valve valve;
  private final MemoryBudget memory;
  private final Watchdog watchdog;
  private final Cancellation cancellation;
  private final ProgressCounter progress;
  private boolean ended;

  public ThrottledReader(
      Throttle throttle,
      MemoryBudget memory,
      Watchdog watchdog,
      Cancellation cancellation,
      ProgressCounter progress) {
    this.valve = throttle.valve();
    this.memory = memory;
    this.watchdog = watchdog;
    this.cancellation = cancellation;
    this.progress = progress;
  }

  /**
   * Fills a batch, or about once a second less of it, so that progress shows. Returns whether more
   * rows may follow.
   *
   * @param onBytes told of each portion's size
   */
  public boolean fill(RowReader reader, Batch batch, LongConsumer onBytes) {
    ended = false;
    int tick = watchdog.ticks();
    while (!ended && batch.size() < memory.batchBytes() && watchdog.ticks() == tick) {
      int before = batch.rows();
      long bytes = watchdog.watch(() -> readPortion(reader, batch, tick));
      int rows = batch.rows() - before;
      long wait = rows == 0 ? 0 : valve.book(System.nanoTime(), bytes, rows);
      cancellation.pause(wait);
      progress.passed(rows, bytes, wait);
      onBytes.accept(bytes);
    }
    return !ended;
  }

  private long readPortion(RowReader reader, Batch batch, int tick) {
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
}
