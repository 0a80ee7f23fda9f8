package io.penstock.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns SIGTERM and Ctrl-C into an orderly stop, and holds the JVM's exit until it is closed. */
final class StopOnSignal implements AutoCloseable {
  private static final Duration USUAL_PATIENCE = Duration.ofSeconds(8);
  private static final Duration LONG_PATIENCE = Duration.ofDays(1);

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Thread hook;
  private volatile boolean received;

  StopOnSignal(Runnable stop, boolean mayTakeLong) {
    Duration patience = mayTakeLong ? LONG_PATIENCE : USUAL_PATIENCE;
    hook =
        new Thread(
            () -> {
              received = true;
              stop.run();
              closed.completeOnTimeout(false, patience.toSeconds(), TimeUnit.SECONDS).join();
            });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  boolean received() {
    return received;
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      received = true;
    }
    closed.complete(true);
  }
}
