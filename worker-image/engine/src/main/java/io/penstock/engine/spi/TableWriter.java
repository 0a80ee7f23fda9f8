package io.penstock.engine.spi;

import io.penstock.job.Counts;
import java.util.Optional;

/** One slice's rows. Closing it before the slice is committed leaves nothing of them. */
public interface TableWriter extends RowWriter, AutoCloseable {
  /**
   * As {@link SourceTable#binaryFormat}. A writer that refuses a binary row throws {@link
   * StartAgain}, and its successors name no format.
   */
  default Optional<String> binaryFormat() {
    return Optional.empty();
  }

  /**
   * To be called after the last write. It returns how the counts of those writes have changed,
   * since some rows are deferred or have turned out dirty.
   */
  default Counts settle(LateRejects rejects) {
    return Counts.ZERO;
  }

  /** Ends the writing, with the rows not yet visible. */
  void prepare();

  /** Makes them visible, unless the ledger's transaction does that. */
  default void commit() {}

  @Override
  void close();

  /**
   * Thrown by a {@link TableWriter} that needs its slice from the start. It is no failure, and must
   * not go on for ever.
   */
  final class StartAgain extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
