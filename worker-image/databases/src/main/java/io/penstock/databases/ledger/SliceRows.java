package io.penstock.databases.ledger;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.ledger.format.StoredRecord;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.LedgerStore.Claim;
import io.penstock.job.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A run's slices as rows, and the claims on them. */
final class SliceRows {
  /**
   * How far a claim looks ahead before it searches all. The bound keeps the server on the index.
   */
  private static final int NEAR = 256;

  private final SqlDatabase database;
  private final SqlLedger runs;
  private final MarkedClaims marked;
  private final AtomicLong nextStallCheck;

  /**
   * Claims look on from here, since stepping over all finished slices each time would take a time
   * that grows with their square.
   */
  private final AtomicInteger lastClaimed = new AtomicInteger();

  /** All slices before this one are done. */
  private final AtomicInteger firstUndone = new AtomicInteger();

  SliceRows(SqlDatabase database, Supplier<LedgerTables> tables, SqlLedger runs) {
    this.database = database;
    this.runs = runs;
    this.marked = new MarkedClaims(database, tables);
    this.nextStallCheck = new AtomicLong(System.nanoTime() + stallCheckNanos());
  }

  List<Slice> all(String run) {
    return database.with(
        SqlLedger.READING,
        session ->
            session.list(
                "SELECT definition, done FROM "
                    + runs.table("slices")
                    + " WHERE run_id = ? ORDER BY slice_number",
                SliceRows::slice,
                run));
  }

  void replace(Session session, String run, List<Slice> slices) throws SQLException {
    session.patiently(
        () -> session.update("DELETE FROM " + runs.table("slices") + " WHERE run_id = ?", run));
    try (Inserts rows =
        new Inserts(
            session,
            database.syntax(),
            runs.table("slices") + " (run_id, slice_number, definition, done)")) {
      for (Slice slice : slices) {
        rows.add(run, slice.number(), Json.write(StoredPlan.of(slice)), slice.isDone() ? 1 : 0);
      }
    }
  }

  Optional<Claim> claim(String run, RunPlan plan, int before) {
    return database.with(
        "claiming a slice",
        session -> {
          endStalledPeers(session);
          int end = before;
          if (plan.hasWaves()) {
            Optional<Slice> first =
                undone(run, firstUndone.get(), end, query -> database.syntax().limit(query, 1));
            first.ifPresent(slice -> firstUndone.accumulateAndGet(slice.number(), Math::max));
            end = first.map(slice -> Math.min(before, plan.endOfWave(slice.number()))).orElse(0);
          }
          Optional<Slice> free;
          if (database.hasLocks()) {
            session.begin();
            free = undone(run, lastClaimed.get(), end, database.syntax()::lockFirstFree);
          } else {
            free = marked.beginWithNext(session, run, end);
          }
          free.ifPresent(slice -> lastClaimed.set(slice.number()));
          return free.isEmpty()
              ? Optional.empty()
              : Optional.of(new LockedSlice(database.borrow(), run, free.get()));
        });
  }

  private Optional<Slice> undone(String run, int start, int end, UnaryOperator<String> taking) {
    String query =
        taking.apply(
            "SELECT definition, done FROM "
                + runs.table("slices")
                + " WHERE run_id = ? AND done <> 1 AND slice_number >= ? AND slice_number < ? ORDER"
                + " BY slice_number");
    return runs.first(query, SliceRows::slice, run, start, Math.min(end, start + NEAR))
        .or(() -> runs.first(query, SliceRows::slice, run, firstUndone.get(), end));
  }

  /** Format 1 kept no counts with a slice. */
  static Slice slice(ResultSet row) throws SQLException {
    Slice slice = Json.read(row.getString(1), StoredPlan::slice);
    return slice.with(
        row.getInt(2) != 1 ? null : requireNonNullElse(slice.result(), Slice.Result.NONE));
  }

  private void endStalledPeers(Session session) throws SQLException {
    long due = nextStallCheck.get();
    if (System.nanoTime() - due > 0
        && nextStallCheck.compareAndSet(due, System.nanoTime() + stallCheckNanos())) {

      database
          .dialect()
          .sessions()
          .endStalled(session, database.server().mark(), database.context().stallTimeout());
    }
  }

  private long stallCheckNanos() {
    return database.context().stallTimeout().dividedBy(10).toNanos();
  }

  /** The transaction that holds a slice. The thread's writer shares its session. */
  private final class LockedSlice implements Claim {
    private final Session session;
    private final String run;
    private final Slice slice;
    private boolean closed;

    LockedSlice(Session session, String run, Slice slice) {
      this.session = session;
      this.run = run;
      this.slice = slice;
    }

    @Override
    public Slice slice() {
      return slice;
    }

    /** On a failed transaction these statements fail, where COMMIT would not. */
    @Override
    public RunRecord prepare(Slice.Result result) {
      database.run(
          "committing slice " + slice.number(),
          same -> {
            if (!database.hasLocks()) {
              runs.lock(session, run);
            }
            if (session.update(
                    "UPDATE "
                        + runs.table("slices")
                        + " SET done = 1, definition = ? WHERE run_id = ? AND slice_number = ? AND"
                        + " done <> 1",
                    Json.write(StoredPlan.of(slice.with(result))),
                    run,
                    slice.number())
                != 1) {
              throw new Failure(
                  Reason.LockConflict,
                  Failure.Kind.INTERRUPTED,
                  "slice " + slice.number() + " was done elsewhere");
            }
            session.update(
                "UPDATE "
                    + runs.table("runs")
                    + " SET "
                    + SqlLedger.COUNTS.stream()
                        .map(column -> column + " = " + column + " + ?")
                        .collect(joining(", "))
                    + " WHERE run_id = ?",
                Stream.concat(
                        StoredRecord.of(new Committed(1, result.counts())).stream()
                            .limit(SqlLedger.COUNTS.size()),
                        Stream.of(run))
                    .toArray());
          });
      // These counts have no columns.
      Committed effects = new Committed(0, result.counts().effects());
      return effects.equals(Committed.NONE)
          ? runs.read(run).orElseThrow(Json::damaged)
          : runs.update(
              run, record -> record.with(draft -> draft.committed = draft.committed.plus(effects)));
    }

    @Override
    public void commit() {
      database.run("committing slice " + slice.number(), Session::commit);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        session.close();
        marked.release(slice.number());
      }
    }
  }
}
