package io.penstock.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description =
        "Runs each SyncJob in turn, until one fails. With no runKey it resumes the job's unfinished"
            + " run, or else starts a new one. A CronSyncJob runs once, now. ConnectionQuotas do"
            + " not apply.",
    footer = {
      "%nExamples:",
      "  penstock run -f manifests/",
      "  penstock run -f manifests/ --job orders -p bizdate=20260131 -o json"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin private ManifestOptions manifests;
  @Mixin private Runner runner;

  @Option(names = "--keep-going", description = "Runs the later jobs also after one has failed.")
  private boolean keepGoing;

  @Override
  public Integer call() {
    return runner.run(runner.jobs(manifests, manifests.read()), keepGoing);
  }
}
