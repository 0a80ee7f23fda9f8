package io.penstock.databases.destination;

import io.penstock.databases.jdbc.Session;
import java.sql.SQLException;

/** What a refused write goes back to. All writers of one transaction share it. */
final class Savepoint {
  private final Session session;
  private boolean exists;
  private boolean isCurrent;

  Savepoint(Session session) {
    this.session = session;
  }

  /** To be called before each write. */
  void set() throws SQLException {
    if (!isCurrent) {
      session.execute((exists ? "RELEASE SAVEPOINT penstock; " : "") + "SAVEPOINT penstock");
      exists = true;
    }
    isCurrent = false;
  }

  /** To be called after other statements, whose locks a later refusal must not release. */
  void keepWhatCameSince() {
    isCurrent = false;
  }

  void goBack() throws SQLException {
    session.execute("ROLLBACK TO SAVEPOINT penstock");
    isCurrent = true;
  }
}
