package io.penstock.databases.destination;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.ledger.LedgerTables;
import io.penstock.databases.session.Session;
import io.penstock.databases.tables.TableFinder;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.Run;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** How a destination's tables are written, and whether they keep their rows. */
public final class TargetTables extends TableFinder {

  private static final int LONG_NAME = 52;

  private final SqlDatabase database;
  private final Output.Tables target;

  private final Map<String, TriggerPolicy> policies = new ConcurrentHashMap<>();
  private final Map<String, WritePlan> loads = new ConcurrentHashMap<>();

  private final Map<List<Object>, WritePlan> changes = new ConcurrentHashMap<>();
  private final Map<String, Watched> witnesses = new ConcurrentHashMap<>();

  private record Watched(String witness, boolean onlyOwn) {}

  public TargetTables(SqlDatabase database, Output.Tables target) {
    super(database, target);
    this.database = database;
    this.target = target;
  }

  public TriggerPolicy triggers(String name) {
    TriggerPolicy policy = policies.get(name);
    if (policy == null) {
      TableInfo table = target(name);
      policy =
          TriggerPolicy.of(
              target,
              table,
              database.with(DOING, session -> database.catalog().hooks(session, table.name())));
      policies.put(name, policy);
    }
    return policy;
  }

  public WritePlan writePlan(String name, List<ColumnPair> columns) {
    return WritePlan.of(triggers(name), columns, target.mode(), target.keys().of(name));
  }

  /** How a run's slices of a table are written. Its threads share what they learn. */
  public WritePlan loadPlan(Run run, String name, List<ColumnPair> columns) {
    WritePlan known = loads.get(name);
    if (known != null) {
      return known;
    }
    WritePlan plan =
        target.mode() == Mode.Overwrite
            ? stagingPlan(run, name, columns)
            : writePlan(name, columns);
    return requireNonNullElse(loads.putIfAbsent(name, plan), plan);
  }

  /** How some columns of a table's changes are written. */
  public WritePlan changePlan(String name, List<ColumnPair> columns) {
    WritePlan known = changes.get(List.of(name, columns));
    if (known == null) {
      known = writePlan(name, columns);
      changes.put(List.of(name, columns), known);
    }
    return known;
  }

  /** The table that holds an Overwrite's new rows for the table of an index in the plan. */
  public TableName staging(Run run, int table) {
    return new TableName(
        ledger().schema(),
        TableName.STAGING
            + (database.syntax().longestName() < LONG_NAME
                ? run.id().substring(0, TableName.FEWEST_DIGITS)
                : run.id())
            + (table == 0 ? "" : "_" + table));
  }

  private WritePlan stagingPlan(Run run, String name, List<ColumnPair> columns) {
    TableInfo staging =
        lookUp(staging(run, run.plan().names().indexOf(name)))
            .orElseThrow(
                () ->
                    Failure.destinationChanged("the table that holds this run's new rows is gone"));
    return WritePlan.of(TriggerPolicy.none(target, staging), columns, target.mode(), List.of());
  }

  /** Says so if one of a run's tables has had rows from it, and has none now. */
  public Optional<String> emptied(Run run, IntPredicate among) {
    boolean staged = target.mode() == Mode.Overwrite && !run.record().hasBegunFinishing();
    List<Committed> counts = run.tables();
    return IntStream.range(0, counts.size())
        .filter(among)
        .filter(
            table ->
                counts.get(table).counts().written() > counts.get(table).counts().deferred()
                    && !(staged
                        ? lookUp(staging(run, table)).filter(this::hasRows).isPresent()
                        : hasRows(run.plan().tables().get(table).name())))
        .mapToObj(
            table ->
                "this run has written "
                    + counts.get(table).counts().written()
                    + " rows, but their table "
                    + run.plan().tables().get(table).name()
                    + " is now empty or gone")
        .findFirst();
  }

  /**
   * Says so if a table has lost rows that it had when this was first asked: any, if it holds only a
   * run's rows, and otherwise more than deleting the oldest would explain.
   */
  public Optional<String> thinned(String name, boolean onlyOwn) {
    Witness witness = new Witness(database, target(name));
    Watched known = witnesses.get(name);
    if (known == null) {
      witnesses.put(name, new Watched(witness.take(), onlyOwn));
      return Optional.empty();
    }
    return Optional.of("rows that this run has written to " + name + " are gone")
        .filter(
            finding ->
                onlyOwn ? !witness.isBorneOut(known.witness) : witness.isMostlyGone(known.witness));
  }

