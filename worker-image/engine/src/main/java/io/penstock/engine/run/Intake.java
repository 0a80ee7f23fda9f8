package io.penstock.engine.run;

import io.penstock.engine.connector.RowReader;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.throttle.Throttle;
import java.util.function.LongConsumer;

/** Takes rows from a source through the throttle, for one thread. */
final class Intake {
  private final Throttle.Valve valve;
  private final MemoryBudget memory;
  private final Watchdog watchdog;
  private final Halt halt;
  private final Tally tally;
  private boolean ended;

  Intake(Throttle throttle, MemoryBudget memory, Watchdog watchdog, Halt halt, Tally tally) {
    this.valve = throttle.valve();
    this.memory = memory;
    this.watchdog = watchdog;
    this.halt = halt;
    this.tally = tally;
  }

  /**
   * Fills a batch, or about once a second less of it, so that progress shows. Returns whether more
   * rows may follow.
   *
   * @param onBytes told of each portion's size
   */
  boolean fill(RowReader reader, Batch batch, LongConsumer onBytes) {
    ended = false;
    int tick = watchdog.ticks();
    while (!ended && batch.size() < memory.batchBytes() && watchdog.ticks() == tick) {
      int before = batch.rows();
      long bytes = watchdog.watch(() -> readPortion(reader, batch, tick));
      int rows = batch.rows() - before;
      long wait = rows == 0 ? 0 : valve.book(System.nanoTime(), bytes, rows);
      halt.pause(wait);
      tally.passed(rows, bytes, wait);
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
