package io.penstock.cli;

import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.ResolvedJob;
import io.penstock.cli.run.LocalJob;
import io.penstock.cli.run.Wiring;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Source;
import io.penstock.engine.plan.ColumnMatching;
import io.penstock.engine.plan.KeyRange;
import io.penstock.engine.plan.Split;
import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.throttle.RateLimits;
import io.penstock.engine.value.ColumnPair;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "plan",
    description = "Connects to both ends and explains each run. It writes nothing.")
final class PlanCommand implements Callable<Integer> {
  private static final int SLICES_SHOWN = 8;

  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;

  @Override
  public Integer call() {
    boolean runnable = true;
    for (LocalJob job : manifests.jobs()) {
      Attempt looking = new Attempt(UUID.randomUUID().toString(), 0);
      try (Source source = job.wiring().source(looking, 1);
          Destination destination = job.wiring().destination(looking, 1)) {
        runnable &= explain(job.wiring(), source, destination);
      }
    }
    return runnable ? Penstock.SUCCESS : Penstock.FAILED;
  }

  private boolean explain(Wiring wiring, Source source, Destination destination) {
    ResolvedJob job = wiring.job();
    line("SyncJob", job.namespace() + "/" + job.name());
    line("Source", source.describe().name() + " in Datastore " + job.sourceDatabase().datastore());
    List<String> missing = List.of();
    boolean inKeyOrder = false;
    try {
      inKeyOrder = destination.describe().refersToItself();
      missing = explainDestination(job, source, destination);
    } catch (Failure e) {
      if (e.reason() != Reason.SchemaMismatch || !destination.mayChangeBeforeCopy()) {
        throw e;
      }
      line("Columns", "known only after preSql has run; for now, " + e.getMessage());
    }
    explainSlices(wiring, source, inKeyOrder);
    return missing.isEmpty();
  }

  private List<String> explainDestination(ResolvedJob job, Source source, Destination destination) {
    TargetTable table = destination.describe();
    line(
        "Destination",
        table.name()
            + " in Datastore "
            + job.destinationDatabase().datastore()
            + ", mode "
            + job.destination().mode());
    List<ColumnPair> columns = ColumnMatching.match(source.describe(), table);
    destination.check(columns);
    int nameWidth =
        columns.stream().mapToInt(pair -> pair.target().name().length()).max().orElse(0);
    line("Columns", String.valueOf(columns.size()));
    for (ColumnPair pair : columns) {
      String name = pair.target().name();
      line(
          "",
          name
              + " ".repeat(nameWidth - name.length())
              + "  "
              + pair.source().declaredType()
              + " -> "
              + pair.target().declaredType()
              + (pair.mayReject() ? "  (may reject rows)" : ""));
    }
    List<String> missing = destination.missingPrivileges(columns);
    line(
        "Privileges", missing.isEmpty() ? "none missing" : "missing " + String.join("; ", missing));
    return missing;
  }

  private void explainSlices(Wiring wiring, Source source, boolean inKeyOrder) {
    int requested = wiring.job().channel().concurrency();
    RateLimits rates = wiring.rates();
    Split split =
        source.split(rates.sizing(requested), wiring.job().destination().table(), inKeyOrder);
    line("Rows", "about " + split.rowsEstimated());
    line("Slices", split.slices().size() + " (" + split.note() + ")");
    split.slices().stream().limit(SLICES_SHOWN).forEach(slice -> line("", describe(slice.range())));
    if (split.slices().size() > SLICES_SHOWN) {
      line("", "and " + (split.slices().size() - SLICES_SHOWN) + " more");
    }
    SyncJobStatus.Concurrency threads =
        SyncJobStatus.Concurrency.of(
            requested,
            requested,
            split.slices().size(),
            split.limit() == null ? null : split.limit().name());
    line(
        "Threads",
        threads.actual()
            + " of "
            + requested
            + (threads.limitedBy() == null ? "" : ", limited by " + threads.limitedBy()));
    double bytes = rates.ceiling(Instant.now(), requested, threads.actual());
    List<String> ceilings = new ArrayList<>();
    if (bytes != RateLimits.NO_LIMIT) {
      ceilings.add(String.format(Locale.ROOT, "%.2f MB/s", bytes / RateLimits.MB));
    }
    if (rates.rows() != RateLimits.NO_LIMIT) {
      ceilings.add((long) rates.rows() + " rows/s");
    }
    line("Rate ceiling", ceilings.isEmpty() ? "none" : String.join(" and ", ceilings));
  }

  private static String describe(KeyRange range) {
    if (range.nulls()) {
      return "NULL keys";
    }
    String from = range.from().isEmpty() ? "the start" : String.join(", ", range.from());
    return "from "
        + from
        + " up to "
        + (range.to().isEmpty() ? "the end" : String.join(", ", range.to()));
  }

  private void line(String label, String text) {
    command.commandLine().getOut().println(label + " ".repeat(14 - label.length()) + text);
  }
}
