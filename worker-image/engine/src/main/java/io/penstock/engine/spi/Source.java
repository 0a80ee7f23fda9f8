package io.penstock.engine.spi;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.slice.Slice;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  /** What the schemas of a job of many tables have besides those. */
  default List<Omission> besideTables() {
    return List.of();
  }

  /** Which server each of its Datastores is, by name, as far as it can tell. */
  default Map<String, ServerIdentity> identities() {
    return Map.of();
  }

  /** The source table that gave a {@link SourceTable#memo}, as it was planned. */
  SourceTable reopen(String memo);

  /**
   * A run's slices for a later attempt. One that is not done may now read something else, such as a
   * mended file.
   */
  default List<Slice> renew(RunPlan plan, List<Slice> slices) {
    return slices;
  }

  /** Empty unless it can hold its rows still. */
  default Optional<SnapshotSource> snapshots() {
    return Optional.empty();
  }

  default void releaseSnapshot() {
    snapshots().ifPresent(SnapshotSource::release);
  }

  /** Only the source of a real-time job is asked. */
  default ChangeSource changes() {
    throw new UnsupportedOperationException();
  }

  /** The note says what was left out, if anything was. */
  record Discovery(List<SourceTable> tables, String note) {}
}
