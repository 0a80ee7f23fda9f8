package io.penstock.databases.destination;

import io.penstock.databases.Target;
import io.penstock.databases.jdbc.NewTable;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Memory;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.connector.TableCounts;
import java.sql.SQLException;
import java.util.List;

/** What comes after a run's last slice. Each step is skipped if an earlier attempt has taken it. */
record Finishing(
    Pool pool,
    Target target,
    TargetTables tables,
    RunHandle run,
    RunTables runTables,
    Steps steps) {
  private static final String SEQUENCES = "post-sequences";

  void completeTables(Session session) throws SQLException {
    RunRow row = run.read(session);
    runTables.checkRowsAreThere(session, row, table -> true);
    if (runTables.overwrites()) {
      swap(session, row);
    }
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
                session, pool.dialect(), tables.target(table.name()), table.columns());
          }
        });
  }

  RunRecord recordSuccess(Session session) throws SQLException {
    RunRow row = run.read(session);
    // postSql may rightly have moved the rows on.
    boolean rowsRemain =
        row.record().counts().written() > 0
            && (target.postSql().isEmpty()
                || runTables.firstEmptied(session, row, table -> true, false).isEmpty());
    return session.transaction(
        () -> {
          for (Memory mark :
              run.plan().tables().stream().flatMap(table -> table.marks().stream()).toList()) {
            if (target.stateId() != null) {
              new StateRows(pool, run.tables(), target.stateId()).store(session, run.id(), mark);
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
        TableName name = tables.target(table.name()).name();
        long rows =
            session
                .patiently(
                    () ->
                        session.list(
                            "SELECT count(*) FROM " + pool.dialect().syntax().quote(name),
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

  private void swap(Session session, RunRow row) throws SQLException {
    List<RunPlan.Table> planned = run.plan().tables();
    List<TableCounts> counts = runTables.counts(session, row);
    for (int table = 0; table < planned.size() && !target.has(Target.Option.ALLOW_EMPTY); table++) {
      // Among many tables some are always empty, which is no loss where their destinations are too.
      if (counts.get(table).written() == 0
          && !(target.has(Target.Option.MANY_TABLES) && planned.get(table).wasEmpty())) {
        throw emptySource(planned.get(table).name());
      }
    }
    if (planned.isEmpty() && !target.has(Target.Option.ALLOW_EMPTY)) {
      throw emptySource("the table");
    }
    for (int index = 0; index < planned.size(); index++) {
      int number = index;
      RunPlan.Table table = planned.get(number);
      Overwrite overwrite = runTables.overwrite(table);
      // Two swaps at once would each miss the other's new rows, and keep both.
      run.tables()
          .locked(
              session,
              "overwrite " + table.name(),
              target.sqlTimeout(),
              () -> {
                steps.once(
                    session,
                    "post" + number,
                    () ->
                        overwrite.swap(
                            session,
                            runTables.shadow(number),
                            table.columns(),
                            counts.get(number).written()));
                return true;
              });
      overwrite.dropShadow(session, runTables.shadow(number));
    }
  }

  /** The statements end by removing the comment that asks for them. */
  private void buildIndexes(RunPlan.Table table) {
    TableName name = tables.target(table.name()).name();
    pool.run(
        "building the indexes of " + name,
        session -> {
          if (pool.dialect()
              .catalog()
              .table(session, name)
              .filter(now -> now.comment().equals(NewTable.UNFINISHED))
              .isPresent()) {
            session.patiently(
                () ->
                    session.transaction(
                        () -> session.execute(String.join(";\n", table.afterLoad()))));
          }
        });
    tables.forget(table.name());
  }

  private static Failure emptySource(String table) {
    return Failure.permanent(
        Reason.SourceEmpty,
        "the source has no rows for "
            + table
            + ", so Overwrite left the destination as it was; set destination.allowEmpty to empty"
            + " it");
  }
}
