package io.penstock.databases.tables;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.engine.Failure;
import io.penstock.engine.spi.Run;
import io.penstock.job.Digests;
import io.penstock.job.Reason;
import io.penstock.job.Statement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Runs preSql or postSql, each statement once a run. One that commits by itself, as DDL does on
 * MySQL, commits its first mark too.
 */
public record UserSql(SqlDatabase database, TableFinder tables, Run run, Duration timeout) {
  private static final String SAVEPOINT = "penstock_step";

  /**
   * A statement is known by its text, so that editing one that failed does not repeat the others.
   * They join an open transaction.
   */
  public void run(String field, List<Statement> statements) {
    if (statements.isEmpty()) {
      return;
    }
    database.run(
        field,
        session -> {
          session.doNotLendAgain();
          for (int index = 0; index < statements.size(); index++) {
            Statement statement = statements.get(index);
            Run.Step step =
                new Run.Step(
                    field
                        + "-"
                        + Digests.of(
                                Collections.frequency(statements.subList(0, index), statement)
                                    + statement.sql())
                            .substring(0, 16),
                    "destination." + field + "[" + index + "]",
                    statement.kind() == Statement.Kind.REPEATABLE);
            try {
              execute(session, step, statement);
            } catch (SQLException e) {
              throw database.failureOfStatement(step.name(), statement.sql(), e);
            }
          }
          session.pinAgain();
        });
    tables.forget();
  }

  private void execute(Session session, Run.Step step, Statement statement) throws SQLException {
    // The statements after a setting need it on every attempt.
    if (statement.kind() == Statement.Kind.SETTING) {
      anyWay(session, same -> same.execute(statement.sql()));
      return;
    }
    try {
      anyWay(
          session,
          same -> run.once(step, () -> same.within(timeout, () -> same.execute(statement.sql()))));
    } catch (SQLTimeoutException e) {
      throw Failure.permanent(
          Reason.SqlTimeout,
          step.name()
              + " was stopped after "
              + timeout.toMinutes()
              + " minutes; raise sqlTimeoutMinutes, or look for a lock that it waits for");
    } catch (SQLException e) {
      session.rollBack();
      // The server said no, so one statement did nothing. Of several, the first may have committed.
      if (statement.single()
          && database.dialect().errors().kindOf(e) != Errors.Kind.CONNECTION_LOST) {
        run.withdrawStep();
      }
      throw e;
    }
  }

  /**
   * Does work in a transaction if it can run in one. Otherwise what came before it commits first.
   */
  private void anyWay(Session session, SqlConsumer<Session> work) throws SQLException {
    boolean joins = session.isInTransaction();
    if (joins) {
      session.savepoint(SAVEPOINT, false);
    }
    try {
      session.inTransaction(work);
    } catch (SQLException e) {
      if (database.dialect().errors().kindOf(e) != Errors.Kind.NEEDS_AUTOCOMMIT) {
        throw e;
      }
      if (joins) {
        session.rollBackTo(SAVEPOINT);
        session.commit();
      }
      work.accept(session);
    }
  }
}
