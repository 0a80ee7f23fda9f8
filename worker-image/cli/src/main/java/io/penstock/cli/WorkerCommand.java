package io.penstock.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Wire;
import io.penstock.api.worker.Assignment;
import io.penstock.api.worker.WorkerReport;
import io.penstock.cli.run.Connectors;
import io.penstock.cli.run.MountedSecrets;
import io.penstock.cli.run.WorkerRun;
import io.penstock.cli.run.WorkerServer;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Job;
import io.penstock.job.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/**
 * What a worker pod runs. The operator says everything through the variables in {@link Assignment}.
 */
@Command(name = "worker", hidden = true)
final class WorkerCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerCommand.class);

  /** The kubelet cuts a termination message off here. */
  private static final int RESULT_BYTES = 4096;

  @Override
  public Integer call() throws IOException {
    Assignment assignment =
        Wire.read(Files.readString(Path.of(variable(Assignment.FILE_VARIABLE))), Assignment.class);
    Job job = assignment.job();
    int index = Integer.parseInt(variable(Assignment.INDEX_VARIABLE));
    Threads threads =
        new Threads(
            job.channel().concurrency(),
            assignment.threads(),
            assignment.workerThreads().get(index),
            index,
            assignment.workerThreads().size());
    Connectors connectors;
    try {
      connectors =
          new Connectors(
              job,
              new MountedSecrets(Path.of(variable(Assignment.SECRETS_VARIABLE))),
              Path.of(variable(Assignment.VOLUMES_VARIABLE)));
    } catch (InvalidSpecException e) {
      // A Secret may still be on its way, from GitOps or a secret store.
      return conclude(
          WorkerRun.unstarted(
              new Worker.Outcome(Reason.SecretNotFound, Failure.Kind.TRANSIENT, e.getMessage())));
    }
    // In a pod, no runKey is a key like any other: the same manifest always means the same run.
    WorkerRun run =
        new WorkerRun(
            connectors,
            requireNonNullElse(job.runKey(), ""),
            new Attempt(assignment.owner(), assignment.attempt()),
            threads,
            assignment.stage());
    try (StopOnSignal unusedSignal = new StopOnSignal(run::stop, false);
        WorkerServer unusedServer =
            new WorkerServer(Integer.parseInt(variable(Assignment.PORT_VARIABLE)), run, job)) {
      WorkerReport report;
      try (run) {
        report = run.run();
      }
      return conclude(report);
    }
  }

  private static int conclude(WorkerReport report) throws IOException {
    LOG.info("{}: {}", report.reason(), report.message());
    Files.writeString(
        Path.of(variable(Assignment.RESULT_VARIABLE)), Wire.write(report.fittedInto(RESULT_BYTES)));
    return report.state() == WorkerReport.State.SUCCEEDED
            || report.state() == WorkerReport.State.CONTINUES
        ? Penstock.SUCCESS
        : Penstock.FAILED;
  }

  private static String variable(String name) {
    return requireNonNull(System.getenv(name), name + " is not set");
  }
}
