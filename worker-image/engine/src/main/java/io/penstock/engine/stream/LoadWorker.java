package io.penstock.engine.stream;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.run.Applied;
import io.penstock.engine.run.LoadKeys;
import io.penstock.engine.run.StreamState;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.StreamProgress;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.worker.Task;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Mode;
import io.penstock.job.Reason;
import io.penstock.job.Stage;
import io.penstock.job.Verify;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of the workers that load the tables which a stream waits for. It is a batch worker, on a part
 * of the job.
 */
public final class LoadWorker implements Task {
  private final WorkerContext context;
  private final Connector ends;
  private final Destination lookedAt;
  private final WorkerRuntime runtime;
  private @Nullable Worker worker;
  private volatile @Nullable LogWatch watch;
  private boolean stopped;

  public LoadWorker(WorkerContext context, Connector ends) {
    this.context = context;
    this.ends = ends;
    this.lookedAt = ends.destination(context);
    this.runtime = new WorkerRuntime(context, lookedAt);
  }

  @Override
  public Worker.Outcome run() {
    Worker.Outcome prepared =
        Worker.Outcome.of(runtime, () -> runtime.retries().get(this::prepare));
    Worker load = worker();
    if (load == null) {
      return prepared;
    }
    try (LogWatch watching = requireNonNull(watch)) {
      if (context.threads().worker() == 0) {
        watching.start();
      }
      Worker.Outcome outcome = load.run();
      return outcome.succeeded()
          ? new Worker.Outcome(Reason.Streaming, null, "the load " + outcome.message())
          : outcome;
    }
  }

  @Override
  public WorkerProgress progress() {
    Worker load = worker();
    return load == null ? runtime.progress().progress() : load.progress();
  }

  @Override
  public Optional<StreamProgress> stream() {
    return Optional.ofNullable(watch)
        .map(LogWatch::retention)
        .map(retention -> new StreamProgress(null, null, retention, Applied.NONE, ""));
  }

  @Override
  public synchronized void stop() {
    stopped = true;
    runtime.cancellation().raise(Failure.stopped());
    Optional.ofNullable(worker).ifPresent(Worker::stop);
  }

  @Override
  public void close() {
    lookedAt.close();
    Optional.ofNullable(worker()).ifPresent(Worker::close);
  }

  private synchronized @Nullable Worker worker() {
    return worker;
  }

  private Worker.Outcome prepare() {
    StreamState state = StreamLedger.read(lookedAt.ledger()).orElse(null);
    StreamState.Load load = state == null ? null : state.head().load();
    Optional<String> key =
        lookedAt.ledger().read(context.runId(requireNonNull(context.runKey()))).stream()
            .flatMap(run -> LoadKeys.of(run).stream())
            .filter(each -> load != null && context.runId(each).equals(load.run()))
            .findFirst();
    lookedAt.close();
    if (state != null && load != null && key.isPresent()) {
      start(state, load.mode(), key.get());
    }
    return new Worker.Outcome(Reason.Streaming, null, "no table waits for a load");
  }

  private synchronized void start(StreamState state, Mode mode, String key) {
    if (stopped) {
      throw Failure.stopped();
    }
    Job job = context.job();
    Input.Scope scope = ((Input.Sql) job.source()).scope();
    WorkerContext part =
        context.at(
            job.part(
                scope instanceof Input.Tables all ? waiting(state, all) : scope, mode, Verify.None),
            key,
            context.threads());
    Threads threads = context.threads();
    Source source =
        ends.source(
            threads.granted() >= Stage.FEWEST_READS
                ? part
                : part.at(part.job(), key, Threads.alone(Stage.FEWEST_READS)));
    watch = new LogWatch(source.changes(), state.head().name());
    worker = new Worker(part, source, ends.destination(part));
  }

  private static Input.Tables waiting(StreamState state, Input.Tables all) {
    return new Input.Tables(
        all.schemas(),
        state.tables().stream()
            .filter(StreamState.Member::waitsForALoad)
            .map(
                member ->
                    all.overrides().stream()
                        .filter(
                            override ->
                                override.name() != null
                                    && (member.name().equals(override.name())
                                        || (!all.schemas().isEmpty()
                                            && member.name().endsWith("." + override.name()))))
                        .map(Input.TableOverride::table)
                        .findFirst()
                        .orElse(member.name()))
            .toList(),
        List.of(),
        all.overrides(),
        all);
  }
}
