package io.penstock.databases.completion;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDdl;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a run's new tables their keys, indexes and constraints, and its freshly filled ones their
 * statistics.
 */
public final class AfterLoad {
  private static final Logger LOG = LoggerFactory.getLogger(AfterLoad.class);

  /** Those that would come again, as opposed to a lost connection, a lock or a full disk. */
  private static final Set<Errors.Kind> REFUSALS =
      EnumSet.of(Errors.Kind.DATA, Errors.Kind.MISSING, Errors.Kind.PERMISSION, Errors.Kind.OTHER);

  private record Task(String table, TableDdl.Step step) {}

  private final SqlDatabase database;
  private final TargetTables tables;
  private final RunPlan plan;
  private final SideBySide sideBySide;
  private final List<Omission> refused = new CopyOnWriteArrayList<>();

  public AfterLoad(SqlDatabase database, TargetTables tables, RunPlan plan) {
    this.database = database;
    this.tables = tables;
    this.plan = plan;
    this.sideBySide = SideBySide.of(database, plan);
  }

  /** For a load that goes on, and must find the rows that it has written. */
  public void buildKeys() {
    take(
        open(
            plan.tables().stream()
                .filter(
                    table ->
                        table.afterLoad().stream()
                            .anyMatch(step -> step.stage() == TableDdl.Stage.KEYS))
                .toList()),
        TableDdl.Stage.KEYS);
  }

  /**
   * Returns what the server has refused. {@code beforeConstraints} may gather the statistics that
   * their checks profit from.
   */
  List<Omission> complete(Runnable beforeConstraints) {
    List<Task> tasks = open(plan.tables());
    take(tasks, TableDdl.Stage.KEYS);
    take(tasks, TableDdl.Stage.INDEXES);
    beforeConstraints.run();
    take(tasks, TableDdl.Stage.CONSTRAINTS);
    take(tasks, TableDdl.Stage.VALIDATION);
    tasks.stream()
        .filter(task -> task.step.stage() == TableDdl.Stage.LAST)
        .collect(
            groupingBy(
                Task::table,
                LinkedHashMap::new,
                Collectors.mapping(task -> task.step.sql(), Collectors.toList())))
        .forEach(
            (table, statements) -> {
              database.run("finishing " + table, session -> session.executeAll(statements));
              tables.forget(table);
            });
    return refused;
  }

  /** Statistics are no part of the result, so a refusal is passed over. */
  void analyze(List<TableName> names) {
    sideBySide.forEach(
        names,
        (session, table) ->
            Optional.ofNullable(database.dialect().schema().analyze(table))
                .ifPresent(sql -> attempt(session, sql, "analyzing " + table, true)));
  }

  /**
   * The steps that are not done, of the tables that are not finished. A table's second step comes
   * after all tables' first.
   */
  private List<Task> open(List<RunPlan.Table> planned) {
    Map<Task, Integer> places = new LinkedHashMap<>();
    for (RunPlan.Table table : planned) {
      if (table.afterLoad().isEmpty()) {
        continue;
      }
      tables.forget(table.name());
      if (tables.isThere(table.name())
          && tables.target(table.name()).comment().equals(NewDefinition.UNFINISHED)) {
        TableName name = tables.target(table.name()).name();
        Set<String> done =
            database.with(
                "reading the catalog",
                session -> database.dialect().schema().partsOf(session, name));
        IntStream.range(0, table.afterLoad().size())
            .filter(place -> !done.contains(table.afterLoad().get(place).makes()))
            .forEach(
                place -> places.put(new Task(table.name(), table.afterLoad().get(place)), place));
      }
    }
    return places.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  private void take(List<Task> all, TableDdl.Stage stage) {
    List<Task> tasks = all.stream().filter(task -> task.step.stage() == stage).toList();
    if (stage == TableDdl.Stage.CONSTRAINTS) {
      tasks.forEach(task -> sideBySide.forEach(List.of(task), this::perform));
    } else {
      sideBySide.forEach(tasks, this::perform);
    }
    tasks.forEach(task -> tables.forget(task.table));
  }

  private void perform(Session session, Task task) {
    Omission omission = task.step.ifRefused();
    boolean moot =
        task.step.stage() == TableDdl.Stage.VALIDATION
            && refused.stream()
                .anyMatch(earlier -> omission != null && earlier.name().equals(omission.name()));
    if (!moot
        && !attempt(
            session,
            task.step.sql(),
            "completing " + (omission == null ? task.table : omission.name()),
            omission != null)) {
      refused.add(requireNonNull(omission));
    }
  }

  /**
   * Returns whether it has succeeded. In an Overwrite's transaction, a refusal undoes only the
   * statement.
   */
  private boolean attempt(Session session, String sql, String doing, boolean mayBeRefused) {
    try {
      boolean joins = session.isInTransaction() && database.dialect().schema().rollsBackChanges();
      if (joins) {
        session.savepoint("penstock_after_load", false);
      }
      try {
        if (sql.startsWith("SELECT")) {
          return session.patiently(() -> session.strings(sql)).isEmpty();
        }
        session.patiently(() -> session.execute(sql));
        return true;
      } catch (SQLException e) {
        if (!mayBeRefused || !REFUSALS.contains(database.dialect().errors().kindOf(e))) {
          session.doNotLendAgain();
          throw e;
        }
        LOG.warn("{}", database.failure(doing, e).getMessage());
        if (joins) {
          session.rollBackTo("penstock_after_load");
        }
        session.pinAgain();
        return false;
      }
    } catch (SQLException e) {
      throw database.failure(doing, e);
    }
  }
}
