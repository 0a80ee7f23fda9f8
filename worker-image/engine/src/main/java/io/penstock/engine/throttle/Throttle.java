package io.penstock.engine.throttle;

import io.penstock.job.RateLimits;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/**
 * One worker's share of a job's rate. Its threads draw on one budget, so a lone thread gets all of
 * it.
 */
public final class Throttle {
  private static final double PORTION_SECONDS = 0.05;

  private final RateLimits limits;
  private final Threads threads;
  private final double share;
  private final InstantSource clock;
  private final Pacer bytes = new Pacer();
  private final Pacer rows = new Pacer();

  public Throttle(RateLimits limits, Threads threads, int slices, InstantSource clock) {
    this.limits = limits;
    this.threads = threads;
    // Only one worker can hold a lone slice, so it need leave nothing to the others.
    this.share = slices == 1 ? 1 : (double) threads.own() / threads.granted();
    this.clock = clock;
  }

  public Valve valve() {
    return new Valve();
  }

  /** One thread's way through the throttle: read a portion, book it, wait. */
  public final class Valve {
    private final Pacer ownBytes = new Pacer();

    private Valve() {}

    public long portionBytes() {
      Instant now = clock.instant();
      return portion(
          Math.min(
              limits.jobBytes(now) * share / threads.own(),
              limits.threadBytes(now, threads.requested())));
    }

    public long portionRows() {
      return portion(limits.rows() * share / threads.own());
    }

    /** Returns how many nanoseconds to wait before what was read may pass. */
    public long book(long nanoTime, long bytesRead, long rowsRead) {
      Instant now = clock.instant();
      long forBytes =
          Math.max(
              bytes.book(nanoTime, bytesRead, limits.jobBytes(now) * share),
              ownBytes.book(nanoTime, bytesRead, limits.threadBytes(now, threads.requested())));
      return Math.max(forBytes, rows.book(nanoTime, rowsRead, limits.rows() * share));
    }

    private static long portion(double perSecond) {
      return Math.max(1, (long) (perSecond * PORTION_SECONDS));
    }
  }

  /** Hands out turns so that amounts pass at a rate. */
  static final class Pacer {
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
}
