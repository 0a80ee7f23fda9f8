package io.penstock.engine.spi;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;
import java.util.BitSet;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes rows that are not final yet. */
public interface RowWriter {
  /** What became of some rows. */
  sealed interface Result {}

  /** They are stored, but for those that the mode skips and those that are known to be dirty. */
  record Written(BitSet skipped, SortedMap<Integer, Refusal> rejected, long unchanged)
      implements Result {
    public static Written all() {
      return new Written(new BitSet(), new TreeMap<>(), 0);
    }

    public Written withUnchanged(long rows) {
      return new Written(skipped, rejected, unchanged + rows);
    }
  }

  /** None is stored, because of the data of one or more. */
  record Refused(Refusal refusal) implements Result {}

  /** Writes the rows from one index up to another. */
  Result write(Batch batch, int from, int to);
}
