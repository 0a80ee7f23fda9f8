package io.penstock.job;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;

/**
 * A job's rate limits, in bytes and rows a second. {@link #NO_LIMIT} stands for one that is not
 * set.
 */
public record RateLimits(
    double bytes, boolean perSlice, double rows, double bytesPerThread, List<Window> windows) {
  public static final double NO_LIMIT = Double.POSITIVE_INFINITY;
  public static final double MB = 1 << 20;
  public static final RateLimits NONE =
      new RateLimits(NO_LIMIT, false, NO_LIMIT, NO_LIMIT, List.of());

  /**
   * Another byte rate between two minutes of the day. Unless it closes later than it opens, it runs
   * past midnight.
   */
  public record Window(
      List<DayOfWeek> days, int fromMinute, int toMinute, ZoneId zone, double bytes) {

    boolean isOpen(Instant now) {
      ZonedDateTime local = now.atZone(zone);
      int minute = local.getHour() * 60 + local.getMinute();
      boolean openedToday = days.contains(local.getDayOfWeek()) && minute >= fromMinute;
      if (fromMinute < toMinute) {
        return openedToday && minute < toMinute;
      }
      return openedToday || (days.contains(local.getDayOfWeek().minus(1)) && minute < toMinute);
    }
  }

  public boolean limitsBytes() {
    return bytes != NO_LIMIT || bytesPerThread != NO_LIMIT || !windows.isEmpty();
  }

  /** The byte limit on the whole job. */
  public double jobBytes(Instant now) {
    return perSlice ? NO_LIMIT : bytesAt(now);
  }

  /** The byte limit on each thread. */
  public double threadBytes(Instant now, int requested) {
    return threadBytes(bytesAt(now), requested);
  }

  /** The most bytes a second that so many threads can read together. */
  public double ceiling(Instant now, int requested, int actual) {
    return Math.min(jobBytes(now), threadBytes(now, requested) * actual);
  }

  /** The lowest byte rate that one of so many threads may be held to. */
  public double slowestThread(int requested) {
    double slowest = windows.stream().mapToDouble(Window::bytes).reduce(bytes, Math::min);
    return Math.min(threadBytes(slowest, requested), perSlice ? NO_LIMIT : slowest / requested);
  }

  private double threadBytes(double jobRate, int requested) {
    return Math.min(bytesPerThread, perSlice ? Math.ceil(jobRate / MB / requested) * MB : NO_LIMIT);
  }

  private double bytesAt(Instant now) {
    return windows.stream()
        .filter(window -> window.isOpen(now))
        .mapToDouble(Window::bytes)
        .min()
        .orElse(bytes);
  }
}
