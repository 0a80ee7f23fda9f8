package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names the tables that hold an Overwrite's new rows, and removes those that earlier runs have
 * left.
 */
record Shadows(SqlDatabase database, RunHandle run) {
  /**
   * In place of the attempt of a run whose shadows were removed. It starts again if it is ever
   * taken up.
   */
  static final String DISCARDED = "discarded";

  private static final Logger LOG = LoggerFactory.getLogger(Shadows.class);
  private static final String PREFIX = "penstock_new_";
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\p{XDigit}{32})(_\\d+)?");

  private record Earlier(String attempt, boolean swapped, boolean halfSwapped) {}

  static TableName name(String schema, String runId, int table) {
    return new TableName(schema, PREFIX + runId + (table == 0 ? "" : "_" + table));
  }

  /**
   * Of the runs of this job, and of those that copied the very same, as a schedule's do. One that
   * is at work keeps its own.
   */
  void removeAbandoned(Session session, String fingerprint) throws SQLException {
    Map<String, List<String>> byRun = new TreeMap<>();
    for (String table : database.catalog().tableNames(session, run.tables().schema())) {
      Matcher name = NAME.matcher(table);
      if (name.matches() && !name.group(1).equals(run.id())) {
        byRun.computeIfAbsent(name.group(1), id -> new ArrayList<>()).add(table);
      }
    }
    for (Map.Entry<String, List<String>> other : byRun.entrySet()) {
      run.tables()
          .tryLocked(
              session,
              other.getKey(),
              () -> {
                if (giveUp(session, other.getKey(), fingerprint)) {
                  drop(session, other.getValue());
                }
                return true;
              });
    }
  }

  private boolean giveUp(Session session, String id, String fingerprint) throws SQLException {
    String runs = run.tables().runs();
    for (Earlier earlier :
        session.list(
            "SELECT attempt, steps_done FROM "
                + runs
                + " WHERE run_id = ? AND (plan LIKE ? OR job_id = (SELECT job_id FROM "
                + runs
                + " WHERE run_id = ?))",
            row -> {
              List<String> steps = List.of(row.getString(2).split(" ", -1));
              return new Earlier(
                  row.getString(1),
                  steps.contains(Swap.STEP),
                  steps.contains(Swap.stepOfOneTable(0)));
            },
            id,
            "{\"fingerprint\":\"" + fingerprint + "\"%",
            run.id())) {
      if (!database.dialect().sessions().exist(session, Role.DESTINATION.mark(earlier.attempt))) {
        return earlier.swapped
            || (!earlier.halfSwapped
                && session.update(
                        "UPDATE " + runs + " SET attempt = ? WHERE run_id = ? AND attempt = ?",
                        DISCARDED,
                        id,
                        earlier.attempt)
                    == 1);
      }
    }
    return false;
  }

  private void drop(Session session, List<String> tables) throws SQLException {
    for (String table : tables) {
      try {
        session.patiently(
            () ->
                session.execute(
                    "DROP TABLE IF EXISTS "
                        + database.syntax().quote(new TableName(run.tables().schema(), table))));
      } catch (SQLException e) {
        if (database.dialect().errors().kindOf(e) != Errors.Kind.PERMISSION) {
          throw e;
        }
        LOG.warn(
            "another login's abandoned run has left the table {}; have its owner drop it", table);
      }
    }
  }
}
