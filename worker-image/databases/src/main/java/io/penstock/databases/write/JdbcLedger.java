package io.penstock.databases.write;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Session;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** One attempt's view of a run's ledger. */
final class JdbcLedger implements Ledger {
  static final String READING = "reading the ledger";
  private static final String WRITING = "writing the ledger";
  private static final String FINISHING = "finishing the run";

  private final SqlDatabase database;
  private final Output.Tables target;
  private final TargetTables tables;
  private final RunHandle run;
  private final LedgerTables ledger;
  private final Steps steps;
  private final RunTables runTables;
  private final Finishing finishing;
  private final FreeSlices freeSlices;
  private final AtomicLong nextStallCheck;

  JdbcLedger(SqlDatabase database, Output.Tables target, TargetTables tables, RunHandle run) {
    this.database = database;
    this.target = target;
    this.tables = tables;
    this.run = run;
    this.ledger = run.tables();
    this.steps = new Steps(database, run, tables, target.sql().timeout());
    this.freeSlices = new FreeSlices(run);
    this.runTables = new RunTables(database, target, tables, run);
    this.finishing = new Finishing(database, target, tables, run, runTables, steps);
    this.nextStallCheck = new AtomicLong(System.nanoTime() + stallCheckNanos());
  }

  @Override
  public RunRecord record() {
    return database.with(READING, run::read).record();
  }

  @Override
  public List<TableCounts> tables() {
    return database.with(READING, session -> runTables.counts(session, run.read(session)));
  }

  @Override
  public List<Slice> slices() {
    return database.with(
        READING,
        session ->
            session.list(
                "SELECT definition FROM "
                    + ledger.slices()
                    + " WHERE run_id = ? ORDER BY slice_number",
                row -> LedgerJson.read(row.getString(1), Slice.class),
                run.id()));
  }

  @Override
  public Set<Integer> slicesDone() {
    return Set.copyOf(
        database.with(
            READING,
            session ->
                session.list(
                    "SELECT slice_number FROM "
                        + ledger.slices()
                        + " WHERE run_id = ? AND done = 1",
                    row -> row.getInt(1),
                    run.id())));
  }

  /** A peer that holds one has renewed it already. */
  @Override
  public void renew(List<Slice> slices) {
    String thisOne = " WHERE run_id = ? AND slice_number = ? AND done = 0";
    for (Slice slice : slices) {
      database.run(
          WRITING,
          session ->
              session.transaction(
                  () ->
                      session.isTrue(
                              "SELECT TRUE FROM "
                                  + ledger.slices()
                                  + thisOne
                                  + " FOR UPDATE SKIP LOCKED",
                              run.id(),
                              slice.number())
                          && session.update(
                                  "UPDATE " + ledger.slices() + " SET definition = ?" + thisOne,
                                  LedgerJson.write(slice),
                                  run.id(),
                                  slice.number())
                              == 1));
    }
  }

  @Override
  public List<String> supersededTags() {
    return run.supersededTags();
  }

  @Override
  public boolean tryExclusively(Runnable action) {
    return database.with(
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
    steps.runUserSql("preSql", target.sql().before());
    tables.notePrepared();
  }

  @Override
  public void storePlan(RunPlan plan, List<Slice> slices) {
    database.run(
        WRITING,
        session -> {
          if (runTables.overwrites()) {
            new Shadows(database, run).removeAbandoned(session, plan.fingerprint());
          }
          for (int table = 0; runTables.overwrites() && table < plan.tables().size(); table++) {
            runTables
                .overwrite(plan.tables().get(table))
                .createShadow(session, runTables.shadow(table));
          }
          session.transaction(
              () -> {
                run.update(
                    session, "plan = ?, slices_total = ?", LedgerJson.write(plan), slices.size());
                new TableRows(ledger, run.id(), plan).create(session);
                forgetVoidMarks(session, plan);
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
    tables.notePrepared();
    database.run(
        READING, session -> runTables.checkRowsAreThere(session, run.read(session), table -> true));
  }

  @Override
  public Claim claim(IntFunction<List<ColumnPair>> columnsOfTable) {
    return database.with(
        "claiming a slice",
        session -> {
          endStalledPeers(session);
          Optional<Slice> free = freeSlices.lockOne(session);
          RunRow row = run.read(session);
          if (free.isEmpty()) {
            return new Claim(row.record(), null);
          }
          // Only a held slice proves that no peer has finished the run and moved its tables.
          Slice slice = free.get();
          WritePlan plan =
              runTables.writePlan(slice.table(), () -> columnsOfTable.apply(slice.table()));
          if (plan.table().storage() == TableInfo.Storage.UNLOGGED) {
            runTables.checkRowsAreThere(session, row, table -> table == slice.table());
          }
          SkippedTriggers triggers = new SkippedTriggers(session);
          triggers.skip(plan.triggers());
          boolean loadedElsewhere =
              slice.loads() != null
                  && !new StateRows(database, ledger, requireNonNull(database.context().stateId()))
                      .store(session, run.id(), slice.loads());
          return new Claim(
              row.record(),
              new SliceTransaction(
                  database,
                  database.borrow(),
                  run,
                  tables,
                  plan,
                  slice,
                  triggers,
                  loadedElsewhere));
        });
  }

  @Override
  public RunRecord fail(Reason reason, String message, Slice slice, Rejects rejects) {
    return database.with(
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
                        slice.number(),
                        run.plan().tables().get(slice.table()).columns(),
                        rejects,
                        RejectStore.State.RolledBack);
                  }
                  return run.read(session).record();
                }));
  }

  @Override
  public void afterCopy(Consumer<Rows> verify) {
    database.run(FINISHING, session -> finishing.run(session, verify));
  }

  @Override
  public void failVerification(String message) {
    database.run(
        WRITING,
        session ->
            run.update(
                session,
                "failure_reason = ?, failure_message = ?",
                Reason.VerificationFailed.name(),
                message));
  }

  @Override
  public RunRecord succeed() {
    return database.with(FINISHING, finishing::recordSuccess);
  }

  /**
   * If a reload fails, the next run must not go on from the mark of the rows that were there
   * before.
   */
  private void forgetVoidMarks(Session session, RunPlan plan) throws SQLException {
    for (RunPlan.Table table : plan.tables()) {
      for (Checkpoint mark : table.fromMarks() ? List.<Checkpoint>of() : table.marks()) {
        new StateRows(database, ledger, requireNonNull(database.context().stateId()))
            .forget(session, mark);
      }
    }
  }

  private void endStalledPeers(Session session) throws SQLException {
    long due = nextStallCheck.get();
    if (System.nanoTime() - due > 0
        && nextStallCheck.compareAndSet(due, System.nanoTime() + stallCheckNanos())) {
      database
          .dialect()
          .sessions()
          .endStalled(
              session,
              Role.DESTINATION.mark(run.attempt().tag()),
              database.context().stallTimeout());
    }
  }

  private long stallCheckNanos() {
    return database.context().stallTimeout().dividedBy(10).toNanos();
  }
}
