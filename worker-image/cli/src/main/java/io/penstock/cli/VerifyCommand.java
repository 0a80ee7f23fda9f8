package io.penstock.cli;

import io.penstock.cli.run.LocalJob;
import io.penstock.engine.compare.Findings;
import io.penstock.engine.verify.Verification;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "verify",
    description = {
      "Compares each job's source with its destination by value, or as spec.verify says, and lists"
          + " the keys of the rows that differ. It writes nothing, and keeps to the job's"
          + " concurrency and throttle."
    },
    footer = {"%nExample:", "  penstock verify -f orders.yaml"})
final class VerifyCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions manifests;

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    boolean equal = true;
    for (LocalJob job : manifests.jobs()) {
      for (Findings table :
          job.look(job.connectors().job().channel().concurrency(), Verification::ofCurrentRows)) {
        equal &= table.areEqual();
        out.println(job.name() + ": " + table.summary());
        for (Findings.Difference difference : table.differences()) {
          String key =
              table.key().isEmpty()
                  ? "a row"
                  : String.join(", ", table.key())
                      + " = "
                      + difference.key().replaceAll("\\p{Cc}", "?");
          out.println(
              "  "
                  + difference.kind().name().toLowerCase(Locale.ROOT)
                  + ": "
                  + key
                  + " ("
                  + difference.place()
                  + ")");
        }
      }
    }
    return equal ? Penstock.SUCCESS : Penstock.FAILED;
  }
}
