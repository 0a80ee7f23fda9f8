package io.penstock.cli;

import io.penstock.api.resolve.Fields;
import io.penstock.cli.run.LocalJob;
import io.penstock.engine.Failure;
import io.penstock.engine.ledger.History;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.stream.Cleaner;
import io.penstock.engine.worker.IndexRestorer;
import io.penstock.engine.worker.Task;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "clean",
    description =
        "Removes what abandoned runs have staged, and old rejects, and builds the indexes that a"
            + " killed load has dropped. It lists that first, and acts only with --yes. No copied"
            + " row is removed.",
    footer = {
      "%nExamples:",
      "  penstock clean -f orders.yaml --older-than 7d --yes",
      "  penstock clean -f orders.yaml --all --yes"
    })
final class CleanCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;

  @Option(
      names = "--all",
      description =
          "Also the job's records and marks, its stream's position, and its slot and publication."
              + " The job then copies as if it had never run.")
  private boolean all;

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description = "How long a run must have rested, such as 12h or 7d (default: 30d).")
  private String olderThan = "30d";

  @Option(names = "--yes", description = "Does what is listed.")
  private boolean yes;

  private boolean found;

  @Override
  public Integer call() {
    Duration age = Fields.duration("--older-than", olderThan);
    for (LocalJob job : manifests.jobs()) {
      found = false;
      // A stream's slot must go even if the destination is gone. Marks go only if the records can.
      boolean streams = job.connectors().job().changes().isPresent();
      if (all && streams) {
        removeState(job);
      }
      try {
        job.history(
            history ->
                clean(job, all ? history.everything() : history.restingFor(age), all && !streams));
      } catch (Failure e) {
        if (!(all && streams && e.reason() == Reason.ConnectionFailed)) {
          throw e;
        }
        print(job, "its destination did not answer, and keeps its records");
      }
      print(
          job,
          !found
              ? "nothing to clean" + (all ? "" : " that is older than " + olderThan)
              : yes ? "done" : "nothing was changed; add --yes to clean these");
    }
    return Penstock.SUCCESS;
  }

  private boolean clean(LocalJob job, List<History.Removal> removals, boolean withState) {
    restoreIndexes(job);
    if (withState) {
      removeState(job);
    }
    boolean acts = isToBeDone(job, "remove", removals.stream().map(History.Removal::what).toList());
    if (acts) {
      removals.forEach(removal -> removal.action().run());
    }
    return acts;
  }

  private void removeState(LocalJob job) {
    try (Cleaner cleaner = new Cleaner(job.onlooker(1), job.connectors())) {
      if (isToBeDone(job, "remove", cleaner.list())) {
        if (cleaner.isInUse()) {
          throw Failure.permanent(
              Reason.LockConflict,
              "a worker is reading the stream of " + job.name() + "; stop or delete the job first");
        }
        run(job, cleaner);
      }
    }
  }

  private void restoreIndexes(LocalJob job) {
    WorkerContext context = job.onlooker(job.connectors().job().channel().concurrency());
    try (IndexRestorer restorer =
        new IndexRestorer(context, job.connectors().destination(context))) {
      if (isToBeDone(job, "build", restorer.list())) {
        run(job, restorer);
      }
    }
  }

  private boolean isToBeDone(LocalJob job, String verb, List<String> listed) {
    listed.forEach(each -> print(job, (yes ? "will " : "would ") + verb + " " + each));
    found |= !listed.isEmpty();
    return yes && !listed.isEmpty();
  }

  private void run(LocalJob job, Task task) {
    Worker.Outcome outcome = task.run();
    if (!outcome.succeeded()) {
      throw Failure.permanent(outcome.reason(), outcome.message());
    }
    print(job, outcome.message());
  }

  private void print(LocalJob job, String line) {
    command.commandLine().getOut().println(job.name() + ": " + line);
  }
}
