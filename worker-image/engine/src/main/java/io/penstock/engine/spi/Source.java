package io.penstock.engine.spi;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.slice.Slice;
import java.util.List;
import java.util.Map;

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

  /**
   * Makes all later reads of some tables in one Datastore show this moment, on up to so many
   * connections. Only a source whose job asks for that is asked.
   */
  default Snapshot takeSnapshot(String datastore, List<SourceTable> tables, int connections) {
    throw new UnsupportedOperationException();
  }

  /**
   * Makes all later reads show another worker's snapshot, unless it is this one's own. Returns how
   * many threads can read it, which may be none.
   */
  default int joinSnapshot(String datastore, String token) {
    throw new UnsupportedOperationException();
  }

  /**
   * For a worker that waits for another to take the snapshot, on a server where all must take
   * theirs at once. It returns soon unless that worker is gathering the others.
   */
  default void attendSnapshot(String datastore) {}

  default void releaseSnapshot() {}

  /** Only the source of a real-time job is asked. */
  default ChangeSource changes() {
    throw new UnsupportedOperationException();
  }

  /**
   * A snapshot that has been taken.
   *
   * @param state equal in two snapshots only if they show the same rows; empty if the server cannot
   *     tell
   * @param note why it has fewer connections than were wanted, if it has
   * @param position its place in the log, for a real-time job; otherwise empty
   */
  record Snapshot(String token, String state, String note, String position) {}

  /** The note says what was left out, if anything was. */
  record Discovery(List<SourceTable> tables, String note) {}
}
