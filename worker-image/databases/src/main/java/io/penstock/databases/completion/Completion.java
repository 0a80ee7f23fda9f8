package io.penstock.databases.completion;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.tables.UserSql;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.spi.Run;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a run's tables get once they have all their rows: indexes, statistics, sequences and
 * postSql.
 */
public record Completion(
    SqlDatabase database, Output.Tables target, TargetTables tables, Run run, RunPlan plan) {
  private static final Run.Step INDEXES = new Run.Step("post-indexes", "building indexes", true);
  private static final Run.Step SEQUENCES =
      new Run.Step("post-sequences", "advancing sequences", true);

  /** Returns what the server would not give a new table. */
  public List<Omission> complete() {
    List<RunPlan.Table> planned = plan.tables();
    RunRecord record = run.record();
    for (RunPlan.Table table : planned) {
      if (table.marks().stream().filter(each -> !each.column().isEmpty()).count() > 1
          && !table.fromMarks()
          && !record.hasTouchedItsRows()) {
        checkShardsShareNoKey(tables.target(table.name()), record.committed().counts().written());
      }
    }
    // From here on, no later attempt takes rows back.
    if (planned.stream().anyMatch(table -> !table.afterLoad().isEmpty())) {
      run.once(INDEXES, () -> {});
    }
    List<Omission> refused =
        new AfterLoad(database, tables, plan)
            .complete(
                () -> {
                  if (target.mode() != Mode.Overwrite && !record.steps().contains(SEQUENCES.id())) {
                    analyze(Set.of());
                  }
                });
    database.run(
        SEQUENCES.name(),
        session ->
            session.inTransaction(
                same ->
                    run.once(
                        SEQUENCES,
                        () ->
                            planned.forEach(
                                table ->
                                    advanceSequences(
                                        database, tables.target(table.name()), table.columns())))));
    new UserSql(database, tables, run, target.sql().timeout()).run("postSql", target.sql().after());
    return refused;
  }

  /**
   * Gathers the statistics of the tables that hold only the run's rows. MySQL commits for that, so
   * an Overwrite does it after its swap.
   */
  public void analyze(Set<String> except) {
    List<Committed> counts = run.tables();
    boolean replaced = target.mode() == Mode.Overwrite && target.overwriteWhere() == null;
    new AfterLoad(database, tables, plan)
        .analyze(
            IntStream.range(0, counts.size())
                .filter(
                    table ->
                        counts.get(table).counts().written() > 0
                            && (replaced || plan.tables().get(table).wasEmpty()))
                .mapToObj(table -> plan.tables().get(table).name())
                .filter(name -> !except.contains(name) && tables.isThere(name))
                .map(name -> tables.target(name).name())
                .toList());
  }

  /** Moves sequences past loaded keys, so that the application's next insert does not collide. */
  public static void advanceSequences(SqlDatabase database, TableInfo table, List<String> loaded) {
    for (ColumnInfo column : table.columns()) {
      if (column.sequence() != null && loaded.contains(column.name())) {
        database.run(
            SEQUENCES.name(),
            session ->
                session.patiently(
                    () -> {
                      database.dialect().schema().advanceSequence(session, table.name(), column);
                      return true;
                    }));
      }
    }
  }

  /**
   * An incremental job upserts whether or not its user meant one shard's rows to replace another's.
   */
  private void checkShardsShareNoKey(TableInfo table, long written) {
    long rows =
        database.with(
            "counting rows",
            session ->
                session.patiently(
                    () ->
                        session.number(
                            "SELECT count(*) FROM " + database.syntax().ownRows(table))));
    if (rows < written) {
      throw Failure.mismatch(
          String.format(
              "the shards' %s rows have become %s in %s, since shards share keys. Give the table a"
                  + " key that tells them apart, and start a new run; mode Ignore keeps one row of"
                  + " each key",
              written, rows, table.name()));
    }
  }
}
