package io.penstock.databases.session;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Puts several of a database's sessions into one snapshot. Each session then stays in a
 * transaction, with a savepoint that {@link #rewind} goes back to.
 */
public interface Snapshots {
  /**
   * What a run reads.
   *
   * @param tables their quoted names; none if a query hides some
   * @param probes for each table or query, a query that opens it and reads no row
   * @param inLog whether the snapshot's position in the log is needed
   */
  record Scope(List<String> tables, List<String> probes, boolean inLog) {}

  /**
   * A snapshot, in so many of the first sessions. The note says why others cannot join it, if they
   * cannot. The state and the position are those of a {@link
   * io.penstock.engine.spi.SnapshotSource.Snapshot}.
   */
  record Taken(String token, int sessions, String state, String note, String position) {}

  /** Whether a session can join at any time, for as long as the first one lasts. */
  boolean joinsLater();

  /** The server is to end a session whose client is silent for the given time. */
  Taken take(List<Session> sessions, Scope scope, Duration silence) throws SQLException;

  /** What in the server's settings may end the snapshot, with the remedy. */
  default Optional<String> adviceOnLoss(Session session) throws SQLException {
    return Optional.empty();
  }

  /** Whether a worker of the same attempt is waiting in {@link #take} for the others. */
  default boolean isGathering(Session session) throws SQLException {
    return false;
  }

  /**
   * Takes part in that, and returns the end of the token if the sessions are now in its snapshot.
   */
  default Optional<String> attend(List<Session> sessions, Duration silence) throws SQLException {
    return Optional.empty();
  }

  /** Returns false unless the session now has the very snapshot. */
  boolean join(Session session, String token, Duration silence) throws SQLException;

  /** It also gives up the locks that the session has taken since it joined. */
  String rewind();

  /**
   * Opens what a query reads, and says whether the snapshot still has its rows, as it does not
   * after a TRUNCATE.
   */
  default boolean covers(Session session, String probe) throws SQLException {
    return true;
  }

  /**
   * Whether another's statement waits for the sessions with a mark. It is never asked of the first
   * session.
   */
  boolean isInTheWay(Session session, Scope scope, String mark) throws SQLException;
}