  public boolean isWatched(String name) {
    return witnesses.containsKey(name);
  }

  /** As {@link #thinned(String, boolean)}, for all tables that are watched. */
  public Optional<String> thinned() {
    return witnesses.entrySet().stream()
        .flatMap(each -> thinned(each.getKey(), each.getValue().onlyOwn).stream())
        .findFirst();
  }

  /**
   * Says so if a table has fewer rows than a run has inserted. It counts only where no witness has
   * watched all of them.
   */
  public Optional<String> shortOfRows(Run run) {
    RunRecord record = run.record();
    if (target.mode().updates()
        || target.mode().deletes()
        || record.hasBegunFinishing()
        || run.plan().slices() == 1) {
      return Optional.empty();
    }
    List<Committed> counts = run.tables();
    for (int table = 0; table < counts.size(); table++) {
      String name = run.plan().tables().get(table).name();
      long inserted = counts.get(table).counts().written() - counts.get(table).counts().deferred();
      Watched known = witnesses.get(name);
      boolean watched =
          known != null
              && known.onlyOwn
              && !known.witness.isEmpty()
              && record.attempts().size() == 1;
      if (inserted > 0 && !watched && triggers(name).hooks().all().isEmpty()) {
        String rows =
            database
                .syntax()
                .limit("SELECT 1 AS one FROM " + database.syntax().ownRows(target(name)), inserted);
        long found =
            database.with(
                "counting rows",
                session ->
                    session.patiently(
                        () -> session.number("SELECT count(*) FROM (" + rows + ") counted")));
        if (found < inserted) {
          return Optional.of(
              "this run has written " + inserted + " rows to " + name + ", which now has " + found);
        }
      }
    }
    return Optional.empty();
  }

  public boolean hasRows(TableInfo table) {
    return hasRowsIn(database.syntax().quote(table.name()));
  }

  private boolean hasRowsIn(String relation) {
    return database.with(
        "looking into the table",
        session -> database.hasRows(session, "SELECT 1 FROM " + relation));
  }

  /** Whether the job's rows are in the table of a name, unless that is gone. */
  public boolean hasRows(String name) {
    return targetIfThere(name)
        .filter(
            table ->
                table.hasHeirs()
                    ? hasRowsIn(triggers(name).relation(database.syntax()))
                    : hasRows(table))
        .isPresent();
  }

  @Override
  public void forget() {
    super.forget();
    policies.clear();
    changes.clear();
  }

  @Override
  public void forget(String name) {
    super.forget(name);
    policies.remove(name);
  }

  public LedgerTables ledger() {
    return new LedgerTables(database, ledgerSchema());
  }

  /**
   * Fails unless a staging table has its table's types, to which the server would convert its
   * values without a word.
   */
  public void checkTypes(Session session, TableName table, TableName staging, List<String> columns)
      throws SQLException {
    Map<String, String> staged = database.catalog().declaredTypes(session, staging, List.of());
    Map<String, String> now = database.catalog().declaredTypes(session, table, List.of());
    for (String column : columns) {
      if (!Objects.equals(staged.getOrDefault(column, now.get(column)), now.get(column))) {
        throw Failure.mismatch(
            String.format(
                "column \"%s\" of %s has another type than when the run began, so the table keeps"
                    + " its old rows; set a new runKey",
                column, table));
      }
    }
  }

  /**
   * Whether the login may delete a table's rows, and no table but some has rows that could refer to
   * them.
   */
  public boolean mayDeleteFrom(Session session, TableName table, Predicate<TableName> alongWithIt)
      throws SQLException {
    for (Catalog.Reference reference : database.catalog().referencesTo(session, table)) {
      if (!alongWithIt.test(reference.child())
          && database.hasRows(
              session, "SELECT 1 FROM " + database.syntax().quote(reference.child()))) {
        return false;
      }
    }
    return database.catalog().permits(session, Catalog.Privilege.DELETE, table, List.of());
  }
}
