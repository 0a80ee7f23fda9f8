package io.penstock.databases.destination;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.Target;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Role;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RejectStore;
import io.penstock.engine.connector.Rejects;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One attempt's view of a run's ledger. */
final class JdbcLedger implements Ledger {
  private static final String READING = "reading the ledger";
  private static final String WRITING = "writing the ledger";
  private static final String SWAP = "post-swap";
  private static final String SEQUENCES = "post-sequences";

  private final Pool pool;
  private final Target target;
  private final TargetTables tables;
  private final RunHandle run;
  private final LedgerTables ledger;
  private final Steps steps;
  private final Overwrite overwrite;
  private final AtomicLong nextStallCheck;
  private @Nullable WritePlan writePlan;

  JdbcLedger(Pool pool, Target target, TargetTables tables, RunHandle run) {
    this.pool = pool;
    this.target = target;
    this.tables = tables;
    this.run = run;
    this.ledger = run.tables();
    this.steps = new Steps(pool, run, target.sqlTimeout());
    this.overwrite = new Overwrite(pool, target, tables);
    this.nextStallCheck = new AtomicLong(System.nanoTime() + stallCheckNanos());
  }

  @Override
  public RunRecord record() {
    return pool.with(READING, run::read).record();
  }

  @Override
  public List<String> supersededTags() {
    return run.supersededTags();
  }

  @Override
  public boolean tryExclusively(Runnable action) {
    return pool.with(
        "locking the run",
        session ->
            ledger
                .tryLocked(
                    session,
                    run.id(),
                    () -> {
                      action.run();
                      return true;
                    })
                .isPresent());
  }

  @Override
  public void beforeCopy() {
    runUserSql("preSql", target.preSql());
  }

  @Override
  public void storePlan(RunPlan plan, List<Slice> slices) {
    pool.run(
        WRITING,
        session -> {
          if (overwrites()) {
            overwrite.createShadow(session, run.id());
          }
          session.transaction(
              () -> {
                run.update(
                    session, "plan = ?, slices_total = ?", LedgerJson.write(plan), slices.size());
                try (Inserts rows =
                    new Inserts(
                        session, ledger.slices() + " (run_id, slice_number, definition, done)")) {
                  for (Slice slice : slices) {
                    rows.add(run.id(), slice.number(), LedgerJson.write(slice), 0);
                  }
                }
                return true;
              });
        });
  }

  @Override
  public void checkRowsAreThere() {
    pool.run(READING, session -> checkRowsAreThere(session, run.read(session)));
  }

  @Override
  public Claim claim(List<Column> columns) {
    return pool.with(
        "claiming a slice",
        session -> {
          endStalledPeers(session);
          session.begin();
          List<String> free =
              session.strings(
                  "SELECT definition FROM "
                      + ledger.slices()
                      + " WHERE run_id = ? AND done = 0 ORDER BY slice_number LIMIT 1 FOR UPDATE"
                      + " SKIP LOCKED",
                  run.id());
          RunRow row = run.read(session);
          if (free.isEmpty()) {
            return new Claim(row.record(), null);
          }
          // Only a held slice proves that no peer has finished the run and moved its tables.
          WritePlan plan = writePlan(columns);
          if (plan.table().storage() == TableInfo.Storage.UNLOGGED) {
            checkRowsAreThere(session, row);
          }
          return new Claim(
              row.record(),
              new SliceTransaction(
                  pool, pool.borrow(), run, plan, LedgerJson.read(free.get(0), Slice.class)));
        });
  }

  @Override
  public RunRecord fail(Reason reason, String message, int slice, Rejects rejects) {
    return pool.with(
        WRITING,
        session ->
            session.transaction(
                () -> {
                  if (run.tryUpdate(
                      session,
                      "failure_reason = ?, failure_message = ?, failure_dirty = ?",
                      "failure_reason IS NULL",
                      reason.name(),
                      message,
                      rejects.count())) {
                    RejectRows.save(
                        session,
                        ledger,
                        run.id(),
                        slice,
                        requireNonNull(run.read(session).record().plan()).columns(),
                        rejects,
                        RejectStore.State.RolledBack);
                  }
                  return run.read(session).record();
                }));
  }

