package io.penstock.cli.run;

import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.Schedule;
import io.penstock.engine.ledger.History;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Job;
import java.util.function.Function;

/** A job from the command line's files, ready to connect. */
public record LocalJob(SyncJobSpec spec, Connectors connectors, boolean scheduled) {
  /** Work on both ends of a job. */
  @FunctionalInterface
  public interface Look<T> {
    T at(WorkerContext context, Source source, Destination destination);
  }

  public String name() {
    return connectors.job().name();
  }

  /** Opens both ends without registering an attempt, so that no run is disturbed. */
  public <T> T look(int threads, Look<T> look) {
    WorkerContext context = onlooker(threads);
    try (Source source = connectors.source(context);
        Destination destination = connectors.destination(context)) {
      return look.at(context, source, destination);
    }
  }

  /** Opens the destination alone, to look at the job's runs. */
  public <T> T history(Function<History, T> look) {
    WorkerContext context = onlooker(1);
    try (Destination destination = connectors.destination(context)) {
      return look.apply(
          new History(
              context, destination, key -> scheduled ? Schedule.jobOf(name(), key) : name()));
    }
  }

  public WorkerContext onlooker(int threads) {
    Job job = connectors.job();
    return connectors.context(
        job.runKey(),
        new Attempt(Attempt.newCommand(), 0),
        new Threads(job.channel().concurrency(), threads, threads, 0, 1));
  }
}
