package io.penstock.engine.runtime;

import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.throttle.Throttle;
import java.time.InstantSource;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Shares some tasks that read the source among a worker's threads, within its throttle. */
public record SharedReads(WorkerContext context, WorkerRuntime runtime) {
  /** A task that is interrupted is started again. */
  public void run(List<Consumer<ThrottledReader>> all) {
    Queue<Consumer<ThrottledReader>> tasks = new ConcurrentLinkedQueue<>(all);
    Throttle throttle =
        new Throttle(context.job().channel().rates(), context.threads(), 1, InstantSource.system());
    CompletableFuture<Failure> failure = new CompletableFuture<>();
    runtime.inParallel(
        Math.min(context.threads().own(), tasks.size()),
        () -> {
          ThrottledReader throttled = new ThrottledReader(throttle, runtime);
          for (Consumer<ThrottledReader> task = tasks.poll();
              task != null && !failure.isDone();
              task = tasks.poll()) {
            try {
              task.accept(throttled);
            } catch (Failure e) {
              if (e.kind() != Failure.Kind.INTERRUPTED) {
                throw e;
              }
              // A thread that gets no connection leaves its task to the one that has one.
              tasks.add(task);
              return;
            }
          }
        },
        failure::complete);
    if (failure.isDone()) {
      throw failure.join();
    }
    ThrottledReader throttled = new ThrottledReader(throttle, runtime);
    tasks.forEach(task -> task.accept(throttled));
  }
}
