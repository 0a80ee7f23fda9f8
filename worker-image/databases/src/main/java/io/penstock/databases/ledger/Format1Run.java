package io.penstock.databases.ledger;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunRecord;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads a run that version 0.1.0 spread over the columns of its row and over {@code
 * penstock_tables}. Its next update migrates it.
 */
record Format1Run(LedgerTables tables, String id) {
  /** The attempts are words such as owner/3. The counts are left to the caller. */
  RunRecord read(Session session, String attempts) throws SQLException {
    Map<Integer, Committed> carried = new TreeMap<>();
    if (hasTableCounts(session)) {
      session.forEach(
          "SELECT table_number, slices_done, rows_written, rows_dirty, rows_skipped FROM "
              + tables.table("tables")
              + " WHERE run_id = ?",
          row ->
              carried.put(
                  row.getInt(1),
                  new Committed(
                      row.getInt(2),
                      Counts.ofRows(row.getLong(3), row.getLong(4), row.getLong(5)))),
          id);
    }
    return session
        .list(
            "SELECT run_key, steps_done, step_started, failure_reason, failure_message,"
                + " failure_dirty, finished_by, rows_remain, CASE WHEN plan IS NULL THEN 0 ELSE 1"
                + " END FROM "
                + tables.table("runs")
                + " WHERE run_id = ?",
            row -> {
              boolean finished = row.getString(7) != null;
              Set<String> steps = new TreeSet<>(List.of(StringUtils.split(row.getString(2))));
              if (row.getInt(9) == 1) {
                steps.add(RunRecord.PLANNED);
              }
              // Its slices that are done will each count once more, with no rows.
              carried.replaceAll(
                  (table, counts) -> finished ? counts : new Committed(0, counts.counts()));
              return new RunRecord(
                  row.getString(1),
                  Stream.of(StringUtils.split(attempts))
                      .map(
                          word ->
                              new Attempt(
                                  StringUtils.substringBeforeLast(word, "/"),
                                  Integer.parseInt(StringUtils.substringAfterLast(word, "/"))))
                      .toList(),
                  steps,
                  row.getString(3),
                  row.getString(4) == null
                      ? null
                      : new RunRecord.Verdict(
                          Reason.valueOf(row.getString(4)), row.getString(5), row.getLong(6)),
                  finished ? new RunRecord.Result(row.getString(7), row.getInt(8) == 1) : null,
                  Committed.NONE,
                  carried,
                  null,
                  RunRecord.Times.UNKNOWN);
            },
            id)
        .get(0);
  }

  void deleteTableCounts(Session session) throws SQLException {
    if (hasTableCounts(session)) {
      session.update("DELETE FROM " + tables.table("tables") + " WHERE run_id = ?", id);
    }
  }

  private boolean hasTableCounts(Session session) throws SQLException {
    Catalog catalog = tables.database().catalog();
    TableName name = new TableName(tables.schema(), "penstock_tables");
    return catalog.tableNames(session, name.schema()).contains(name.name())
        && catalog.permits(session, Catalog.Privilege.DELETE, name, List.of());
  }
}
