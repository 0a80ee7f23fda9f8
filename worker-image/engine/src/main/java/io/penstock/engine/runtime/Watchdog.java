package io.penstock.engine.runtime;

import java.time.Duration;
import java.util.function.Supplier;

/** Notices when threads have been waiting for the servers, and nothing has moved, for too long. */
public final class Watchdog {
  private final Duration timeout;
  private int waiting;
  private long lastTraffic;
  private volatile int ticks;

  public Watchdog(Duration timeout) {
    this.timeout = timeout;
  }

  Duration timeout() {
    return timeout;
  }

  /** Runs a call to a server, whose return is traffic. Time outside such calls never counts. */
  public <T> T watch(Supplier<T> call) {
    synchronized (this) {
      if (waiting++ == 0) {
        lastTraffic = System.nanoTime();
      }
    }
    try {
      return call.get();
    } finally {
      synchronized (this) {
        waiting--;
        lastTraffic = System.nanoTime();
      }
    }
  }

  /** Counts a second, and says whether the time is up. */
  public synchronized boolean tick() {
    ticks = ticks + 1;
    return waiting > 0 && System.nanoTime() - lastTraffic > timeout.toNanos();
  }

  /** A clock that is cheap enough to read for every row. */
  public int ticks() {
    return ticks;
  }
}
