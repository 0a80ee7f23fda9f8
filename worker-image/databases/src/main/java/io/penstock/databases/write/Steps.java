package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Digests;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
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

  private final SqlDatabase database;
  private final RunHandle run;
  private final TargetTables tables;
  private final Duration timeout;

  Steps(SqlDatabase database, RunHandle run, TargetTables tables, Duration timeout) {
    this.tables = tables;
    this.database = database;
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
  void runUserSql(String field, List<String> statements) {
    if (statements.isEmpty()) {
      return;
    }
    tables.forget();
    database.run(
        field,
        session -> {
          RunRow row = run.read(session);
          session.doNotLendAgain();
          for (int index = 0; index < statements.size(); index++) {
            String sql = statements.get(index);
            String step =
                field
                    + "-"
                    + Digests.of(Collections.frequency(statements.subList(0, index), sql) + sql)
                        .substring(0, 16);
            String name = "destination." + field + "[" + index + "]";
            try {
              runStatement(session, row, name, step, sql);
            } catch (SQLException e) {
              throw database.failureOfStatement(name, sql, e);
            }
          }
          if (session.isInTransaction()) {
            session.commit();
          }
          session.pinAgain();
        });
    tables.forget();
  }

  private void runStatement(Session session, RunRow row, String name, String step, String sql)
      throws SQLException {
    // The statements after a setting need it on every attempt.
    if (SETTING.matcher(sql).matches()) {
      anyWay(session, () -> session.execute(sql));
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
      anyWay(session, () -> marked(session, step, work));
    } catch (SQLTimeoutException e) {
      throw Failure.permanent(
          Reason.SqlTimeout,
          name
              + " was stopped after "
              + timeout.toMinutes()
              + " minutes; raise sqlTimeoutMinutes, or look for a lock that it waits for");
    } catch (SQLException e) {
      session.rollBack();
      // The server said no, so one statement did nothing. Of several, the first may have committed.
      if (database.dialect().errors().kindOf(e) != Errors.Kind.CONNECTION_LOST
          && !sql.strip().replaceFirst(";$", "").contains(";")) {
        run.update(session, "step_started = NULL");
      }
      throw e;
    }
  }

  /**
   * Does work in a transaction if it can run in one. Otherwise what came before it commits first.
   */
  private void anyWay(Session session, SqlSupplier<?> work) throws SQLException {
    boolean joins = session.isInTransaction();
    if (joins) {
      session.execute("SAVEPOINT penstock_step");
    }
    try {
      session.transaction(work);
    } catch (SQLException e) {
      if (database.dialect().errors().kindOf(e) != Errors.Kind.NEEDS_AUTOCOMMIT) {
        throw e;
      }
      if (joins) {
        session.execute("ROLLBACK TO SAVEPOINT penstock_step");
        session.commit();
      }
      work.get();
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
