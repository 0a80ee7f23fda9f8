package io.penstock.engine.stream;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.format.StoredStream;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.worker.Task;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what a job keeps from run to run: its stream in the source, and its positions and marks
 * in the destination.
 */
public final class Cleaner implements Task {
  private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);

  private final WorkerContext context;
  private final Source source;
  private final Destination destination;
  private final WorkerRuntime runtime;

  public Cleaner(WorkerContext context, Connector ends) {
    this.context = context;
    this.source = ends.source(context);
    this.destination = ends.destination(context);
    this.runtime = new WorkerRuntime(context, source, destination);
  }

  /** What {@link #run} would remove, in words. */
  public List<String> list() {
    List<Checkpoint> stored = stored().orElse(List.of());
    List<String> found =
        new ArrayList<>(isRealTime() ? source.changes().belongings(nameIn(stored)) : List.of());
    StoredStream.read(stored).ifPresent(state -> found.add("the stream's position"));
    stored.stream()
        .filter(Checkpoint::isMark)
        .forEach(mark -> found.add("the mark of " + mark.subject()));
    if (found.isEmpty() && !stored.isEmpty()) {
      found.add(stored.size() + " records of what was loaded");
    }
    return found;
  }

  /** Whether a worker is reading the stream, as far as the source can tell. */
  public boolean isInUse() {
    return isRealTime()
        && source
            .changes()
            .retention(nameIn(stored().orElse(List.of())))
            .filter(ChangeSource.Retention::isRead)
            .isPresent();
  }

  /** The source comes first, also when the destination is gone. */
  @Override
  public Worker.Outcome run() {
    return Worker.Outcome.of(
        runtime,
        () -> {
          Optional<List<Checkpoint>> stored = stored();
          String name = isRealTime() ? nameIn(stored.orElse(List.of())) : "";
          if (isRealTime()) {
            runtime.retries().run(() -> source.changes().release(name));
          }
          List<String> left = isRealTime() ? source.changes().belongings(name) : List.of();
          stored
              .filter(all -> !all.isEmpty())
              .ifPresent(
                  all -> destination.ledger().atomically(destination.ledger().state()::clear));
          return new Worker.Outcome(
              Reason.Completed,
              null,
              "removed what the job has kept"
                  + (left.isEmpty()
                      ? ""
                      : ", but for " + String.join(" and ", left) + ", which its owner must drop")
                  + (stored.isPresent()
                      ? ""
                      : "; its destination did not answer, and keeps the stream's position"));
        });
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
    try (source) {
      destination.close();
    }
  }

  private Optional<List<Checkpoint>> stored() {
    try {
      return Optional.of(destination.ledger().state().all());
    } catch (Failure e) {
      if (!isRealTime()) {
        throw e;
      }
      LOG.warn("the stream's position cannot be read: {}", e.getMessage());
      return Optional.empty();
    }
  }

  private String nameIn(List<Checkpoint> stored) {
    return StoredStream.read(stored)
        .map(state -> state.head().name())
        .orElse(StreamLedger.nameFor(context));
  }

  private boolean isRealTime() {
    return context.job().changes().isPresent();
  }
}
