package io.penstock.playground;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Counts a database's sessions on its server, many times a second. */
final class SessionSampler implements AutoCloseable {
  private final AtomicLong peak = new AtomicLong();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final ScheduledFuture<?> sampling;

  SessionSampler(Database database) {
    sampling =
        timer.scheduleWithFixedDelay(
            () -> peak.accumulateAndGet(database.otherSessions(), Math::max),
            0,
            25,
            TimeUnit.MILLISECONDS);
  }

  long peak() {
    assertThat(sampling.isDone()).as("sampling broke off").isFalse();
    return peak.get();
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
