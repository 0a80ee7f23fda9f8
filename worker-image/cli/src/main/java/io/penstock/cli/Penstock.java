package io.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.cli.manifest.SpecReader;
import io.penstock.engine.Failure;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point of the command and of the worker image. */
@Command(
    name = "penstock",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Penstock.Release.class,
    synopsisSubcommandLabel = "COMMAND",
    description =
        "Copies data between databases and files, from the same manifests that kubectl takes.",
    footer = {
      "%nExamples:",
      "  penstock copy mysql://me@shop-db/shop postgres://me@warehouse/shop",
      "  penstock plan -f datastores.yaml -f orders.yaml",
      "  penstock run -f datastores.yaml -f orders.yaml",
      "%nExit status: 0 success, 1 the run or comparison failed, 2 bad usage or manifest."
    })
public final class Penstock {
  static final int SUCCESS = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;

  /** Those that work without the others, by name. */
  private static final List<Map.Entry<String, Class<?>>> COMMANDS =
      List.of(
          Map.entry("copy", CopyCommand.class),
          Map.entry("run", RunCommand.class),
          Map.entry("runs", RunsCommand.class),
          Map.entry("validate", ValidateCommand.class),
          Map.entry("plan", PlanCommand.class),
          Map.entry("verify", VerifyCommand.class),
          Map.entry("rejects", RejectsCommand.class),
          Map.entry("clean", CleanCommand.class),
          Map.entry("backfill", BackfillCommand.class),
          Map.entry("import", ImportCommand.class),
          Map.entry("worker", WorkerCommand.class));

  private Penstock() {}

  public static void main(String[] arguments) {
    // The drivers tell the servers the JVM's zone, and a server may not know it.
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    // Learning the spec types takes as long as parsing the command line, so another core does it
    // meanwhile.
    if (arguments.length > 0 && !arguments[0].equals("worker")) {
      CompletableFuture<?> unused =
          CompletableFuture.runAsync(() -> SpecReader.read(Map.of(), SyncJobSpec.class));
    }
    System.exit(execute(writer(FileDescriptor.out), writer(FileDescriptor.err), arguments));
  }

  /** Runs a command line and returns its exit status. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine root = new CommandLine(new Penstock());
    // Reading the annotations of all commands would take a tenth of a short job's time.
    COMMANDS.stream()
        .filter(command -> arguments.length > 0 && command.getKey().equals(arguments[0]))
        .forEach(command -> root.addSubcommand(command.getValue()));
    if (root.getSubcommands().isEmpty()) {
      COMMANDS.forEach(command -> root.addSubcommand(command.getValue()));
      root.addSubcommand(CompletionCommand.class);
    }
    int status =
        root.setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Penstock::explain)
            .execute(arguments);
    err.flush();
    return out.checkError() ? Math.max(status, FAILED) : status;
  }

  private static int explain(Exception problem, CommandLine command, ParseResult parsed)
      throws Exception {
    if (problem instanceof InvalidSpecException invalid) {
      command.getErr().println("penstock: " + invalid.reason() + ": " + invalid.getMessage());
      return BAD_INPUT;
    }
    if (problem instanceof Failure failure) {
      command.getErr().println("penstock: " + failure.reason() + ": " + failure.getMessage());
      return FAILED;
    }
    throw problem;
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8)), true);
  }

  /** The version in the jar's manifest. */
  static final class Release implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "penstock "
            + requireNonNullElse(
                Penstock.class.getPackage().getImplementationVersion(), "unpackaged")
      };
    }
  }
}
