package io.penstock.engine.spi;

import io.penstock.engine.slice.Slice;
import java.util.List;
import java.util.Set;

/** Where rows come from. */
public interface Source extends Endpoint {
  /** Opens a first connection, so that later calls need not wait for one. */
  void connect();

  /**
   * What there is to copy now.
   *
   * @param alreadyCopied asks instead for what the checkpoints say has been copied
   */
  Discovery discover(JobState state, boolean alreadyCopied);

  /** The source table that gave a {@link SourceTable#memo}, as it was planned. */
  SourceTable reopen(String memo);

  /**
   * Whether what a slice reads can be replaced, so that a later attempt should {@link #renew} them.
   */
  default boolean renewsSlices() {
    return false;
  }

  /**
   * Those of a plan's slices that are not done and that now read something else, as they should now
   * be.
   */
  default List<Slice> renew(List<Slice> slices, Set<Integer> done) {
    return List.of();
  }

  /** The note says what was left out, if anything was. */
  record Discovery(List<SourceTable> feeds, String note) {}
}
