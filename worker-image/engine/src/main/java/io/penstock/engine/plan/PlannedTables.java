package io.penstock.engine.plan;

import io.penstock.engine.Failure;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.job.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stored plan's tables. One that was planned elsewhere is checked when it is first needed. */
public final class PlannedTables {
  private final RunPlan plan;
  private final WorkerContext context;
  private final Source source;
  private final Destination destination;
  private final AtomicReferenceArray<@Nullable TableCopy> known;

  public PlannedTables(
      RunPlan plan,
      List<TableCopy> plannedHere,
      WorkerContext context,
      Source source,
      Destination destination) {
    this.plan = plan;
    this.context = context;
    this.source = source;
    this.destination = destination;
    this.known =
        new AtomicReferenceArray<>(
            Arrays.copyOf(plannedHere.toArray(TableCopy[]::new), plan.tables().size()));
  }

  public RunPlan plan() {
    return plan;
  }

  public TableCopy get(int table) {
    TableCopy copy = known.get(table);
    if (copy == null) {
      copy = naming(table, () -> resume(plan.tables().get(table)));
      known.set(table, copy);
    }
    return copy;
  }

  /** Takes a step whose failure says which of several tables it is about. */
  public <T> T naming(int table, Supplier<T> step) {
    try {
      return step.get();
    } catch (Failure e) {
      boolean aboutIt =
          plan.tables().size() > 1
              && e.tables().isEmpty()
              && e.reason() != Reason.Stopped
              && e.reason() != Reason.Superseded;
      throw aboutIt ? Failure.ofTables(Map.of(plan.tables().get(table).name(), e)) : e;
    }
  }

  private TableCopy resume(RunPlan.Table table) {
    TableCopy copy =
        TableCopy.existing(source.reopen(table.memo()), destination.table(table.name()));
    copy.check().enforce();
    if (!copy.columnNames().equals(table.columns())) {
      throw Failure.mismatch(
          String.format(
              "the run was planned for the columns %s and the tables now give %s; restore the"
                  + " columns, or set a new runKey",
              table.columns(), copy.columnNames()));
    }
    String zones = copy.zones(context.job().rules());
    if (!table.zones().isEmpty() && !zones.isEmpty() && !table.zones().equals(zones)) {
      throw Failure.specChanged("the time zone of its values");
    }
    return copy;
  }
}
