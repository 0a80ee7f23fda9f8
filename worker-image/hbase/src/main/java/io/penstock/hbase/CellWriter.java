package io.penstock.hbase;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;

/**
 * Turns rows into cells, and rejects those that HBase has no room for. What it has written stays,
 * whatever becomes of the slice.
 */
record CellWriter(Cluster cluster, TableName table, WriteRules rules, KeyLocks locks)
    implements TableWriter {
  /** The servers' default. One that is given a larger cell fails its neighbours too. */
  private static final int MOST_BYTES_A_CELL = 10 << 20;

  @Override
  public Written write(Batch batch, int from, int to) {
    SortedMap<Integer, Refusal> dirty = new TreeMap<>();
    Round round = new Round(cluster, table, rules, locks);
    long unchanged = 0;
    for (int row = from; row < to; row++) {
      byte[] key = rules.keyOf(batch, row);
      if (key.length == 0 || key.length > HConstants.MAX_ROW_LENGTH) {
        dirty.put(
            row,
            Refusal.inOwnWords(
                Field.ROW_KEY,
                key.length == 0 ? Cause.InvalidValue : Cause.TooLong,
                "a row key has from 1 to " + HConstants.MAX_ROW_LENGTH + " bytes"));
        continue;
      }
      List<Cell> cells = rules.cellsOf(batch, row, key);
      if (cells.isEmpty()) {
        dirty.put(
            row,
            Refusal.inOwnWords(
                null,
                Cause.NullNotAllowed,
                "all its cells are NULL, and HBase has no row without a cell"));
        continue;
      }
      if (cells.stream()
          .anyMatch(cell -> cell.getSerializedSize() + Integer.BYTES > MOST_BYTES_A_CELL)) {
        dirty.put(
            row,
            Refusal.inOwnWords(null, Cause.TooLong, "a cell holds at most 10 MiB, with its key"));
        continue;
      }
      unchanged += round.takes(key) ? 0 : round.store(dirty);
      round.add(row, key, cells);
    }
    return new Written(new BitSet(), dirty, unchanged + round.store(dirty));
  }

  @Override
  public void prepare() {}

  @Override
  public void close() {}
}
