package io.penstock.databases;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.completion.AfterLoad;
import io.penstock.databases.completion.Completion;
import io.penstock.databases.completion.DroppedIndexes;
import io.penstock.databases.completion.SideBySide;
import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.ledger.SqlLedger;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Sessions;
import io.penstock.databases.staging.LeftoverTables;
import io.penstock.databases.staging.Overwrite;
import io.penstock.databases.staging.StagedChanges;
import io.penstock.databases.staging.StagingTables;
import io.penstock.databases.tables.UserSql;
import io.penstock.databases.write.SqlChangeWriter;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.spi.ChangeWriter;
import io.penstock.engine.spi.DeferredChanges;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Leftovers;
import io.penstock.engine.spi.Run;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A database as a destination. */
public final class SqlDestination implements Destination {
  private final SqlDatabase database;
  private final Output.Tables target;
  private final TargetTables tables;
  private final LedgerStore ledger;
  private final Set<Omission> refused = ConcurrentHashMap.newKeySet();
  private final List<String> notes = new CopyOnWriteArrayList<>();

  public SqlDestination(Dialect dialect, Output.Tables target, WorkerContext context) {
    this.database = new SqlDatabase(dialect, target.location(), Role.DESTINATION, context, null);
    this.target = target;
    this.tables = new TargetTables(database, target);
    this.ledger = new SqlLedger(database, tables::ledger);
  }

  @Override
  public Destination.Commit commit() {
    return new Destination.Commit(true, target.mode() == Mode.Overwrite);
  }

  @Override
  public LedgerStore ledger() {
    return ledger;
  }

  @Override
  public DestinationTable table(String name) {
    return new SqlDestinationTable(database, target, tables, ledger, name);
  }

  @Override
  public Optional<String> missingRows(Run run) {
    return tables.emptied(run, table -> true).or(tables::thinned).or(() -> tables.shortOfRows(run));
  }

  @Override
  public Remarks remarks() {
    Sessions sessions = database.dialect().sessions();
    return database.with(
        "looking at the server",
        session -> {
          Remarks server = sessions.remarksOnWriting(session);
          List<String> obstacles = new ArrayList<>(server.obstacles());
          if (sessions.isReadOnly(session)) {
            obstacles.add(
                database.server()
                    + " is read-only; name its primary, or wait for its failover to end");
          }
          obstacles.addAll(tables.ledger().obstaclesToCreating(session));
          return new Remarks(
              obstacles,
              Stream.concat(sessions.notes().stream(), server.notes().stream()).toList());
        });
  }

  @Override
  public void checkTogether(List<String> names) {
    if (commit().staged()) {
      new Overwrite(database, target, tables).check(names);
    }
  }

  @Override
  public void prepare(Run run) {
    new UserSql(database, tables, run, target.sql().timeout()).run("preSql", target.sql().before());
  }

  @Override
  public void resume(Run run) {
    new AfterLoad(database, tables, run.plan()).buildKeys();
  }

  @Override
  public void stage(Run run, RunPlan plan) {
    if (target.has(Output.Option.DEFER_INDEXES)) {
      new DroppedIndexes(database, tables).drop(plan);
    }
    if (commit().staged()) {
      new Overwrite(database, target, tables).stage(staging(run), plan);
    }
  }

  @Override
  public Optional<DeferredChanges> deferred(Run run) {
    return Optional.of(new StagedChanges(database, tables, staging(run)));
  }

  @Override
  public Optional<List<Long>> empty(List<String> names) {
    List<TableInfo> all = names.stream().map(tables::target).toList();
    Changes changes =
        new Changes(
            all.stream().map(table -> new Changes.Deletion(table, "1 = 1")).toList(), List.of());
    return database.with(
        "taking rows back",
        session -> {
          for (TableInfo table : all) {
            if (!tables.mayDeleteFrom(session, table.name(), changes::touches)) {
              return Optional.empty();
            }
          }
          return Optional.of(
              session.patiently(() -> database.bulk().apply(session, changes)).deleted());
        });
  }

  @Override
  public ChangeWriter changes() {
    return database.with("changing rows", session -> new SqlChangeWriter(database, tables));
  }

  @Override
  public Leftovers leftovers() {
    return new LeftoverTables(database, tables);
  }

  @Override
  public void forgetTables() {
    tables.forget();
  }

  @Override
  public List<String> droppedIndexes() {
    return new DroppedIndexes(database, tables).list();
  }

  @Override
  public Optional<String> restoreIndexes() {
    return new DroppedIndexes(database, tables)
        .restore(Set.of(), new SideBySide(database, database.context().threads().own()));
  }

  @Override
  public void complete(Run run) {
    restoreIndexesOf(run);
    refused.addAll(completion(run).complete());
  }

  @Override
  public Optional<String> publish(Run run) {
    if (commit().staged()) {
      Set<String> barelyChanged =
          new Overwrite(database, target, tables)
              .swap(staging(run), () -> refused.addAll(completion(run).complete()));
      restoreIndexesOf(run);
      completion(run).analyze(barelyChanged);
    }
    return Stream.concat(
            refused.isEmpty()
                ? Stream.empty()
                : Stream.of("after the load, " + Omission.inBrief(refused)),
            notes.stream())
        .reduce((one, other) -> one + "; " + other);
  }

  @Override
  public void endSessions(List<String> tags) {
    database.endSessions(tags);
  }

  @Override
  public void abort() {
    database.abort();
  }

  @Override
  public void close() {
    database.close();
  }

  /** Another worker may have changed the plan, for a table that it has created again. */
  private Completion completion(Run run) {
    boolean mayDiffer =
        target.has(Output.Option.CREATE_TABLE)
            && database.context().threads().own() < database.context().threads().granted();
    return new Completion(
        database,
        target,
        tables,
        run,
        mayDiffer ? ledger.plan(run.id()).orElseThrow() : run.plan());
  }

  private void restoreIndexesOf(Run run) {
    new DroppedIndexes(database, tables)
        .restore(
            run.plan().tables().stream().map(RunPlan.Table::target).collect(toSet()),
            SideBySide.of(database, run.plan()))
        .ifPresent(notes::add);
  }

  private StagingTables staging(Run run) {
    return new StagingTables(database, tables, ledger, run);
  }
}
