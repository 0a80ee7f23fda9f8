package io.penstock.databases.write;

import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.Ledger;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.function.Consumer;

/** What comes after a run's last slice. Each step is skipped if an earlier attempt has taken it. */
record Finishing(
    SqlDatabase database,
    Output.Tables target,
    TargetTables tables,
    RunHandle run,
    RunTables runTables,
    Steps steps) {
  private static final String SEQUENCES = "post-sequences";

  void run(Session session, Consumer<Ledger.Rows> verify) throws SQLException {
    RunRow row = run.read(session);
    runTables.checkRowsAreThere(session, row, table -> true);
    if (runTables.overwrites()) {
      new Swap(database, target, tables, run, runTables, steps)
          .run(session, row, verify, () -> completeTables(session, row));
    } else {
      completeTables(session, row);
      verify.accept(
          (table, columns) ->
              new WrittenRows(
                  database,
                  tables.writePlan(run.plan().tables().get(table).name(), columns),
                  null));
    }
  }

  private void completeTables(Session session, RunRow row) throws SQLException {
    if (!row.hasBegunFinishing()) {
      checkShardsShareNoKey(session, row);
    }
    for (RunPlan.Table table : run.plan().tables()) {
      if (!table.afterLoad().isEmpty()) {
        buildIndexes(table);
      }
    }
    steps.once(
        session,
        SEQUENCES,
        () -> {
          for (RunPlan.Table table : run.plan().tables()) {
            Sequences.advance(
                session, database.dialect(), tables.target(table.name()), table.columns());
          }
        });
    steps.runUserSql("postSql", target.sql().after());
  }

  RunRecord recordSuccess(Session session) throws SQLException {
    RunRow row = run.read(session);
    // postSql may rightly have moved the rows on.
    boolean rowsRemain =
        row.record().counts().written() > 0
            && (target.sql().after().isEmpty()
                || runTables.firstEmptied(session, row, table -> true, false).isEmpty());
    return session.transaction(
        () -> {
          for (Checkpoint mark :
              run.plan().tables().stream().flatMap(table -> table.marks().stream()).toList()) {
            if (database.context().stateId() != null) {
              new StateRows(database, run.tables(), database.context().stateId())
                  .store(session, run.id(), mark);
            }
          }
          run.update(
              session,
              "finished_by = ?, rows_remain = ?, finished_at = CURRENT_TIMESTAMP",
              run.attempt().owner(),
              rowsRemain ? 1 : 0);
          session.update("DELETE FROM " + run.tables().slices() + " WHERE run_id = ?", run.id());
          return run.read(session).record();
        });
  }

  /**
   * An incremental job upserts whether or not its user meant one shard's rows to replace another's.
   */
  private void checkShardsShareNoKey(Session session, RunRow row) throws SQLException {
    for (RunPlan.Table table : run.plan().tables()) {
      if (table.marks().size() > 1 && !table.fromMarks()) {
        TableInfo info = tables.target(table.name());
        TableName name = info.name();
        long rows =
            session
                .patiently(
                    () ->
                        session.list(
                            "SELECT count(*) FROM " + database.syntax().ownRows(info),
                            count -> count.getLong(1)))
                .get(0);
        long written = row.record().counts().written();
        if (rows < written) {
          throw Failure.mismatch(
              "the shards' "
                  + written
                  + " rows have become "
                  + rows
                  + " in "
                  + name
                  + ", since shards share keys. Give the table a key that tells them apart, and"
                  + " start a new run; mode Ignore keeps one row of each key");
        }
      }
    }
  }

  /** The statements end by removing the comment that asks for them. */
  private void buildIndexes(RunPlan.Table table) {
    TableName name = tables.target(table.name()).name();
    database.run(
        "building the indexes of " + name,
        session -> {
          if (database
              .catalog()
              .table(session, name)
              .filter(now -> now.comment().equals(NewDefinition.UNFINISHED))
              .isPresent()) {
            session.patiently(
                () ->
                    session.transaction(
                        () -> session.execute(String.join(";\n", table.afterLoad()))));
          }
        });
    tables.forget(table.name());
  }
}