  @Override
  public RunRecord finish(List<String> columns) {
    return pool.with(
        "finishing the run",
        session -> {
          RunRow row = run.read(session);
          checkRowsAreThere(session, row);
          long written = row.record().counts().written();
          if (overwrites()) {
            if (written == 0 && !target.allowEmpty()) {
              throw Failure.permanent(
                  Reason.SourceEmpty,
                  "the source has no rows, so Overwrite left the destination as it was; set"
                      + " destination.allowEmpty to empty it");
            }
            // Two swaps at once would each miss the other's new rows, and keep both.
            ledger.locked(
                session,
                "overwrite " + target.table(),
                target.sqlTimeout(),
                () -> {
                  steps.once(
                      session, SWAP, () -> overwrite.swap(session, run.id(), columns, written));
                  return true;
                });
            overwrite.dropShadow(session, run.id());
          }
          steps.once(
              session,
              SEQUENCES,
              () -> Sequences.advance(session, pool.dialect(), tables.target(), columns));
          runUserSql("postSql", target.postSql());
          // postSql may rightly have moved the rows on.
          boolean rowsRemain =
              written > 0
                  && (target.postSql().isEmpty() || hasRows(session, tables.targetIfThere()));
          return session.transaction(
              () -> {
                run.update(
                    session,
                    "finished_by = ?, rows_remain = ?, finished_at = CURRENT_TIMESTAMP",
                    run.attempt().owner(),
                    rowsRemain ? 1 : 0);
                session.update("DELETE FROM " + ledger.slices() + " WHERE run_id = ?", run.id());
                return run.read(session).record();
              });
        });
  }

  private void runUserSql(String stage, List<String> statements) {
    if (!statements.isEmpty()) {
      tables.forget();
      steps.runUserSql(stage, statements);
      tables.forget();
    }
  }

  private void checkRowsAreThere(Session session, RunRow row) throws SQLException {
    boolean finished = row.record().finishedBy() != null;
    long written = row.record().counts().written();
    if (written == 0 || (finished ? !row.rowsRemain() : row.hasBegunFinishing())) {
      return;
    }
    if (!hasRows(
            session,
            overwrites() && !finished
                ? tables.lookUp(overwrite.shadow(run.id()))
                : tables.targetIfThere())
        && (finished || !run.read(session).hasBegunFinishing())) {
      throw destinationChanged(
          "this run has written " + written + " rows, but their table is now empty or gone");
    }
  }

  private boolean hasRows(Session session, Optional<TableInfo> table) throws SQLException {
    return table.isPresent()
        && session.hasRows("SELECT 1 FROM " + pool.dialect().syntax().quote(table.get().name()));
  }

  private synchronized WritePlan writePlan(List<Column> columns) {
    if (writePlan == null) {
      TableInfo table =
          overwrites()
              ? tables
                  .lookUp(overwrite.shadow(run.id()))
                  .orElseThrow(
                      () -> destinationChanged("the table that holds this run's new rows is gone"))
              : tables.target();
      writePlan = WritePlan.of(table, columns, target.mode(), target.keys());
    }
    return writePlan;
  }

  private void endStalledPeers(Session session) throws SQLException {
    long due = nextStallCheck.get();
    if (System.nanoTime() - due > 0
        && nextStallCheck.compareAndSet(due, System.nanoTime() + stallCheckNanos())) {
      pool.dialect()
          .sessions()
          .endStalled(
              session, Role.DESTINATION.mark(run.attempt().tag()), pool.settings().stallTimeout());
    }
  }

  private long stallCheckNanos() {
    return pool.settings().stallTimeout().dividedBy(10).toNanos();
  }

  private boolean overwrites() {
    return target.mode() == Target.Mode.Overwrite;
  }

  private static Failure destinationChanged(String finding) {
    return Failure.permanent(
        Reason.DestinationChanged, finding + "; set a new runKey to copy everything again");
  }
}
