package io.penstock.cli;

import io.penstock.cli.run.LocalJob;
import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.stream.Cleaner;
import io.penstock.engine.worker.IndexRestorer;
import io.penstock.engine.worker.Task;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "clean",
    description =
        "Builds the indexes that a killed load has dropped, and with --all removes what a job keeps"
            + " from run to run. It lists that first, and acts only with --yes. No copied row is"
            + " removed.",
    footer = {"%nExample:", "  penstock clean -f orders.yaml --all --yes"})
final class CleanCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;

  @Option(
      names = "--all",
      description =
          "The job's marks, its stream's position, and its slot and publication in the source.")
  private boolean all;

  @Option(names = "--yes", description = "Does what is listed.")
  private boolean yes;

  @Override
  public Integer call() {
    for (LocalJob job : manifests.jobs()) {
      // A stream's slot must go even if the destination is gone, so that comes first.
      if (all) {
        removeWhatIsKept(job);
      }
      if (!all || job.connectors().job().destination().has(Output.Option.DEFER_INDEXES)) {
        restoreIndexes(job);
      }
    }
    return Penstock.SUCCESS;
  }

  private void removeWhatIsKept(LocalJob job) {
    try (Cleaner cleaner = new Cleaner(job.onlooker(1), job.connectors())) {
      if (isToBeDone(
          job,
          cleaner.list(),
          "nothing to remove",
          "nothing was removed; add --yes to remove these")) {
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
      if (isToBeDone(
          job,
          restorer.list(),
          "no index is missing",
          "nothing was built; add --yes to build these")) {
        run(job, restorer);
      }
    }
  }

  private boolean isToBeDone(
      LocalJob job, List<String> found, String ifNone, String ifUnconfirmed) {
    found.forEach(each -> print(job, each));
    if (found.isEmpty() || !yes) {
      print(job, found.isEmpty() ? ifNone : ifUnconfirmed);
    }
    return yes && !found.isEmpty();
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
