package io.penstock.cli;

import static java.util.stream.Collectors.joining;

import io.penstock.api.SyncJobStatus;
import io.penstock.cli.run.LocalJob;
import io.penstock.engine.plan.Planner;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.stream.Prerequisites;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Job;
import io.penstock.job.RateLimits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "plan",
    description =
        "Connects to both ends and explains each run, with the DDL of the tables that it would"
            + " create. It writes nothing.",
    footer = {"%nExample:", "  penstock plan -f datastores.yaml -f orders.yaml"})
final class PlanCommand implements Callable<Integer> {
  private static final int SLICES_SHOWN = 8;

  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;
  private boolean runnable = true;

  /** The statements that several tables need. */
  private final Set<String> shown = new HashSet<>();

  private List<Omission> omissions = List.of();

  @Override
  public Integer call() {
    for (LocalJob job : manifests.jobs()) {
      Job resolved = job.connectors().job();
      line("SyncJob", resolved.namespace() + "/" + resolved.name());
      shown.clear();
      omissions = List.of();
      explainThreads(
          resolved.channel().rates(), resolved.channel().concurrency(), job.look(1, this::explain));
      lines("Not carried", Omission.summarize(omissions, Integer.MAX_VALUE));
    }
    return runnable ? Penstock.SUCCESS : Penstock.FAILED;
  }

  private List<Split> explain(WorkerContext context, Source source, Destination destination) {
    Job job = context.job();
    explainRemarks(source.remarks());
    if (!job.noteOnConsistency().isEmpty()) {
      line("Note", job.noteOnConsistency());
    }
    explainRemarks(destination.remarks());
    if (job.changes().isPresent()) {
      Remarks stream = Prerequisites.of(context, source, destination);
      line(
          "Changes",
          "from the source's log, by "
              + job.channel().writers()
              + (job.channel().writers() == 1 ? " writer" : " writers"));
      explainRemarks(stream);
      if (!stream.obstacles().isEmpty()) {
        return List.of();
      }
    }
    Planner planner =
        new Planner(context, source, destination, new WorkerRuntime(context, source, destination));
    Planner.Preview preview = planner.preview();
    omissions = planner.omissions(preview.tables());
    if (!preview.leftOut().isEmpty()) {
      line("Left out", preview.leftOut());
    }
    if (preview.mismatch() != null) {
      line(
          "Columns",
          "known only after preSql has run, which must mend this: " + preview.mismatch());
    }
    List<Split> splits = new ArrayList<>();
    preview
        .sourceSplits()
        .forEach(
            (name, split) -> {
              line("Destination", name);
              splits.add(explainSlices(split));
            });
    for (Planner.Cut cut : preview.tables()) {
      TableCopy copy = cut.checked().copy();
      line(
          "Source",
          copy.source().name()
              + " in Datastore "
              + job.source().locations().stream()
                  .map(location -> location.common().datastore())
                  .collect(joining(", ")));
      line(
          "Destination",
          copy.name()
              + " in Datastore "
              + job.destination().location().common().datastore()
              + ", mode "
              + job.destination().mode());
      explainTable(copy, cut.checked().remarks());
      if (copy.mustBeCreated()) {
        lines("With types", TypedColumns.of(job, copy));
      }
      SourceTable.Marks marks = copy.from().marks();
      lines(
          "Next mark",
          marks.checkpoints().stream()
              .filter(Checkpoint::isMark)
              .map(mark -> mark.subject() + "." + mark.column() + " = " + mark.value())
              .toList());
      lines("Note", marks.notes());
      splits.add(explainSlices(cut.split()));
    }
    return splits;
  }

  private void explainTable(TableCopy copy, Remarks remarks) {
    Optional.ofNullable(copy.ddl())
        .ifPresent(
            ddl -> {
              lines(
                  ddl.isNew() ? "Creates" : "Alters",
                  Stream.concat(ddl.shared().stream().filter(shown::add), ddl.beforeLoad().stream())
                      .flatMap(sql -> (sql + ";").lines())
                      .toList());
              lines(
                  "After load",
                  ddl.afterLoad().stream()
                      .sorted(Comparator.comparing(TableDdl.Step::stage))
                      .flatMap(step -> (step.sql() + ";").lines())
                      .toList());
            });
    List<ColumnPair> columns = copy.columns();
    int nameWidth =
        columns.stream().mapToInt(pair -> pair.target().name().length()).max().orElse(0);
    if (!columns.isEmpty()) {
      line("Columns", String.valueOf(columns.size()));
    }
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
    List<String> missing = remarks.privileges();
    line(
        "Privileges", missing.isEmpty() ? "none missing" : "missing " + String.join("; ", missing));
    runnable &= missing.isEmpty();
    explainRemarks(remarks);
  }

  private void explainRemarks(Remarks remarks) {
    lines("Note", remarks.notes());
    lines("Refused", remarks.obstacles());
    runnable &= remarks.obstacles().isEmpty();
  }

  private Split explainSlices(Split split) {
    line(
        "Rows",
        split.limit() == Split.Limit.FewRegions ? "not known" : "about " + split.rowsEstimated());

    line("Slices", split.extents().size() + " (" + split.note() + ")");
    boolean oneOrigin =
        split.extents().stream().map(Slice.Extent::origin).distinct().count() == 1
            && split.limit() != Split.Limit.FewFiles;
    split.extents().stream()
        .limit(SLICES_SHOWN)
        .forEach(slice -> line("", oneOrigin ? slice.range().describe() : slice.describe()));
    if (split.extents().size() > SLICES_SHOWN) {
      line("", "and " + (split.extents().size() - SLICES_SHOWN) + " more");
    }
    return split;
  }

  private void explainThreads(RateLimits rates, int requested, List<Split> splits) {
    Split.Limit limit = Split.limitOf(splits);
    SyncJobStatus.Concurrency threads =
        SyncJobStatus.Concurrency.of(
            requested,
            requested,
            splits.stream().mapToInt(split -> split.extents().size()).sum(),
            limit == null ? null : limit.name());
    line(
        "Threads",
        threads.actual()
            + " of "
            + requested
            + (threads.limitedBy() == null ? "" : ", limited by " + threads.limitedBy()));
    double bytes = rates.ceiling(Instant.now(), requested, Math.max(1, threads.actual()));
    List<String> ceilings = new ArrayList<>();
    if (bytes != RateLimits.NO_LIMIT) {
      ceilings.add(String.format(Locale.ROOT, "%.2f MB/s", bytes / RateLimits.MB));
    }
    if (rates.rows() != RateLimits.NO_LIMIT) {
      ceilings.add((long) rates.rows() + " rows/s");
    }
    line("Rate ceiling", ceilings.isEmpty() ? "none" : String.join(" and ", ceilings));
  }

  private void lines(String label, List<String> texts) {
    IntStream.range(0, texts.size())
        .forEach(index -> line(index == 0 ? label : "", texts.get(index)));
  }

  private void line(String label, String text) {
    command.commandLine().getOut().println(label + " ".repeat(14 - label.length()) + text);
  }
}
