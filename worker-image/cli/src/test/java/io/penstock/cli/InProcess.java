package io.penstock.cli;

import io.penstock.cli.run.Connectors;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.throttle.Threads;
import io.penstock.testing.harness.Subject;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine;

/** The command and its workers, in the test's own process. */
public final class InProcess implements Subject {
  @Override
  public int execute(PrintWriter out, PrintWriter err, String... arguments) {
    return Penstock.execute(out, err, arguments);
  }

  @Override
  public Parts open(Path manifest, Attempt attempt, int worker, int workers) {
    Connectors connectors =
        CommandLine.populateCommand(new ManifestOptions(), "-f", manifest.toString())
            .jobs()
            .get(0)
            .connectors();
    int threads = connectors.job().channel().concurrency();
    WorkerContext context =
        connectors.context(
            connectors.job().runKey(),
            attempt,
            new Threads(threads, threads, threads / workers, worker, workers));
    return new Parts(context, connectors.source(context), connectors.destination(context));
  }
}
