package io.penstock.databases.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run's rows of {@code penstock_rejects}. */
final class JdbcRejectStore implements RejectStore {
  private static final int PAGE_ROWS = 100;
  private static final String REPLAYING = "replaying rejects";

  private final SqlDatabase database;
  private final Output.Tables target;
  private final TargetTables tables;
  private final RunRow run;
  private final LedgerTables ledger;
  private final RunPlan runPlan;

  JdbcRejectStore(SqlDatabase database, Output.Tables target, TargetTables tables, RunRow run) {
    this.database = database;
    this.target = target;
    this.tables = tables;
    this.run = run;
    this.ledger = tables.ledger();
    this.runPlan = requireNonNull(run.record().plan());
  }

  @Override
  public RunPlan plan() {
    return runPlan;
  }

  @Override
  public List<Integer> slices() {
    return slices("1 = 1");
  }

  @Override
  public void forEach(int table, Consumer<Saved> action) {
    for (int slice : slices(within(table))) {
      List<Saved> page;
      long after = 0;
      do {
        String condition =
            "slice_number = "
                + slice
                + " AND reject_number > "
                + after
                + " ORDER BY reject_number LIMIT "
                + PAGE_ROWS;
        page = database.with("reading rejects", session -> select(session, table, condition));
        page.forEach(action);
        after =
            page.isEmpty()
                ? after
                : RejectRows.RejectId.parse(page.get(page.size() - 1).id()).orElseThrow().number();
      } while (page.size() == PAGE_ROWS);
    }
  }

  @Override
  public Replacements replace(int table, List<ColumnPair> columns) {
    if (target.mode() == Mode.Overwrite && run.record().finishedBy() == null) {
      throw Failure.permanent(
          Reason.ReplayRefused,
          "this Overwrite has not finished, and would delete the replayed rows when it does; finish"
              + " the run first");
    }
    String name = runPlan.tables().get(table).name();
    WritePlan plan = tables.writePlan(name, columns);
    return database.with(
        REPLAYING,
        session -> {
          session.begin();
          SkippedTriggers triggers = new SkippedTriggers(session);
          triggers.skip(plan.triggers());
          return new Transaction(database.borrow(), table, plan, triggers);
        });
  }

  private List<Integer> slices(String condition) {
    return database.with(
        "reading rejects",
        session ->
            session.list(
                "SELECT DISTINCT slice_number FROM "
                    + ledger.rejects()
                    + " WHERE run_id = ? AND "
                    + condition
                    + " ORDER BY slice_number",
                row -> row.getInt(1),
                run.id()));
  }

  private String within(int table) {
    return "slice_number >= "
        + runPlan.tables().get(table).firstSlice()
        + " AND slice_number < "
        + runPlan.tables().get(table).endSlice();
  }

  private List<Saved> select(Session session, int table, String condition) throws SQLException {
    return session.list(
        "SELECT "
            + RejectRows.COLUMNS
            + " FROM "
            + ledger.rejects()
            + " WHERE run_id = ? AND "
            + within(table)
            + " AND "
            + condition,
        row -> RejectRows.read(row, runPlan.tables().get(table).columns()),
        run.id());
  }

  private static String anyOf(List<String> ids) {
    return ids.stream()
        .flatMap(id -> RejectRows.RejectId.parse(id).stream())
        .map(id -> " OR " + id.condition())
        .collect(joining("", "(1 = 0", ")"));
  }

  private final class Transaction implements Replacements {
    private final Session session;
    private final int table;
    private final WritePlan plan;
    private final Savepoint savepoint;
    private final SkippedTriggers triggers;
    private final ModeWriter writer;

    Transaction(Session session, int table, WritePlan plan, SkippedTriggers triggers) {
      this.triggers = triggers;
      this.table = table;
      this.session = session;
      this.plan = plan;
      this.savepoint = new Savepoint(session);
      this.writer = new ModeWriter(database, session, savepoint, plan);
    }

    @Override
    public Map<String, Saved> lock(List<String> ids) {
      savepoint.keepWhatCameSince();
      return database
          .with(REPLAYING, same -> select(same, table, anyOf(ids) + " FOR UPDATE"))
          .stream()
          .collect(Collectors.toMap(Saved::id, saved -> saved));
    }

    @Override
    public @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions) {
      return writer.write(batch, from, to, exceptions);
    }

    @Override
    public Optional<BitSet> writeTogether(Iterable<Batch> batches) {
      return writer.writeTogether(batches);
    }

    @Override
    public void commit(List<String> ids, long skipped) {
      long replayed = ids.size();
      database.run(
          REPLAYING,
          same -> {
            for (int first = 0; first < ids.size(); first += PAGE_ROWS) {
              same.update(
                  "UPDATE "
                      + ledger.rejects()
                      + " SET state = ? WHERE run_id = ? AND "
                      + anyOf(ids.subList(first, Math.min(ids.size(), first + PAGE_ROWS))),
                  State.Replayed.name(),
                  run.id());
            }
            triggers.restore();
            Sequences.advance(same, database.dialect(), plan.table(), plan.names());
            new TableRows(ledger, run.id(), runPlan)
                .add(same, table, new TableCounts(0, replayed - skipped, -replayed, skipped));
            same.update(
                "UPDATE "
                    + ledger.runs()
                    + " SET rows_dirty = rows_dirty - ?, rows_written = rows_written + ?,"
                    + " rows_skipped = rows_skipped + ? WHERE run_id = ?",
                replayed,
                replayed - skipped,
                skipped,
                run.id());
            same.commit();
          });
    }

    @Override
    public void close() {
      session.close();
    }
  }
}
