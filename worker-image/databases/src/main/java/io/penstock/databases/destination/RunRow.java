package io.penstock.databases.destination;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.jdbc.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.value.Conversions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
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

  static String jobId(RunIdentity run) {
    return digest(run.namespace() + "/" + run.name());
  }

  static String runId(RunIdentity run, String runKey) {
    return digest(jobId(run) + "/" + runKey);
  }

  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }

  /** The run with the identity's key, or with none the job's latest. */
  static Optional<RunRow> find(Session session, LedgerTables tables, RunIdentity run)
      throws SQLException {
    return run.runKey() == null
        ? latest(session, tables, run)
        : byId(session, tables, runId(run, run.runKey()));
  }

  static Optional<RunRow> latest(Session session, LedgerTables tables, RunIdentity run)
      throws SQLException {
    return session
        .list(
            "SELECT * FROM " + tables.runs() + " WHERE job_id = ? ORDER BY run_number DESC LIMIT 1",
            RunRow::read,
            jobId(run))
        .stream()
        .findFirst();
  }

  static Optional<RunRow> byId(Session session, LedgerTables tables, String id)
      throws SQLException {
    return session
        .list("SELECT * FROM " + tables.runs() + " WHERE run_id = ?", RunRow::read, id)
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

  private static RunRow read(ResultSet row) throws SQLException {
    int version = row.getInt("format_version");
    if (version != LedgerTables.FORMAT_VERSION) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "this run's ledger has format " + version + ", from a newer Penstock; upgrade");
    }
    String plan = row.getString("plan");
    String failure = row.getString("failure_reason");
    Counts counts =
        new Counts(
            row.getLong("rows_written"),
            row.getLong("rows_dirty"),
            row.getLong("rows_skipped"),
            row.getLong("bytes_read"),
            new Conversions(
                row.getLong("zero_dates"),
                row.getLong("nul_characters"),
                row.getLong("excess_precision")));
    RunRecord record =
        new RunRecord(
            row.getString("run_key"),
            plan == null ? null : LedgerJson.read(plan, RunPlan.class),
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
