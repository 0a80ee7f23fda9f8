package io.penstock.engine.connector;

import io.penstock.engine.plan.Slice;
import io.penstock.engine.rows.Batch;
import java.util.Optional;

/**
 * One slice's transaction. Closing it without a commit rolls everything back and frees the slice.
 */
public interface SliceWriter extends RowWriter, AutoCloseable {

  Slice slice();

  /**
   * Whether another run has loaded the slice's file meanwhile, so that it is to be committed with
   * no rows.
   */
  boolean isLoadedElsewhere();

  /**
   * Writes rows in the destination's raw format. If it refuses one, this returns false and the
   * transaction is lost.
   */
  boolean writeRaw(Batch rows);

  default Optional<Knots> knots() {
    return Optional.empty();
  }

  /**
   * Commits the rows, their rejects and the slice's mark together, or nothing if that would break
   * the dirty limit.
   */
  Optional<RunRecord> commit(Counts counts, Rejects rejects, long dirtyLimit);

  @Override
  void close();
}
