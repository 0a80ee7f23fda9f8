package io.penstock.databases.clickhouse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Role;
import io.penstock.databases.tables.TableFinder;
import io.penstock.databases.tables.UserSql;
import io.penstock.engine.Failure;
import io.penstock.engine.ledger.keyvalue.KeyValueLedger;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Leftovers;
import io.penstock.engine.spi.Run;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A ClickHouse database as a destination. A run's rows wait in {@link Staging} until all have been
 * copied.
 */
final class ClickHouseDestination implements Destination {
  private static final Run.Step PUBLISH = new Run.Step("post-publish", "moving the new rows", true);
  private static final int BITS_OF_A_SESSION = 32;

  private final SqlDatabase database;
  private final Output.Tables target;
  private final TableFinder tables;
  private final KeyValueLedger ledger;
  private final Map<String, ClickHouseTable> known = new ConcurrentHashMap<>();
  private final AtomicLong writes = new AtomicLong();

  ClickHouseDestination(Dialect dialect, Output.Tables target, WorkerContext context) {
    this.database = new SqlDatabase(dialect, target.location(), Role.DESTINATION, context, null);
    this.target = target;
    this.tables = new TableFinder(database, target);
    this.ledger = new KeyValueLedger(new LedgerTable(database, schema()), context);
  }

  @Override
  public Commit commit() {
    return new Commit(false, true, true);
  }

  @Override
  public LedgerStore ledger() {
    return ledger;
  }

  @Override
  public ClickHouseTable table(String name) {
    return known.computeIfAbsent(name, same -> new ClickHouseTable(database, target, tables, name));
  }

  @Override
  public Optional<String> missingRows(Run run) {
    RunRecord record = run.record();
    if (record.isFinished()) {
      return emptiedTable(run);
    }
    Staging staging = stagingOf(run.id());
    List<Slice> slices = run.slices();
    Set<TableName> there = staging.tables();
    return Optional.of("a table that holds this run's new rows is gone")
        .filter(
            finding ->
                !record.hasBegunFinishing()
                    && slices.stream()
                        .anyMatch(
                            slice ->
                                slice.isDone()
                                    && !there.contains(
                                        staging.ofSlice(slice.table(), slice.number()))));
  }

  /**
   * Of the runs that share marks, only the latest may go on. Any other is given up once it has
   * rested for a day.
   */
  @Override
  public void takeTurn(Run run) {
    ledger.takeTurn(run.id(), other -> settle(run, other, true));
    Staging.runs(database, schema())
        .forEach(
            (other, idle) -> {
              if (!other.equals(run.id()) && run.isRelatedTo(other)) {
                settle(run, other, idle);
              }
            });
  }

  @Override
  public void prepare(Run run) {
    new UserSql(database, tables, run, target.sql().timeout()).run("preSql", target.sql().before());
    known.clear();
  }

  @Override
  public void stage(Run run, RunPlan plan) {
    for (int table = 0; target.mode() == Mode.Overwrite && table < plan.tables().size(); table++) {
      stagingOf(run.id()).createForOverwrite(table, tables.target(plan.tables().get(table).name()));
    }
  }

  @Override
  public void discardUnfinished(Run run) {
    List<Attempt> attempts = run.record().attempts();
    stagingOf(run.id()).discardUploads(attempts.subList(0, attempts.size() - 1));
  }

  @Override
  public Optional<String> publish(Run run) {
    Staging staging = stagingOf(run.id());
    List<RunPlan.Table> planned = run.plan().tables();
    for (int table = 0;
        target.overwriteWhere() != null
            && table < planned.size()
            && !run.record().hasBegunFinishing();
        table++) {
      staging.checkWholePartitions(
          table,
          tables.target(planned.get(table).name()).name(),
          tables.scope(),
          planned.get(table).slices() > 0);
    }
    run.once(PUBLISH, () -> deliver(run.id(), run.plan()));
    new UserSql(database, tables, run, target.sql().timeout()).run("postSql", target.sql().after());
    return Optional.empty();
  }

  @Override
  public VersionedChanges changes() {
    return new VersionedChanges(
        database,
        this::table,
        () -> (ledger.epoch() << BITS_OF_A_SESSION) + writes.incrementAndGet());
  }

  @Override
  public Optional<List<Long>> empty(List<String> names) {
    names.forEach(changes()::deleteAll);
    return Optional.of(List.of());
  }

  @Override
  public Leftovers leftovers() {
    return new Leftovers() {
      @Override
      public Map<String, List<String>> list() {
        return Staging.runs(database, schema()).keySet().stream()
            .collect(
                toMap(
                    run -> run,
                    run -> List.of(stagingOf(run).tables().size() + " staging tables")));
      }

      @Override
      public void remove(String run, BooleanSupplier giveUp) {
        if (giveUp.getAsBoolean()) {
          stagingOf(run).dropAll(name -> true);
        }
      }
    };
  }

  @Override
  public void forgetTables() {
    tables.forget();
    known.clear();
  }

  @Override
  public void abort() {
    database.abort();
  }

  @Override
  public void close() {
    database.close();
  }

  /** A run that has begun to move its rows is never taken back, so its marks count from then on. */
  private void deliver(String run, RunPlan plan) {
    Staging staging = stagingOf(run);
    ledger.rememberMarks(run, plan);
    for (int table = 0; table < plan.tables().size(); table++) {
      staging.deliver(table, tables.target(plan.tables().get(table).name()).name(), tables.scope());
    }
    staging.dropAll(name -> true);
  }

  private void settle(Run run, String other, boolean mayGiveUp) {
    if (ledger.read(other).isEmpty()) {
      return;
    }
    boolean givenUp = mayGiveUp && run.discard(other, record -> !record.hasBegunFinishing());
    RunRecord record = ledger.read(other).orElseThrow();
    if (givenUp || record.isFinished() || record.steps().contains(PUBLISH.id())) {
      stagingOf(other).dropAll(name -> true);
    } else if (record.hasBegunFinishing()) {
      RunPlan plan = ledger.plan(other).orElseThrow();
      if (!plan.fingerprint().equals(database.context().job().fingerprint())) {
        throw Failure.permanent(
            Reason.SpecChanged,
            "the job's run "
                + record.key()
                + " has moved only some of its rows in, and copies something else than the job does"
                + " now; undo the edit, and run it with that runKey first");
      }
      deliver(other, plan);
      ledger.update(
          other,
          same ->
              same.with(
                  draft -> {
                    draft.stepStarted = null;
                    draft.steps.add(PUBLISH.id());
                  }));
    }
  }

  private String schema() {
    return requireNonNullElse(target.location().ledgerSchema(), target.location().database());
  }

  private Staging stagingOf(String run) {
    return new Staging(database, schema(), run);
  }
}
