package io.penstock.engine.spi;

import java.util.List;

/** A source's snapshots. It holds at most one, of one Datastore. */
public interface SnapshotSource {
  /**
   * Makes all later reads of some tables in one Datastore show this moment, on up to so many
   * connections.
   */
  Snapshot take(String datastore, List<SourceTable> tables, int connections);

  /**
   * Makes all later reads show another worker's snapshot, unless it is this one's own. Returns how
   * many threads can read it, which may be none.
   */
  int join(String datastore, String token);

  /**
   * For a worker that waits for another to take the snapshot, on a server where all must take
   * theirs at once. It returns soon unless that worker is gathering the others.
   */
  void attend(String datastore);

  void release();

  /**
   * A snapshot that has been taken.
   *
   * @param state equal in two snapshots only if they show the same rows; empty if the server cannot
   *     tell
   * @param note why it has fewer connections than were wanted, if it has
   * @param position its place in the log, for a real-time job; otherwise empty
   */
  record Snapshot(String token, String state, String note, String position) {}
}
