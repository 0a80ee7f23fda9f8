package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.value.Cause;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One job's rows of {@code penstock_state}: its incremental marks, and the files that it has
 * loaded.
 */
record StateRows(SqlDatabase database, LedgerTables ledger, String stateId) implements JobState {
  private static final int IDS_A_QUERY = 500;

  @Override
  public Map<String, String> recall(List<String> ids) {
    Map<String, String> values = new HashMap<>();
    for (int first = 0; first < ids.size(); first += IDS_A_QUERY) {
      List<String> some = ids.subList(first, Math.min(ids.size(), first + IDS_A_QUERY));
      database.run(
          JdbcLedger.READING,
          session ->
              session.forEach(
                  "SELECT item_id, mark FROM "
                      + ledger.state()
                      + " WHERE state_id = ? AND item_id IN ("
                      + String.join(", ", Collections.nCopies(some.size(), "?"))
                      + ")",
                  row -> values.put(row.getString(1), row.getString(2)),
                  Stream.concat(Stream.of(stateId), some.stream()).toArray()));
    }
    return values;
  }

  @Override
  public boolean exist() {
    return database.with(
        JdbcLedger.READING,
        session ->
            session.isTrue(
                "SELECT TRUE FROM " + ledger.state() + " WHERE state_id = ? LIMIT 1", stateId));
  }

  /**
   * Stores a checkpoint in the open transaction, and returns false if another run has stored the
   * same.
   */
  boolean store(Session session, String runId, Checkpoint memory) throws SQLException {
    String thisOne = " WHERE state_id = ? AND item_id = ?";
    List<Boolean> storedByAnother =
        session.list(
            "SELECT mark, run_id FROM " + ledger.state() + thisOne + " FOR UPDATE",
            row -> row.getString(1).equals(memory.value()) && !row.getString(2).equals(runId),
            stateId,
            memory.id());
    if (storedByAnother.isEmpty()) {
      insert(session, runId, memory);
    } else if (!storedByAnother.get(0)) {
      session.update(
          "UPDATE " + ledger.state() + " SET mark = ?, run_id = ?" + thisOne,
          memory.value(),
          runId,
          stateId,
          memory.id());
    }
    return !storedByAnother.contains(true);
  }

  void forget(Session session, Checkpoint memory) throws SQLException {
    session.update(
        "DELETE FROM " + ledger.state() + " WHERE state_id = ? AND item_id = ?",
        stateId,
        memory.id());
  }

  private void insert(Session session, String runId, Checkpoint memory) throws SQLException {
    try {
      session.patiently(
          () ->
              session.update(
                  "INSERT INTO "
                      + ledger.state()
                      + " (state_id, item_id, subject, column_name, mark, run_id) VALUES (?, ?, ?,"
                      + " ?, ?, ?)",
                  stateId,
                  memory.id(),
                  memory.subject(),
                  memory.column(),
                  memory.value(),
                  runId));
    } catch (SQLException e) {
      Errors.Complaint complaint = database.dialect().errors().complaint(e, List.of());
      if (complaint == null || complaint.cause() != Cause.DuplicateKey) {
        throw e;
      }
      throw new Failure(
          Reason.LockConflict,
          Failure.Kind.INTERRUPTED,
          "another run has just loaded " + memory.subject());
    }
  }
}
