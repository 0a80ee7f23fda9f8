package io.penstock.databases.destination;

import io.penstock.databases.jdbc.Errors;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Digests;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Does things once a run. A step's transaction marks it started, does it, and marks it done. If all
 * commits together, a crash leaves no trace; if the step commits by itself, as DDL does on MySQL,
 * the first mark commits with it and shows that its outcome is unknown.
 */
final class Steps {
  private static final Pattern SAFE_TO_REPEAT =
      Pattern.compile(
          "(?is)\\s*(TRUNCATE|ANALYZE|VACUUM|OPTIMIZE|REINDEX|REFRESH\\s+MATERIALIZED)\\b[^;]*;?\\s*");

  private static final Pattern SETTING =
      Pattern.compile("(?is)\\s*(SET(?!\\s+STATEMENT\\b)|RESET|USE)\\s[^;]*;?\\s*");

  /** A step's work. */
  @FunctionalInterface
  interface Work {
    void run() throws SQLException;
  }

  private final Pool pool;
  private final RunHandle run;
  private final Duration timeout;

  Steps(Pool pool, RunHandle run, Duration timeout) {
    this.pool = pool;
    this.run = run;
    this.timeout = timeout;
  }

  void once(Session session, String step, Work work) throws SQLException {
    if (!run.read(session).stepsDone().contains(step)) {
      session.transaction(() -> marked(session, step, work));
    }
  }

  /**
   * A statement is known by its text, so that editing one that failed does not repeat the others.
   */
  void runUserSql(String stage, List<String> statements) {
    pool.run(
        stage,
        session -> {
          RunRow row = run.read(session);
          session.doNotLendAgain();
          for (int index = 0; index < statements.size(); index++) {
            String sql = statements.get(index);
            String step =
                stage
                    + "-"
                    + Digests.of(Collections.frequency(statements.subList(0, index), sql) + sql)
                        .substring(0, 16);
            String name = "destination." + stage + "[" + index + "]";
            try {
              runStatement(session, row, name, step, sql);
            } catch (SQLException e) {
              throw pool.failureOfStatement(name, sql, e);
            }
          }
          session.pinAgain();
        });
  }

  private void runStatement(Session session, RunRow row, String name, String step, String sql)
      throws SQLException {
    // The statements after a setting need it on every attempt.
    if (SETTING.matcher(sql).matches()) {
      session.execute(sql);
      return;
    }
    if (row.stepsDone().contains(step)) {
      return;
    }
    if (step.equals(row.stepStarted()) && !SAFE_TO_REPEAT.matcher(sql).matches()) {
      throw Failure.permanent(
          Reason.SqlOutcomeUnknown,
          name
              + " was interrupted and may or may not have taken effect. Look at the destination;"
              + " then remove the statement if it did, or change its text (a comment will do) to"
              + " run it again, and retry");
    }
    Work work = () -> session.within(timeout, () -> session.execute(sql));
    try {
      runAnyWay(session, step, work);
    } catch (SQLTimeoutException e) {
      throw Failure.permanent(
          Reason.SqlTimeout,
          name
              + " was stopped after "
              + timeout.toMinutes()
              + " minutes; raise sqlTimeoutMinutes, or look for a lock that it waits for");
    } catch (SQLException e) {
      // The server said no, so one statement did nothing. Of several, the first may have committed.
      if (pool.dialect().errors().kindOf(e) != Errors.Kind.CONNECTION_LOST
          && !sql.strip().replaceFirst(";$", "").contains(";")) {
        run.update(session, "step_started = NULL");
      }
      throw e;
    }
  }

  private void runAnyWay(Session session, String step, Work work) throws SQLException {
    try {
      session.transaction(() -> marked(session, step, work));
    } catch (SQLException e) {
      if (pool.dialect().errors().kindOf(e) != Errors.Kind.NEEDS_AUTOCOMMIT) {
        throw e;
      }
      marked(session, step, work);
    }
  }

  private boolean marked(Session session, String step, Work work) throws SQLException {
    run.update(session, "step_started = ?", step);
    work.run();
    run.update(
        session, "step_started = NULL, steps_done = TRIM(CONCAT(steps_done, ?))", " " + step);
    return true;
  }
}
