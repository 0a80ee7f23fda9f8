package io.penstock.databases.jdbc;

import io.penstock.databases.session.Session;
import io.penstock.databases.session.Snapshots;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * A snapshot that is one session's transaction. Its statements fail one by one, so there is nothing
 * to undo between them.
 */
public abstract class OneSessionSnapshots implements Snapshots {
  /** Starts the transaction. */
  protected abstract void begin(Session session, Scope scope) throws SQLException;

  @Override
  public boolean joinsLater() {
    return false;
  }

  @Override
  public Taken take(List<Session> sessions, Scope scope, Duration silence) throws SQLException {
    begin(sessions.get(0), scope);
    return new Taken(
        UUID.randomUUID().toString(),
        1,
        "",
        sessions.size() == 1
            ? ""
            : "one connection reads the source, since no other can share its snapshot;"
                + " source.consistency: PerSlice uses them all",
        "");
  }

  @Override
  public boolean join(Session session, String token, Duration silence) {
    return false;
  }

  @Override
  public boolean isInTheWay(Session session, Scope scope, String mark) {
    return false;
  }
}
