package io.penstock.databases.destination;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.RejectStore;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.TableCounts;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes an attempt the owner of its run, creating the ledger and the run as needed. */
final class Registration {
  /** Older attempts' sessions were ended by their successors. */
  private static final int ATTEMPTS_TO_END = 10;

  private final Pool pool;
  private final LedgerTables tables;
  private final Attempt attempt;

  Registration(Pool pool, LedgerTables tables, Attempt attempt) {
    this.pool = pool;
    this.tables = tables;
    this.attempt = attempt;
  }

  RunHandle register(RunIdentity run) {
    Duration patience = pool.settings().stallTimeout().multipliedBy(2);
    return pool.with(
        "opening the ledger",
        session -> {
          if (!tables.exist(session)) {
            tables.create(session, pool.server(), patience);
          }
          return tables.locked(
              session,
              run.jobId(),
              patience,
              () -> {
                Optional<RunRow> found =
                    RunRow.find(session, tables, run)
                        .filter(row -> run.runKey() != null || row.record().finishedBy() == null);
                return found.isPresent() ? takeOver(session, found.get()) : create(session, run);
              });
        });
  }

  private RunHandle create(Session session, RunIdentity run) throws SQLException {
    long number = RunRow.latest(session, tables, run).map(RunRow::number).orElse(0L) + 1;
    String runKey =
        requireNonNullElse(
            run.runKey(), Instant.now().truncatedTo(ChronoUnit.SECONDS) + "-" + number);
    String id = run.runId(runKey);
    session.update(
        "INSERT INTO "
            + tables.runs()
            + " (run_id, format_version, job_id, run_number, job, run_key, attempt, attempts,"
            + " steps_done, started_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, '', CURRENT_TIMESTAMP)",
        id,
        LedgerTables.FORMAT_VERSION,
        run.jobId(),
        number,
        run.namespace() + "/" + run.name(),
        runKey,
        attempt.tag(),
        RunRow.spell(List.of(attempt)));
    return new RunHandle(tables, id, attempt, List.of());
  }

  private RunHandle takeOver(Session session, RunRow row) throws SQLException {
    List<String> earlier =
        row.attempts().stream()
            .skip(Math.max(0, row.attempts().size() - ATTEMPTS_TO_END))
            .filter(each -> !each.equals(attempt))
            .map(Attempt::tag)
            .toList();
    RunHandle handle = new RunHandle(tables, row.id(), attempt, earlier);
    if (row.record().finishedBy() != null || row.attempt().equals(attempt.tag())) {
      return handle;
    }
    if (row.attempts().stream()
        .anyMatch(
            each -> each.owner().equals(attempt.owner()) && each.number() >= attempt.number())) {
      throw Failure.superseded();
    }
    // Once before, since a frozen worker may hold the row; once after, since it may have come back.
    pool.endSessions(earlier);
    session.transaction(
        () -> {
          String attempts =
              RunRow.spell(Stream.concat(row.attempts().stream(), Stream.of(attempt)).toList());
          session.update(
              "UPDATE "
                  + tables.runs()
                  + " SET attempt = ?, attempts = ?, failure_reason = NULL, failure_message = NULL,"
                  + " failure_dirty = 0 WHERE run_id = ? AND finished_by IS NULL",
              attempt.tag(),
              attempts,
              row.id());
          session.update(
              "DELETE FROM " + tables.rejects() + " WHERE run_id = ? AND state = ?",
              row.id(),
              RejectStore.State.RolledBack.name());
          rereadIfNothingArrived(session, handle);
          return true;
        });
    pool.endSessions(earlier);
    return handle;
  }

  /**
   * A table whose rows were all dirty, or whose source was empty, has nothing to keep, so a retry
   * reads it again.
   */
  private void rereadIfNothingArrived(Session session, RunHandle handle) throws SQLException {
    RunRow row = handle.read(session);
    if (!row.record().copied() || row.hasBegunFinishing()) {
      return;
    }
    List<TableCounts> counts = handle.tableRows().read(session, row.record());
    for (int number = 0; number < counts.size(); number++) {
      TableCounts table = counts.get(number);
      if (table.written() + table.skipped() == 0) {
        RunPlan.Table planned = handle.plan().tables().get(number);
        String ofTable =
            " WHERE run_id = ? AND slice_number >= "
                + planned.firstSlice()
                + " AND slice_number < "
                + planned.endSlice();
        handle
            .tableRows()
            .add(session, number, new TableCounts(-table.slicesDone(), 0, -table.dirty(), 0));
        handle.update(
            session,
            "slices_done = slices_done - ?, rows_dirty = rows_dirty - ?"
                + (counts.size() == 1 ? ", bytes_read = 0" : ""),
            table.slicesDone(),
            table.dirty());
        session.update("UPDATE " + tables.slices() + " SET done = 0" + ofTable, row.id());
        session.update("DELETE FROM " + tables.rejects() + ofTable, row.id());
      }
    }
  }
}
