package io.penstock.databases.ledger;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlFunction;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.ledger.format.StoredRecord;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.value.Cause;
import io.penstock.job.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs and slices as rows. A run's record is JSON in the column {@code attempts}. Its counts have
 * columns of their own, which each slice adds to, and the other columns repeat parts of it for
 * people.
 */
public final class SqlLedger implements LedgerStore {
  static final String READING = "reading the ledger";
  static final String WRITING = "writing the ledger";
  static final List<String> COUNTS =
      List.of(
          "slices_done",
          "rows_written",
          "rows_dirty",
          "rows_skipped",
          "bytes_read",
          "zero_dates",
          "nul_characters",
          "excess_precision");
  private static final String RECORD = "format_version, attempts, " + String.join(", ", COUNTS);

  private static final int LARGE_PLAN_BYTES = 4000;
  private static final int LARGE_RUNS_AT_A_TIME = 20;

  private final SqlDatabase database;
  private final Supplier<LedgerTables> tables;

  private final SliceRows slices;

  /** That of the job's latest run, when it was last asked for. */
  private volatile long latestNumber = -1;

  private volatile boolean exists;

  public SqlLedger(SqlDatabase database, Supplier<LedgerTables> tables) {
    this.database = database;
    this.tables = tables;
    this.slices = new SliceRows(database, tables, this);
  }

  @Override
  public void open() {
    database.run(
        "opening the ledger",
        session -> {
          for (String obstacle :
              database.dialect().sessions().remarksOnWriting(session).obstacles()) {
            throw Failure.permanent(Reason.LedgerUnavailable, obstacle);
          }
          if ((database.hasLocks() || database.context().threads().worker() == 0) && !exists()) {
            tables.get().create(session);
            exists = true;
          }
        });
  }

  @Override
  public <T> Optional<T> tryLock(Lock lock, String id, Supplier<T> work) {
    if (!database.hasLocks() && database.context().threads().worker() > 0) {
      return Optional.empty();
    }
    UUID name = tables.get().lock(id);
    return database.with(
        "locking the run",
        session -> {
          if (!session.tryLock(name)) {
            return Optional.empty();
          }
          try {
            return Optional.of(work.get());
          } finally {
            session.unlock(name);
          }
        });
  }

  @Override
  public void atomically(Runnable work) {
    database.run(WRITING, session -> session.inTransaction(same -> work.run()));
  }

  @Override
  public Optional<String> latestKey() {
    Optional<Map.Entry<Long, String>> latest =
        first(
            database
                .syntax()
                .limit(
                    "SELECT run_number, run_key FROM "
                        + table("runs")
                        + " WHERE job_id = ? ORDER BY run_number DESC",
                    1),
            row -> Map.entry(row.getLong(1), text(row, 2)),
            database.context().jobId());
    latestNumber = latest.map(Map.Entry::getKey).orElse(0L);
    return latest.map(Map.Entry::getValue);
  }

  @Override
  public Map<String, RunRecord> runs() {
    Map<String, RunRecord> runs = new HashMap<>();
    if (exists()) {
      database
          .with(
              READING,
              session ->
                  session.list(
                      "SELECT " + RECORD + ", run_id FROM " + table("runs") + " WHERE job LIKE ?",
                      row ->
                          Map.entry(row.getString("run_id"), record(row.getString("run_id"), row)),
                      database.context().label() + "%"))
          .forEach(run -> runs.put(run.getKey(), run.getValue()));
    }
    return runs;
  }

  @Override
  public void delete(String run) {
    database.run(
        WRITING,
        same ->
            same.inTransaction(
                session -> {
                  new Format1Run(tables.get(), run).deleteTableCounts(session);
                  for (String name : List.of("slices", "runs")) {
                    session.update("DELETE FROM " + table(name) + " WHERE run_id = ?", run);
                  }
                }));
  }

  /** Of two commands that have seen the same latest run, only one can take the next number. */
  @Override
  public void create(RunRecord record) {
    WorkerContext job = database.context();
    if (job.runKey() != null || latestNumber < 0) {
      latestKey();
    }
    insert(
        database,
        "another run of this job has just started",
        session ->
            session.update(
                "INSERT INTO "
                    + table("runs")
                    + " (run_id, format_version, job_id, run_number, job, run_key, attempt,"
                    + " attempts, steps_done, started_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, '',"
                    + " CURRENT_TIMESTAMP)",
                job.runId(record.key()),
                StoredRecord.FORMAT,
                job.jobId(),
                latestNumber + 1,
                job.label(),
                record.key(),
                record.owner().tag(),
                StoredRecord.write(record)));
  }

  /** Adds a row whose key a rival may just have taken. */
  static void insert(SqlDatabase database, String rivalry, SqlFunction<Session, Long> statement) {
    database.run(
        WRITING,
        session -> {
          try {
            session.patiently(() -> statement.apply(session));
          } catch (SQLException e) {
            Errors.Complaint complaint = database.dialect().errors().complaint(e, List.of());
            if (complaint == null || complaint.cause() != Cause.DuplicateKey) {
              throw e;
            }
            throw new Failure(Reason.LockConflict, Failure.Kind.INTERRUPTED, rivalry);
          }
        });
  }

  static String text(ResultSet row, int column) throws SQLException {
    return requireNonNullElse(row.getString(column), "");
  }

  @Override
  public Optional<RunRecord> read(String run) {
    return first(
        "SELECT " + RECORD + " FROM " + table("runs") + " WHERE run_id = ?",
        row -> record(run, row),
        run);
  }

