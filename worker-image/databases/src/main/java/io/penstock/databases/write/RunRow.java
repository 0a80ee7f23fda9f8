package io.penstock.databases.write;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code penstock_runs}.
 *
 * @param attempt the tag of the attempt that owns the run
 * @param attempts every attempt that has registered, in order
 * @param stepsDone the names of the once-only steps that are done
 * @param stepStarted a step that may have taken effect without its mark
 * @param rowsRemain whether the finished run left rows in its table
 */
record RunRow(
    String id,
    long number,
    String attempt,
    List<Attempt> attempts,
    List<String> stepsDone,
    @Nullable String stepStarted,
    boolean rowsRemain,
    RunRecord record) {

  private static final String ALL_BUT_THE_PLAN =
      "run_id, format_version, run_number, run_key, attempt, attempts, steps_done, step_started,"
          + " slices_total, slices_done, rows_written, rows_dirty, rows_skipped, bytes_read,"
          + " zero_dates, nul_characters, excess_precision, failure_reason, failure_message,"
          + " failure_dirty, finished_by, rows_remain";

  /** The run with the identity's key, or with none the job's latest. */
  static Optional<RunRow> find(Session session, LedgerTables tables, RunIdentity run)
      throws SQLException {
    return run.runKey() == null
        ? latest(session, tables, run)
        : byId(session, tables, run.runId(run.runKey()), null);
  }

  private static Optional<RunRow> latest(Session session, LedgerTables tables, RunIdentity run)
      throws SQLException {
    return session
        .list(
            "SELECT * FROM " + tables.runs() + " WHERE job_id = ? ORDER BY run_number DESC LIMIT 1",
            row -> read(row, null),
            run.jobId())
        .stream()
        .findFirst();
  }

  /** A plan may be large, so one that is known is not read again. */
  static Optional<RunRow> byId(
      Session session, LedgerTables tables, String id, @Nullable RunPlan known)
      throws SQLException {
    return session
        .list(
            "SELECT "
                + (known == null ? "*" : ALL_BUT_THE_PLAN)
                + " FROM "
                + tables.runs()
                + " WHERE run_id = ?",
            row -> read(row, known),
            id)
        .stream()
        .findFirst();
  }

  static String spell(List<Attempt> attempts) {
    return attempts.stream()
        .map(attempt -> attempt.owner() + "/" + attempt.number())
        .collect(joining(" "));
  }

  boolean hasBegunFinishing() {
    return Stream.concat(stepsDone.stream(), Stream.ofNullable(stepStarted))
        .anyMatch(step -> step.startsWith("post"));
  }

  private static RunRow read(ResultSet row, @Nullable RunPlan known) throws SQLException {
    int version = row.getInt("format_version");
    if (version != LedgerTables.FORMAT_VERSION) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "this run's ledger has format " + version + ", from a newer Penstock; upgrade");
    }
    String plan = known == null ? row.getString("plan") : null;
    String failure = row.getString("failure_reason");
    Counts counts =
        new Counts(
            row.getLong("rows_written"),
            row.getLong("rows_dirty"),
            row.getLong("rows_skipped"),
            row.getLong("bytes_read"),
            row.getLong("zero_dates"),
            row.getLong("nul_characters"),
            row.getLong("excess_precision"));
    RunRecord record =
        new RunRecord(
            row.getString("run_key"),
            plan == null ? known : LedgerJson.read(plan, RunPlan.class),
            row.getInt("slices_total"),
            row.getInt("slices_done"),
            counts,
            row.getString("finished_by"),
            failure == null
                ? null
                : new RunRecord.Verdict(
                    Reason.valueOf(failure),
                    row.getString("failure_message"),
                    row.getLong("failure_dirty")));
    List<Attempt> attempts =
        words(row.getString("attempts")).stream()
            .map(
                word ->
                    new Attempt(
                        word.substring(0, word.lastIndexOf('/')),
                        Integer.parseInt(word.substring(word.lastIndexOf('/') + 1))))
            .toList();
    return new RunRow(
        row.getString("run_id"),
        row.getLong("run_number"),
        row.getString("attempt"),
        attempts,
        words(row.getString("steps_done")),
        row.getString("step_started"),
        row.getInt("rows_remain") == 1,
        record);
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }
}
