package io.penstock.databases.write;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * A planned run's tables in the destination: where their rows go, and whether those are still
 * there.
 */
final class RunTables {
  private final SqlDatabase database;
  private final Output.Tables target;
  private final TargetTables tables;
  private final RunHandle run;
  private final Map<Integer, WritePlan> writePlans = new ConcurrentHashMap<>();

  RunTables(SqlDatabase database, Output.Tables target, TargetTables tables, RunHandle run) {
    this.database = database;
    this.target = target;
    this.tables = tables;
    this.run = run;
  }

  boolean overwrites() {
    return target.mode() == Mode.Overwrite;
  }

  Overwrite overwrite(RunPlan.Table table) {
    return new Overwrite(database, target, tables, table.name());
  }

  TableName shadow(int table) {
    return Shadows.name(run.tables().schema(), run.id(), table);
  }

  /** How the slices of a table are written. */
  WritePlan writePlan(int table, Supplier<List<ColumnPair>> columns) {
    WritePlan known = writePlans.get(table);
    if (known != null) {
      return known;
    }
    WritePlan plan =
        overwrites()
            ? ofShadow(table, columns.get())
            : tables.writePlan(run.plan().tables().get(table).name(), columns.get());
    return requireNonNullElse(writePlans.putIfAbsent(table, plan), plan);
  }

  WritePlan ofShadow(int table, List<ColumnPair> columns) {
    TableInfo shadow =
        tables
            .lookUp(shadow(table))
            .orElseThrow(
                () ->
                    Failure.destinationChanged("the table that holds this run's new rows is gone"));
    return WritePlan.of(TriggerPolicy.none(target, shadow), columns, target.mode(), List.of());
  }

  List<TableCounts> counts(Session session, RunRow row) throws SQLException {
    return run.tableRows().read(session, row.record());
  }

  /**
   * Fails with {@code DestinationChanged} if one of some tables has had rows from this run, and has
   * none now.
   */
  void checkRowsAreThere(Session session, RunRow row, IntPredicate among) throws SQLException {
    boolean finished = row.record().finishedBy() != null;
    if (finished ? !row.rowsRemain() : row.hasBegunFinishing()) {
      return;
    }
    OptionalInt emptied = firstEmptied(session, row, among, overwrites() && !finished);
    if (emptied.isPresent() && (finished || !run.read(session).hasBegunFinishing())) {
      throw Failure.destinationChanged(
          "this run has written "
              + counts(session, row).get(emptied.getAsInt()).written()
              + " rows, but their table "
              + run.plan().tables().get(emptied.getAsInt()).name()
              + " is now empty or gone");
    }
  }

  OptionalInt firstEmptied(Session session, RunRow row, IntPredicate among, boolean inShadows)
      throws SQLException {
    List<TableCounts> counts = counts(session, row);
    for (int table = 0; table < counts.size(); table++) {
      if (among.test(table)
          && counts.get(table).written() > 0
          && !(inShadows
              ? shadowHasRows(session, table)
              : tables.hasRows(session, run.plan().tables().get(table).name()))) {
        return OptionalInt.of(table);
      }
    }
    return OptionalInt.empty();
  }

  private boolean shadowHasRows(Session session, int table) throws SQLException {
    return tables.lookUp(shadow(table)).isPresent()
        && database.hasRows(session, "SELECT 1 FROM " + database.syntax().quote(shadow(table)));
  }
}
