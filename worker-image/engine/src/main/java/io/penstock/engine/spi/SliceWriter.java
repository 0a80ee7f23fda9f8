package io.penstock.engine.spi;

import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Counts;
import java.util.List;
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
  default boolean writeRaw(Batch rows) {
    return false;
  }

  /**
   * A way to add rows to one of the plan's tables, if some of its columns are a unique key, which
   * keeps a row from arriving twice.
   */
  default Optional<ParentWriter> parentWriter(
      int table, List<ColumnPair> columns, List<Integer> key) {
    return Optional.empty();
  }

  /**
   * Commits the rows, their rejects and the slice's mark together, or nothing if that would break
   * the dirty limit.
   */
  Optional<RunRecord> commit(Counts counts, Rejects rejects, long dirtyLimit);

  @Override
  void close();

  /** It changes no row that is there. */
  interface ParentWriter extends RowWriter {
    /** Counts so many of the slice's written rows for this table. */
    void credit(long rows);
  }
}
