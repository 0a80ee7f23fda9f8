package io.penstock.engine.spi;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes rows inside an open transaction. */
public interface RowWriter {
  /** What happened to rows that a write left out on purpose. */
  interface Exceptions {
    void skipped(int row);

    void rejected(int row, Refusal refusal);
  }

  /**
   * Writes rows from one index up to another, reporting those that it leaves out. If the
   * destination refuses their data, it writes and reports nothing, and returns the first refusal.
   */
  @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions);

  /**
   * Adds rows in one step, so that they may refer to each other, but for those with a key that is
   * there. Returns the places of the added ones, or nothing if the destination refuses any.
   */
  default Optional<BitSet> writeTogether(Iterable<Batch> batches) {
    return Optional.empty();
  }
}
