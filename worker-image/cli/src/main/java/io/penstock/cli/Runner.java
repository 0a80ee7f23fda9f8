package io.penstock.cli;

import static java.util.stream.Collectors.joining;

import io.penstock.api.Phase;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.TablesStatus;
import io.penstock.api.TablesStatus.TableProgress;
import io.penstock.api.resolve.Wire;
import io.penstock.cli.manifest.Manifests;
import io.penstock.cli.run.LocalJob;
import io.penstock.cli.run.LocalRun;
import io.penstock.engine.runtime.WorkerProgress.TableTime;
import io.penstock.job.Reason;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Runs jobs for `run` and `copy`, and shows their progress and results. */
final class Runner {
  private static final int MOST_TABLES_SHOWN = 20;

  @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
  private CommandLine.Model.CommandSpec command;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json for each job's status on one line.")
  private OutputFormat output = OutputFormat.text;

  @Option(names = "--new", description = "Starts a new run, even if the last is unfinished.")
  private boolean anew;

  private boolean failed;

  List<LocalJob> jobs(ManifestOptions options, Manifests manifests) {
    if (anew) {
      options.takeNewRunKey();
    }
    return options.jobs(manifests);
  }

  /** Returns the exit status. */
  int run(List<LocalJob> jobs, boolean keepGoing) {
    PrintWriter err = command.commandLine().getErr();
    for (int index = 0; index < jobs.size(); index++) {
      if (failed && !keepGoing) {
        err.println(
            "not run: "
                + jobs.stream().skip(index).map(LocalJob::name).collect(joining(", "))
                + "; --keep-going runs the jobs after one that fails");
        break;
      }
      LocalJob job = jobs.get(index);
      LocalRun run = new LocalRun(job);
      try (StopOnSignal signal = new StopOnSignal(run::stop, run.defersIndexes());
          ProgressBar bar = new ProgressBar(err, job.name(), run)) {
        run.run(
            status -> {
              bar.close();
              print(job, status, run.tableTimes());
            });
        if (signal.received()) {
          break;
        }
      }
    }
    return failed ? Penstock.FAILED : Penstock.SUCCESS;
  }

  private void print(LocalJob job, SyncJobStatus status, Map<String, TableTime> times) {
    PrintWriter out = command.commandLine().getOut();
    // A status has no phase for Ctrl-C, which is how a stream usually ends.
    String summary =
        job.name()
            + ": "
            + (status.is(Reason.Stopped) ? "" : status.phase() + " (" + status.reason() + "): ")
            + status.message();
    TablesStatus tables = status.tables();
    if (output == OutputFormat.json) {
      out.println(Wire.write(status));
    } else if (tables != null) {
      out.print(tableOf(tables.list(), times));
    }
    if (status.phase() == Phase.Failed) {
      failed = true;
      out.flush();
      command
          .commandLine()
          .getErr()
          .println(
              summary + (summary.contains("new runKey") ? " (the option --new sets one)" : ""));
    } else if (output == OutputFormat.text) {
      out.println(summary);
    }
  }

  /** Those with rejects come first, and then the largest. */
  private static String tableOf(List<TableProgress> tables, Map<String, TableTime> times) {
    TextTable text = new TextTable(1, "TABLE", "ROWS", "REJECTS", "TIME");
    tables.stream()
        .sorted(
            Comparator.comparingLong(TableProgress::rowsDirty)
                .thenComparingLong(TableProgress::rowsWritten)
                .reversed())
        .limit(MOST_TABLES_SHOWN)
        .forEach(
            table ->
                text.add(
                    table.name(),
                    table.rowsWritten(),
                    table.rowsDirty(),
                    Optional.ofNullable(times.get(table.name()))
                        .map(TableTime::elapsed)
                        .orElse(null)));
    return text
        + (tables.size() > MOST_TABLES_SHOWN
            ? "and " + (tables.size() - MOST_TABLES_SHOWN) + " more tables, which -o json lists\n"
            : "");
  }
}
