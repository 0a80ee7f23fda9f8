package io.penstock.engine.ledger;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.spi.Source;
import io.penstock.job.Location;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Keeps a run to the servers that it was planned on. */
public record SourceCheck(WorkerContext context, Source source) {

  /** A finished run whose source is where it was, and does not answer, is taken for the same. */
  public void check(RunRecord run, RunPlan plan) {
    List<Location.Database> known =
        context.job().source().locations().stream()
            .filter(location -> plan.servers().containsKey(location.common().datastore()))
            .map(Location.Database.class::cast)
            .toList();
    Function<Location.Database, ServerIdentity> earlier =
        location -> requireNonNull(plan.servers().get(location.common().datastore()));
    Map<String, ServerIdentity> now;
    try {
      now = known.isEmpty() ? Map.of() : source.identities();
    } catch (Failure e) {
      if (run.isFinished()
          && e.reason() == Reason.ConnectionFailed
          && known.stream()
              .allMatch(
                  location ->
                      earlier.apply(location).address().equals(location.address().toString()))) {
        return;
      }
      throw e;
    }
    for (Location.Database location : known) {
      String datastore = location.common().datastore();
      if (!requireNonNull(now.get(datastore)).isSameAs(earlier.apply(location), location)) {
        throw Failure.permanent(
            Reason.SourceChanged,
            String.format(
                "this run was made from another server than Datastore \"%s\" names now. If two"
                    + " clusters share this destination, set the chart's clusterName in one of"
                    + " them. If the source has moved with its data, set movedFrom: %s in the"
                    + " Datastore. To copy again, set a new runKey",
                datastore, earlier.apply(location).address()));
      }
    }
  }
}
