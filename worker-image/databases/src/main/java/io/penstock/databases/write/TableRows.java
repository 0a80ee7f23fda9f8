package io.penstock.databases.write;

import io.penstock.databases.session.Session;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import java.sql.SQLException;
import java.util.List;

/**
 * One run's rows of {@code penstock_tables}. A run of one table has none, since its own counts say
 * the same.
 */
record TableRows(LedgerTables ledger, String runId, RunPlan plan) {
  void create(Session session) throws SQLException {
    if (areKept()) {
      try (Inserts rows =
          new Inserts(
              session, ledger.tables() + " (run_id, table_number, table_name, slices_total)")) {
        for (int table = 0; table < plan.tables().size(); table++) {
          rows.add(
              runId, table, plan.tables().get(table).name(), plan.tables().get(table).slices());
        }
      }
    }
  }

  List<TableCounts> read(Session session, RunRecord run) throws SQLException {
    if (!areKept()) {
      return plan.tables().stream()
          .map(table -> TableCounts.of(run.slicesDone(), run.counts()))
          .toList();
    }
    return session.list(
        "SELECT slices_done, rows_written, rows_dirty, rows_skipped FROM "
            + ledger.tables()
            + " WHERE run_id = ? ORDER BY table_number",
        row -> new TableCounts(row.getInt(1), row.getLong(2), row.getLong(3), row.getLong(4)),
        runId);
  }

  void add(Session session, int table, TableCounts more) throws SQLException {
    if (areKept()) {
      session.update(
          "UPDATE "
              + ledger.tables()
              + " SET slices_done = slices_done + ?, rows_written = rows_written + ?, rows_dirty ="
              + " rows_dirty + ?, rows_skipped = rows_skipped + ? WHERE run_id = ? AND table_number"
              + " = ?",
          more.slicesDone(),
          more.written(),
          more.dirty(),
          more.skipped(),
          runId,
          table);
    }
  }

  /** Waits for a lock that one transaction of the run holds at a time. */
  void takeTurn(Session session) throws SQLException {
    session.patiently(
        () ->
            session.strings(
                "SELECT table_name FROM "
                    + ledger.tables()
                    + " WHERE run_id = ? AND table_number = 0 FOR UPDATE",
                runId));
  }

  private boolean areKept() {
    return plan.tables().size() > 1;
  }
}
