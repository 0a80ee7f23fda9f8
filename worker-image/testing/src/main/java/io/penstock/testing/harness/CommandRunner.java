package io.penstock.testing.harness;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs a penstock command line. */
@FunctionalInterface
public interface CommandRunner {

  /** Returns the exit status. */
  int execute(PrintWriter out, PrintWriter err, String... arguments);

  default Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    return new Result(
        execute(new PrintWriter(out), new PrintWriter(err), arguments),
        out.toString(),
        err.toString());
  }
}
