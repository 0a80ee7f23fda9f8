package io.penstock.cli;

import static java.util.stream.Collectors.joining;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.cli.manifest.ManifestPrinter;
import io.penstock.cli.manifest.Manifests;
import io.penstock.cli.oneline.End;
import io.penstock.cli.oneline.OneLine;
import io.penstock.cli.run.LocalJob;
import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Registration;
import io.penstock.engine.spi.SourceTable;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Reason;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "copy",
    description = {
      "Copies tables or files with no manifest. It creates missing tables, and changes none that"
          + " has rows unless --mode says how. The same line resumes an unfinished copy.",
      "Passwords come from the URL, FROM_PASSWORD and TO_PASSWORD, or PGPASSWORD, MYSQL_PWD,"
          + " CLICKHOUSE_PASSWORD and SSHPASS; S3's keys from the AWS variables. TLS is checked"
          + " unless the URL has ?sslmode=require, prefer or disable."
    },
    footer = {
      "%nExamples:",
      "  penstock copy mysql://me@shop-db/shop postgres://me@warehouse/shop --verify",
      "  penstock copy postgres://me@warehouse/shop orders.parquet --table orders",
      "  penstock copy 'drop/*.csv' postgres://me@warehouse/shop --table prices"
    })
final class CopyCommand implements Callable<Integer> {
  private static final int MOST_NAMED = 5;

  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private Runner runner;

  @CommandLine.Parameters(
      index = "0",
      paramLabel = "FROM",
      description = "A path, or a postgres://, mysql://, clickhouse://, s3:// or sftp:// URL.")
  private String from = "";

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "TO",
      description = "The same for the destination.")
  private String to = "";

  // The parser's own complaint would show them, and so perhaps a password.
  @CommandLine.Parameters(index = "2..*", hidden = true)
  private List<String> surplus = new ArrayList<>();

  @Option(
      names = {"-t", "--table"},
      paramLabel = "NAME",
      description =
          "A table to copy, or a pattern with *; all if unset. It repeats. For files, the table"
              + " that gets their rows.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "What to do with a table that has rows: ${COMPLETION-CANDIDATES}.")
  private @Nullable Mode mode;

  @Option(names = "--verify", description = "Compares every value afterwards.")
  private boolean verify;

  @Option(names = "--follow", description = "Goes on to apply the source's changes, until Ctrl-C.")
  private boolean follow;

  @Option(
      names = "--print",
      description = "Prints the manifests, with no password, and copies nothing.")
  private boolean print;

  @Override
  public Integer call() {
    if (!surplus.isEmpty()) {
      throw new InvalidSpecException(
          "copy takes only FROM and TO; put quotes around a path with a wildcard, and name tables"
              + " with --table");
    }
    OneLine line =
        new OneLine(new End("FROM", from), new End("TO", to), tables, mode, verify, follow);
    Manifests manifests =
        Manifests.of(
            ManifestPrinter.documents("the command line", line.manifests(false)), "default");
    List<LocalJob> jobs = runner.jobs(new ManifestOptions(), manifests);
    if (print) {
      print(line);
      return Penstock.SUCCESS;
    }
    // A stream refuses by itself a table whose rows are not its own.
    if (mode == null && !follow) {
      jobs.forEach(CopyCommand::checkAllAreEmpty);
    }
    if (follow && line.from().keepsASlot()) {
      command
          .commandLine()
          .getErr()
          .println(
              "note: the source keeps its log for this copy also after Ctrl-C. To end that, add to"
                  + " this line: --print | penstock clean -f - --all --yes");
    }
    int status = runner.run(jobs, false);
    if (status != Penstock.SUCCESS) {
      command
          .commandLine()
          .getErr()
          .println(
              "note: `penstock copy --help` lists this command's options and passwords. For any"
                  + " other setting, or for `penstock rejects`, save this line's manifests with"
                  + " --print");
    }
    return status;
  }

  private void print(OneLine line) {
    PrintWriter out = command.commandLine().getOut();
    out.println(
        "# `penstock run` takes each ${env:NAME} from the environment. For a cluster, put the value"
            + " in its place.");
    if (mode == null && !follow) {
      out.println("# Unlike the line, a job with no mode adds its rows to a table that has some.");
    }
    if (line.hasLocalPath()) {
      out.println("# A pod needs a claimName in place of the localPath.");
    }
    ManifestPrinter.print(line.manifests(true), out);
  }

  private static void checkAllAreEmpty(LocalJob job) {
    List<String> filled =
        job.look(
            1,
            (context, source, destination) -> {
              Set<String> own = new Registration(context, destination).tablesOfTheRunToResume();
              return source.discover(destination.ledger().state(), false).tables().stream()
                  .map(SourceTable::name)
                  .filter(name -> !own.contains(name) && destination.holdsRows(name))
                  .limit(MOST_NAMED + 1)
                  .toList();
            });
    if (filled.isEmpty()) {
      return;
    }
    if (!(job.connectors().job().destination().location() instanceof Location.Database database)) {
      throw Failure.permanent(
          Reason.FileExists,
          "the destination's folder has files, so nothing was copied; add --mode Overwrite to"
              + " replace those that Penstock wrote, or --mode Insert to add to them");
    }
    throw Failure.permanent(
        Reason.InvalidSpec,
        "the destination has rows in "
            + filled.stream().limit(MOST_NAMED).collect(joining(", "))
            + (filled.size() > MOST_NAMED ? " and more" : "")
            + ", so nothing was copied; add --mode Overwrite to replace them, or Insert to add to"
            + " them"
            + (database.product().modes().contains(Mode.Mirror)
                ? ". For tables with keys, --mode Mirror writes only the differences, and Upsert"
                    + " deletes nothing"
                : ""));
  }
}
