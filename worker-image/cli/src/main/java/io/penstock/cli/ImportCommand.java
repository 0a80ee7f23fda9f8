package io.penstock.cli;

import io.penstock.cli.importing.Import;
import io.penstock.cli.manifest.ManifestPrinter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "import",
    description = {
      "Prints Datastores and SyncJobs that mean the same as DataX, Addax or DataWorks jobs. It"
          + " connects to nothing.",
      "What it cannot translate is named on standard error, and the exit status is then 1. Such a"
          + " job is printed suspended, or not at all."
    },
    footer = {
      "%nExamples:",
      "  penstock import jobs/ --time-zone Asia/Shanghai > jobs.yaml",
      "  penstock import orders.json --time-zone UTC --schedule '30 2 * * *' \\",
      "    -p 'day=$[yyyy-mm-dd-1]'"
    })
final class ImportCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.CommandSpec command;

  @CommandLine.Parameters(
      arity = "1..*",
      paramLabel = "JOB.json",
      description = "A job file, or a folder with .json files in or below it.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The zone that DataX ran in, for jobs that name none.")
  private @Nullable String timeZone;

  @Option(
      names = "--schedule",
      paramLabel = "CRON",
      description = "Makes CronSyncJobs with this schedule, in each job's zone.")
  private @Nullable String schedule;

  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "NAME=VALUE",
      description = "A variable's value, or with --schedule a scheduling expression. It repeats.")
  private Map<String, String> variables = new HashMap<>();

  @Option(names = "--with-secrets", description = "Also prints Secrets with the jobs' passwords.")
  private boolean withSecrets;

  @Override
  public Integer call() {
    Import result =
        new Import(paths, new Import.Options(timeZone, schedule, variables, withSecrets));
    ManifestPrinter.print(result.manifests(), command.commandLine().getOut());
    result.remarks().stream()
        .flatMap(remarks -> remarks.lines().stream())
        .forEach(command.commandLine().getErr()::println);
    return result.remarks().stream().allMatch(remarks -> remarks.gaps().isEmpty())
        ? Penstock.SUCCESS
        : Penstock.FAILED;
  }
}
