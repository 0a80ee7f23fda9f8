package io.penstock.engine.connector;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;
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
}
