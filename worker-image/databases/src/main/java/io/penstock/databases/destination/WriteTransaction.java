package io.penstock.databases.destination;

import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.spi.TableWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What the writers in one transaction share: the savepoint that a refused write goes back to, and
 * the triggers that are off.
 */
public final class WriteTransaction implements AutoCloseable {
  private static final String SAVEPOINT = "penstock";

  private final Session session;
  private final AtomicBoolean hasMetRefusal;
  private final boolean usesSavepoints;
  private final Set<Hooks.Switch> off = new LinkedHashSet<>();
  private final Set<UUID> locks = new HashSet<>();
  private boolean savepointExists;
  private boolean savepointIsCurrent;

  /**
   * Where savepoints are costly there is none until the table has met a refusal, and that first one
   * starts the slice again.
   */
  public WriteTransaction(SqlDatabase database, AtomicBoolean hasMetRefusal) throws SQLException {

    this.hasMetRefusal = hasMetRefusal;
    this.usesSavepoints = hasMetRefusal.get() || !database.bulk().savepointsAreCostly();
    this.session = database.borrow();
  }

  public Session session() {
    return session;
  }

  /** Whether a refusal starts the slice again, so that nobody asks for its cause. */
  public boolean startsAgainIfRefused() {
    return !usesSavepoints;
  }

  /** To be called before each write. */
  public void setSavepoint() throws SQLException {
    if (usesSavepoints && !savepointIsCurrent) {
      session.savepoint(SAVEPOINT, savepointExists);
      savepointExists = true;
    }
    savepointIsCurrent = false;
  }

  public void goBack() throws SQLException {
    if (!usesSavepoints) {
      throw startAgain();
    }
    session.rollBackTo(SAVEPOINT);
    savepointIsCurrent = true;
  }

  /** Keeps what has been done so far from the next {@link #goBack}. */
  public void keep() {
    savepointIsCurrent = false;
  }

  public TableWriter.StartAgain startAgain() {
    hasMetRefusal.set(true);
    return new TableWriter.StartAgain();
  }

  /**
   * It waits for the table's other writers, and holds them up until the transaction ends. No other
   * session ever sees the triggers off.
   */
  public void skip(TriggerPolicy policy) throws SQLException {
    for (Hooks.Switch each : policy.switches()) {
      if (off.add(each)) {
        session.patiently(() -> session.execute(each.off()));
        savepointIsCurrent = false;
      }
    }
  }

  /** To be called when going back to a savepoint may have switched them on. */
  public void skipAgain() throws SQLException {
    for (Hooks.Switch each : off) {
      session.patiently(() -> session.execute(each.off()));
    }
  }

  /** To be called before the commit. */
  public void restoreTriggers() throws SQLException {
    for (Hooks.Switch each : off) {
      session.execute(each.on());
    }
    off.clear();
  }

  /** Takes a named lock, until this is closed. */
  public void lock(UUID name, Duration patience) throws SQLException {
    if (!locks.contains(name)) {
      session.lock(name, patience);
      locks.add(name);
    }
  }

  /** What has not been committed by now is rolled back. */
  @Override
  public void close() {
    if (!locks.isEmpty()) {
      session.rollBack();
      locks.forEach(session::unlock);
    }
    session.close();
  }
}
