package io.penstock.databases.write;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.spi.RejectStore;
import io.penstock.job.Reason;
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

  private final SqlDatabase database;
  private final LedgerTables tables;
  private final Attempt attempt;

  Registration(SqlDatabase database, LedgerTables tables, Attempt attempt) {
    this.database = database;
    this.tables = tables;
    this.attempt = attempt;
  }

  RunHandle register(RunIdentity run) {
    Duration patience = database.context().stallTimeout().multipliedBy(2);
    return database.with(
        "opening the ledger",
        session -> {
          for (String obstacle :
              database.dialect().sessions().remarksOnWriting(session).obstacles()) {
            throw Failure.permanent(Reason.LedgerUnavailable, obstacle);
          }
          if (!tables.exist(session)) {
            tables.create(session, database.server(), patience);
          }
          return tables.locked(
              session,
              List.of(run.jobId()),
              patience,
              () -> {
                Optional<RunRow> found =
                    run.runKey() == null && !latestGoesOn(session, run)
                        ? Optional.empty()
                        : RunRow.find(session, tables, run);
                return found.isPresent() ? takeOver(session, found.get()) : create(session, run);
              });
        });
  }

  /** It reads no plan, so that a damaged one stands in the way of no other run. */
  private boolean latestGoesOn(Session session, RunIdentity run) throws SQLException {
    return session.isTrue(
        "SELECT finished_by IS NULL AND coalesce(failure_reason, '') <> ? FROM "
            + tables.runs()
            + " WHERE job_id = ? ORDER BY run_number DESC LIMIT 1",
        Reason.VerificationFailed.name(),
        run.jobId());
  }

  private RunHandle create(Session session, RunIdentity run) throws SQLException {
    long number =
        session
            .list(
                "SELECT coalesce(max(run_number), 0) + 1 FROM "
                    + tables.runs()
                    + " WHERE job_id = ?",
                row -> row.getLong(1),
                run.jobId())
            .get(0);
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
    database.endSessions(earlier);
    session.transaction(
        () -> {
          if (session.isTrue(
              "SELECT attempt = ? FROM " + tables.runs() + " WHERE run_id = ? FOR UPDATE",
              Shadows.DISCARDED,
              row.id())) {
            forgetPlan(session, row.id());
          }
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
    database.endSessions(earlier);
    return handle;
  }

  private void forgetPlan(Session session, String id) throws SQLException {
    session.update(
        "UPDATE "
            + tables.runs()
            + " SET plan = NULL, slices_total = 0, slices_done = 0, rows_written = 0, rows_dirty ="
            + " 0, rows_skipped = 0, bytes_read = 0, zero_dates = 0, nul_characters = 0,"
            + " excess_precision = 0 WHERE run_id = ?",
        id);
    for (String table :
        tables.byTable()
            ? List.of(tables.slices(), tables.rejects(), tables.tables())
            : List.of(tables.slices(), tables.rejects())) {
      session.update("DELETE FROM " + table + " WHERE run_id = ?", id);
    }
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
