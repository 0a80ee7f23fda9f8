package io.penstock.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.Source;
import io.penstock.job.Output;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Readies the destination for a planned run that goes on. A table that the job creates, and someone
 * has dropped, is created again.
 */
public record Resumption(
    WorkerContext context, Source source, Destination destination, Ledger ledger) {
  /** The caller holds the run's lock. */
  public void run() {
    RunRecord run = ledger.record();
    // postSql may have dropped a table on purpose.
    if (!run.isPlanned()
        || !context.job().destination().has(Output.Option.CREATE_TABLE)
        || Stream.concat(run.steps().stream(), Stream.ofNullable(run.stepStarted()))
            .anyMatch(step -> step.startsWith("postSql"))
        || (destination.commit().staged() && run.hasBegunFinishing())) {
      return;
    }
    destination.resume(ledger);
    List<RunPlan.Table> tables = ledger.plan().tables();
    Map<Integer, TableCopy> gone = new TreeMap<>();
    for (int index = 0; index < tables.size(); index++) {
      RunPlan.Table table = tables.get(index);
      DestinationTable to = destination.table(table.name());
      if (!to.exists()) {
        if (table.fromMarks()) {
          throw Failure.destinationChanged(
              table.name() + " is gone, and this run reads only its latest rows");
        }
        gone.put(index, TableCopy.planned(source.reopen(table.memo()), to));
      }
    }
    if (!gone.isEmpty()) {
      ledger.startAgain(
          gone.entrySet().stream()
              .collect(
                  toMap(
                      Map.Entry::getKey,
                      each -> requireNonNull(each.getValue().ddl()).afterLoad())));
      TableCopy.created(List.copyOf(gone.values()), TableCopy::created);
    }
  }
}
