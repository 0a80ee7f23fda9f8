package io.penstock.engine.worker;

import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.Destination;
import io.penstock.job.Reason;
import java.util.List;

/** Builds the indexes that a job's unfinished load has dropped. The load may go on afterwards. */
public final class IndexRestorer implements Task {
  private final Destination destination;
  private final WorkerRuntime runtime;

  public IndexRestorer(WorkerContext context, Destination destination) {
    this.destination = destination;
    this.runtime = new WorkerRuntime(context, destination);
  }

  /** What {@link #run} would build, in words. */
  public List<String> list() {
    return destination.droppedIndexes();
  }

  @Override
  public Worker.Outcome run() {
    return Worker.Outcome.of(
        runtime,
        () ->
            new Worker.Outcome(
                Reason.Completed,
                null,
                runtime
                    .retries()
                    .get(destination::restoreIndexes)
                    .orElse("the tables have their indexes")));
  }

  @Override
  public WorkerProgress progress() {
    return runtime.progress().progress();
  }

  @Override
  public void stop() {
    runtime.cancellation().raise(Failure.stopped());
  }

  @Override
  public void close() {
    destination.close();
  }
}
