package io.penstock.engine.spi;

import io.penstock.engine.slice.Slice;
import java.util.List;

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
   * A run's slices for a later attempt. One that is not done may now read something else, such as a
   * mended file.
   */
  default List<Slice> renew(List<Slice> slices) {
    return slices;
  }

  /** The note says what was left out, if anything was. */
  record Discovery(List<SourceTable> tables, String note) {}
}
