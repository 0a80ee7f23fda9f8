package io.penstock.engine.runtime;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The first failure of a worker, and the pauses that it cuts short. */
public final class Cancellation {
  private static final Logger LOG = LoggerFactory.getLogger(Cancellation.class);

  private final Runnable breakOff;
  private final Duration patience;
  private final CompletableFuture<Failure> failure = new CompletableFuture<>();

  /**
   * The action breaks off the calls that threads are blocked in, and they get so long to return.
   */
  public Cancellation(Runnable breakOff, Duration patience) {
    this.patience = patience;
    this.breakOff = breakOff;
  }

  public void raise(Failure cause) {
    if (failure.complete(cause)) {
      breakOff.run();
    }
  }

  /**
   * Does work on a thread of its own, which is left behind if a cancellation cannot free it, as
   * from a write that a server never takes.
   */
  public <T> T unlessStuck(Supplier<T> work) {
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(
            work,
            task -> {
              Thread thread = new Thread(task, "worker");
              thread.setDaemon(true);
              thread.start();
            });
    CompletableFuture<?> unused =
        failure.thenAcceptAsync(
            result::completeExceptionally,
            CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS));
    try {
      return result.join();
    } catch (CompletionException e) {
      throw Failure.of(requireNonNull(e.getCause()));
    }
  }

  public void check() {
    if (failure.isDone()) {
      throw failure.join();
    }
  }

  public void pause(long nanos) {
    pauseUntil(failure, nanos);
  }

  /** An event that also comes when the worker is cancelled. */
  public CompletableFuture<?> or(CompletableFuture<?> event) {
    return CompletableFuture.anyOf(failure, event);
  }

  /** Pauses until the time is up or an event comes. */
  public void pauseUntil(CompletableFuture<?> event, long nanos) {
    try {
      if (nanos > 0) {
        event.get(nanos, TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      raise(Failure.stopped());
    } catch (TimeoutException | ExecutionException e) {
      LOG.trace("the pause is over");
    }
    check();
  }
}
