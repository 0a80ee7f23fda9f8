package io.penstock.databases.session;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Threads for work that may block on a dead socket, and so must never hold up a caller or the JVM's
 * exit.
 */
final class Background {
  static final ExecutorService EXECUTOR =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "database-background");
            thread.setDaemon(true);
            return thread;
          });

  private Background() {}

  static void after(Duration delay, Runnable task) {
    CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, EXECUTOR)
        .execute(task);
  }
}
