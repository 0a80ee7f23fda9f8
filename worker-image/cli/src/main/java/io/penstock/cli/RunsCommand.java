package io.penstock.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.penstock.api.resolve.Wire;
import io.penstock.engine.ledger.History;
import io.penstock.engine.run.LoadKeys;
import io.penstock.engine.run.RunRecord;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "runs",
    description =
        "Lists a job's runs, or those of a CronSyncJob, from the destination's ledger. The newest"
            + " comes first.",
    footer = {"%nExample:", "  penstock runs -f datastores.yaml -f nightly.yaml"})
final class RunsCommand implements Callable<Integer> {
  /**
   * One line of the list. A run that is at work, or was killed, is unfinished and has no reason.
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Line(
      String job,
      String runKey,
      String result,
      @Nullable Reason reason,
      @Nullable String startTime,
      @Nullable String endTime,
      long rowsWritten,
      long rowsDirty,
      long rowsSkipped,
      long rowsDeleted) {}

  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json for each run on one line.")
  private OutputFormat output = OutputFormat.text;

  @Override
  public Integer call() {
    // A real-time run counts its finished loads among its own rows.
    List<Line> lines =
        manifests.jobs().stream()
            .flatMap(
                job ->
                    job.history(History::runs).stream()
                        .filter(
                            run ->
                                !run.isFinished() || LoadKeys.mainOf(run.key()).equals(run.key()))
                        .map(run -> lineOf(job.name(), run)))
            .toList();
    PrintWriter out = command.commandLine().getOut();
    if (output == OutputFormat.json) {
      lines.forEach(line -> out.println(Wire.write(line)));
    } else if (lines.isEmpty()) {
      out.println("the destination has no run of these jobs; check --namespace and --cluster-name");
    } else {
      out.print(tableOf(lines));
    }
    return Penstock.SUCCESS;
  }

  private static Line lineOf(String job, RunRecord run) {
    RunRecord.Verdict failure = run.failure();
    RunRecord.Times times = run.times();
    Reason reason = run.isFinished() ? null : failure == null ? times.ending() : failure.reason();
    Counts counts = run.committed().counts();
    return new Line(
        job,
        run.key(),
        run.isFinished()
            ? "Succeeded"
            : run.isOwnedBy(RunRecord.DISCARDED)
                ? "Abandoned"
                : reason == null ? "Unfinished" : "Failed",
        reason,
        Objects.toString(times.start(), null),
        times.ending() == null ? null : Objects.toString(times.latest(), null),
        counts.written(),
        counts.dirty() + (failure == null ? 0 : failure.dirty()),
        counts.skipped(),
        counts.deleted());
  }

  private static TextTable tableOf(List<Line> lines) {
    TextTable table =
        new TextTable(4, "JOB", "RUN KEY", "RESULT", "STARTED", "TIME", "ROWS", "REJECTS");
    for (Line line : lines) {
      Instant start = line.startTime == null ? null : Instant.parse(line.startTime);
      table.add(
          line.job,
          line.runKey,
          line.result + (line.reason == null ? "" : " (" + line.reason + ")"),
          start == null ? null : start.truncatedTo(ChronoUnit.SECONDS),
          start == null || line.endTime == null
              ? null
              : Duration.between(start, Instant.parse(line.endTime)),
          line.rowsWritten,
          line.rowsDirty);
    }
    return table;
  }
}
