package io.penstock.cli;

import io.penstock.api.Phase;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.Wire;
import io.penstock.cli.run.LocalJob;
import io.penstock.cli.run.LocalRun;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description =
        "Runs each SyncJob, one after another. With no runKey it resumes the job's unfinished run,"
            + " or else starts a new one. ConnectionQuotas do not apply.",
    footer = {
      "%nExamples:",
      "  penstock run -f manifests/",
      "  penstock run -f manifests/ --job orders -p bizdate=20260131 -o json"
    })
final class RunCommand implements Callable<Integer> {
  enum Output {
    text,
    json
  }

  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json for each job's status on one line.")
  private Output output = Output.text;

  private int exitStatus = Penstock.SUCCESS;

  @Override
  public Integer call() {

    for (LocalJob job : manifests.jobs()) {
      LocalRun run = new LocalRun(job);
      try (StopOnSignal signal = new StopOnSignal(run::stop, run.defersIndexes());
          ProgressBar bar =
              new ProgressBar(command.commandLine().getErr(), job.name(), run::status)) {
        run.run(
            status -> {
              bar.close();
              print(job, status);
            });
        if (signal.received()) {
          break;
        }
      }
    }
    return exitStatus;
  }

  private void print(LocalJob job, SyncJobStatus status) {
    String summary =
        job.name() + ": " + status.phase() + " (" + status.reason() + "): " + status.message();
    if (output == Output.json) {
      command.commandLine().getOut().println(Wire.write(status));
    }
    if (status.phase() == Phase.Failed) {
      exitStatus = Penstock.FAILED;
      command.commandLine().getErr().println(summary);
    } else if (output == Output.text) {
      command.commandLine().getOut().println(summary);
    }
  }
}
