package io.penstock.engine.throttle;

import io.penstock.job.RateLimits;
import java.util.concurrent.TimeUnit;

/** Hands out turns so that amounts pass at a rate. */
final class Pacer {
  /**
   * How much unused time may be made up. It covers a write or a commit, and with one portion it
   * stays under 5% of any 5 seconds.
   */
  private static final long CREDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  private boolean started;
  private long nextTurn;

  /** Books an amount and returns how many nanoseconds to wait before it may pass. */
  synchronized long book(long now, long amount, double perSecond) {
    if (!started || perSecond == RateLimits.NO_LIMIT) {
      started = true;
      nextTurn = now;
    }
    long wait = Math.max(nextTurn - now, -CREDIT_NANOS);
    nextTurn = now + wait + (long) ((double) amount * 1e9 / perSecond);
    return Math.max(0, wait);
  }
}
