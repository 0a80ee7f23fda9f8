package io.penstock.cli.run;

import io.penstock.api.worker.WorkerReport;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.ProgressCounter;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.stream.Cleaner;
import io.penstock.engine.stream.LoadWorker;
import io.penstock.engine.stream.StreamWorker;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.worker.IndexRestorer;
import io.penstock.engine.worker.Task;
import io.penstock.engine.worker.Worker;
import io.penstock.job.RateLimits;
import io.penstock.job.Stage;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One engine worker with its connectors, reporting in the API's terms. */
public final class WorkerRun implements AutoCloseable {

  private final WorkerContext context;
  private final Task worker;

  /** A batch job copies with no stage. */
  public WorkerRun(
      Connectors connectors,
      @Nullable String runKey,
      Attempt attempt,
      Threads threads,
      @Nullable Stage stage) {
    this.context = connectors.context(runKey, attempt, threads);
    this.worker =
        stage == null
            ? new Worker(context, connectors.source(context), connectors.destination(context))
            : switch (stage) {
              case Stream -> new StreamWorker(context, connectors);
              case Load -> new LoadWorker(context, connectors);
              case Clean -> new Cleaner(context, connectors);
              case Restore -> new IndexRestorer(context, connectors.destination(context));
            };
  }

  /** The report of a worker that could not be set up. */
  public static WorkerReport unstarted(Worker.Outcome outcome) {
    return Reports.of(
        outcome, new ProgressCounter().progress(), Optional.empty(), WorkerReport.Load.NONE);
  }

  public WorkerReport run() {
    Worker.Outcome outcome = worker.run();
    WorkerProgress progress = worker.progress();
    return Reports.of(outcome, progress, worker.stream(), load(progress, 0, 0));
  }

  @Override
  public void close() {
    worker.close();
  }

  /** As {@link Task#acknowledge}. */
  void acknowledge() {
    worker.acknowledge();
  }

  public void stop() {
    worker.stop();
  }

  WorkerReport liveReport(int cpuPercent, int memoryPercent) {
    WorkerProgress progress = worker.progress();
    return Reports.of(null, progress, worker.stream(), load(progress, cpuPercent, memoryPercent));
  }

  WorkerProgress progress() {
    return worker.progress();
  }

  private WorkerReport.Load load(WorkerProgress progress, int cpuPercent, int memoryPercent) {
    Threads threads = context.threads();
    int actual =
        progress.plan() == null
            ? threads.granted()
            : Math.min(threads.granted(), Math.max(1, progress.plan().slices()));
    return new WorkerReport.Load(
        progress.threadsRunning(),
        cpuPercent,
        memoryPercent,
        progress.bytesPerSecond(),
        progress.rowsPerSecond(),
        ceiling(
            context.job().channel().rates().ceiling(Instant.now(), threads.requested(), actual)),
        ceiling(context.job().channel().rates().rows()));
  }

  private static @Nullable Long ceiling(double rate) {
    return rate == RateLimits.NO_LIMIT ? null : (long) rate;
  }
}
