package io.penstock.engine.spi;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one slice. Closing it before its end abandons the read. */
public interface RowReader extends AutoCloseable {
  long END = -1;

  /** The reader of no rows. */
  RowReader EMPTY = batch -> END;

  /** Appends one row and returns the sum of the lengths of its values, or returns {@link #END}. */
  long appendRow(Batch batch);

  /** Appends rows until the batch has some size, and returns whether more may follow. */
  default boolean fill(Batch batch, int bytes) {
    while (batch.size() < bytes) {
      if (appendRow(batch) == END) {
        return false;
      }
    }
    return true;
  }

  /**
   * The rows of the batch in hand that stand for records which could not be read, by their index.
   */
  default Map<Integer, Refusal> badRecords() {
    return Map.of();
  }

  /** Where a row of the batch in hand came from, such as a file and line. */
  default @Nullable String origin(int row) {
    return null;
  }

  /** How many records it has passed over as no rows. */
  default long skipped() {
    return 0;
  }

  /** Whether closing it early would cost a connection that holds a snapshot. */
  default boolean holdsASnapshot() {
    return false;
  }

  @Override
  default void close() {}
}