  @Override
  public RunRecord update(String run, UnaryOperator<RunRecord> change) {
    return database.with(
        WRITING,
        session ->
            session.transaction(
                () -> {
                  RunRecord before = lock(session, run);
                  RunRecord after = change.apply(before);
                  if (!after.equals(before)) {
                    RunRecord.Verdict failure = after.failure();
                    List<@Nullable Object> values =
                        new ArrayList<>(
                            Arrays.asList(
                                StoredRecord.FORMAT,
                                after.owner().tag(),
                                StoredRecord.write(after),
                                failure == null ? null : failure.reason().name(),
                                failure == null ? null : failure.message(),
                                after.result() == null ? null : after.result().finishedBy()));
                    values.addAll(StoredRecord.of(after.committed()).subList(0, COUNTS.size()));
                    values.add(run);
                    session.update(
                        "UPDATE "
                            + table("runs")
                            + " SET format_version = ?, attempt = ?, attempts = ?, failure_reason ="
                            + " ?, failure_message = ?, finished_by = ?, "
                            + String.join(" = ?, ", COUNTS)
                            + " = ?"
                            + (after.isFinished() && !before.isFinished()
                                ? ", finished_at = CURRENT_TIMESTAMP"
                                : "")
                            + " WHERE run_id = ?",
                        values.toArray());
                  }
                  return after;
                }));
  }

  @Override
  public Optional<RunPlan> plan(String run) {
    return first(
        "SELECT %1$s FROM %2$s WHERE run_id = ? AND %1$s IS NOT NULL"
            .formatted(planColumn(), table("runs")),
        row -> Json.read(row.getString(1), StoredPlan::plan),
        run);
  }

  @Override
  public List<Slice> slices(String run) {
    return slices.all(run);
  }

  @Override
  public void putPlan(String run, RunPlan plan, List<Slice> slices, Runnable fence) {
    database.run(
        WRITING,
        same ->
            same.inTransaction(
                session -> {
                  session.update(
                      "UPDATE "
                          + table("runs")
                          + " SET "
                          + planColumn()
                          + " = ?"
                          + (plan.tables().isEmpty() ? "" : ", slices_total = " + plan.slices())
                          + " WHERE run_id = ?",
                      Json.write(StoredPlan.of(plan)),
                      run);
                  fence.run();
                  if (plan.tables().isEmpty()) {
                    new Format1Run(tables.get(), run).deleteTableCounts(session);
                  }
                  this.slices.replace(session, run, slices);
                }));
  }

  @Override
  public Optional<Claim> claim(String run, RunPlan plan, int before) {
    return slices.claim(run, plan, before);
  }

  @Override
  public RejectStore rejects(String run) {
    return new RejectRows(database, table("rejects"), run);
  }

  @Override
  public JobState state() {
    String id = database.context().stateId();
    return new StateRows(database, table("state"), id != null && exists() ? id : null);
  }

  @Override
  public List<String> runsUnderWay() {
    return database.with(
        READING,
        session ->
            session.strings(
                "SELECT run_id FROM "
                    + table("runs")
                    + " WHERE finished_by IS NULL AND rows_written > 0"));
  }

  @Override
  public List<String> largeRuns(int after) {
    String query =
        "SELECT run_id FROM "
            + table("runs")
            + " r WHERE finished_by IS NOT NULL AND "
            + database.syntax().isLongerThan(planColumn(), LARGE_PLAN_BYTES)
            + " AND NOT EXISTS (SELECT 1 FROM "
            + table("rejects")
            + " j WHERE j.run_id = r.run_id) ORDER BY finished_at DESC, run_number DESC";
    return database
        .with(
            READING,
            session ->
                session.strings(database.syntax().limit(query, after + LARGE_RUNS_AT_A_TIME)))
        .stream()
        .skip(after)
        .toList();
  }

  private boolean exists() {
    if (!exists && database.with(READING, tables.get()::exist)) {
      exists = true;
    }
    return exists;
  }

  /** Some servers reserve the word. */
  private String planColumn() {
    return database.syntax().quote("plan");
  }

  String table(String name) {
    return tables.get().table(name);
  }

  <T> Optional<T> first(String query, SqlFunction<ResultSet, T> read, Object... parameters) {
    return exists()
        ? database.with(READING, session -> session.list(query, read, parameters)).stream()
            .findFirst()
        : Optional.empty();
  }

  RunRecord lock(Session session, String run) throws SQLException {
    return database
        .selectForUpdate(
            session,
            RECORD,
            table("runs"),
            "format_version",
            "run_id = ?",
            row -> record(run, row),
            run)
        .stream()
        .findFirst()
        .orElseThrow(Json::damaged);
  }

  private RunRecord record(String run, ResultSet row) throws SQLException {
    StoredRecord.checkFormat(row.getInt(1));
    String json = row.getString(2);
    List<Long> counts = new ArrayList<>();
    for (String column : COUNTS) {
      counts.add(row.getLong(column));
    }
    RunRecord record =
        row.getInt(1) == 1
            ? database.with(
                READING, session -> new Format1Run(tables.get(), run).read(session, json))
            : Json.read(json, StoredRecord::read);
    StoredRecord.of(record.committed()).stream().skip(COUNTS.size()).forEach(counts::add);
    return record.with(draft -> draft.committed = StoredRecord.committed(counts));
  }
}
