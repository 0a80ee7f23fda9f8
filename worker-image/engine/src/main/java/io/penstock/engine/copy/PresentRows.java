package io.penstock.engine.copy;

import com.dynatrace.hash4j.hashing.HashValue128;
import io.penstock.engine.plan.DestinationRanges;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.ValueRules;
import java.util.Arrays;
import java.util.List;

/**
 * The fingerprints of the rows that a slice's range has in the destination already. They need no
 * write. One thread uses it.
 */
final class PresentRows {
  /** With fewer equal rows than one in so many, looking for them costs more than it saves. */
  private static final int FEWEST_EQUAL = 4;

  private static final int FEWEST_SLOTS = 1 << 12;

  private final TableCopy table;
  private final StoredRows stored;
  private final ValueRules rules;
  private final WorkerRuntime runtime;

  /** Open addressing. One half of a fingerprint chooses the slot, and the other is kept in it. */
  private final long[] slots;

  private long found;
  private long missed;

  /** A slice has about so many rows. Those that find no room are written as any others. */
  PresentRows(
      TableCopy table, StoredRows stored, long rows, ValueRules rules, WorkerRuntime runtime) {
    this.table = table;
    this.stored = stored;
    this.rules = rules;
    this.runtime = runtime;
    this.slots =
        new long
            [(int)
                Long.highestOneBit(
                    Math.max(
                        FEWEST_SLOTS,
                        Math.min(4 * rows, runtime.memory().bufferBytes() / Long.BYTES)))];
  }

  /** Reads those of a slice through an empty batch, and returns whether it has. */
  boolean load(Slice.Extent slice, Batch batch) {
    List<KeyRange> range =
        new DestinationRanges(table, stored, rules).of(List.of(slice)).orElse(null);
    if (range == null || FEWEST_EQUAL * found < found + missed) {
      return false;
    }
    Arrays.fill(slots, 0);
    stored.read(
        range.get(0),
        table.columns().stream().map(ColumnPair::target).toList(),
        batch.isBinary(),
        slots.length * 3L / 4,
        reader -> {
          for (boolean more = true; more; batch.clear()) {
            more = runtime.watch(() -> reader.fill(batch, runtime.memory().batchBytes()));
            for (int row = 0; row < batch.rows(); row++) {
              HashValue128 print = batch.fingerprint(row);
              slots[slotOf(print)] = print.getMostSignificantBits();
            }
          }
        });
    return true;
  }

  /** Copies the rows that are not there into another batch, and returns how many are there. */
  int sift(Batch rows, Batch others) {
    int before = others.rows();
    for (int row = 0; row < rows.rows(); row++) {
      if (slots[slotOf(rows.fingerprint(row))] == 0) {
        others.copyRow(rows, row);
      }
    }
    int absent = others.rows() - before;
    found += rows.rows() - absent;
    missed += absent;
    return rows.rows() - absent;
  }

  /** Its own, or else the empty one where it belongs. */
  private int slotOf(HashValue128 print) {
    int slot = (int) print.getLeastSignificantBits() & (slots.length - 1);
    while (slots[slot] != 0 && slots[slot] != print.getMostSignificantBits()) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
