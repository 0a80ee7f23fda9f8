package io.penstock.databases.write;

import io.penstock.databases.session.Session;
import io.penstock.engine.spi.StartAgain;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What a refused write goes back to. All writers of one transaction share it. Where savepoints are
 * costly there is none until a row has been refused, and that first refusal starts the slice again.
 */
final class Savepoint {
  private final Session session;
  private final boolean used;
  private final AtomicBoolean hasMetRefusal;
  private boolean exists;
  private boolean isCurrent;

  /** For a transaction that cannot start again. */
  Savepoint(Session session) {
    this(session, false, new AtomicBoolean());
  }

  Savepoint(Session session, boolean costly, AtomicBoolean hasMetRefusal) {
    this.session = session;
    this.used = !costly || hasMetRefusal.get();
    this.hasMetRefusal = hasMetRefusal;
  }

  /** To be called before each write. */
  void set() throws SQLException {
    if (used && !isCurrent) {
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
    if (!used) {
      hasMetRefusal.set(true);
      throw new StartAgain();
    }
    session.execute("ROLLBACK TO SAVEPOINT penstock");
    isCurrent = true;
  }
}
