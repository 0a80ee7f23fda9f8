package io.penstock.engine.connector;

import io.penstock.engine.rows.Batch;

/** The rows of one slice. Closing it before its end abandons the read. */
public interface RowReader extends AutoCloseable {
  long END = -1;

  /** Appends one row and returns the sum of the lengths of its values, or returns {@link #END}. */
  long appendRow(Batch batch);

  @Override
  void close();
}
