package io.penstock.databases.session;

import java.time.Duration;

/**
 * How long a silent server is waited for while rows move. A dead connection and a slow statement
 * look alike, so each timeout makes the next tries wait longer, and a slow one gets through.
 */
final class ReplyTimeout {
  private static final int GROWTH = 4;
  private static final int MOST_GROWTH = GROWTH * GROWTH * GROWTH * GROWTH;
  private static final Duration KEPT_FOR = Duration.ofHours(1);

  private final Duration usual;
  private int factor = 1;
  private long lastTimeout = System.nanoTime();

  ReplyTimeout(Duration usual) {
    this.usual = usual;
  }

  synchronized Duration current() {
    if (sinceLastTimeout().compareTo(KEPT_FOR.plus(usual.multipliedBy(factor))) > 0) {
      factor = 1;
    }
    return usual.multipliedBy(factor);
  }

  /** Threads that lose their connections together count once. */
  synchronized void expired() {
    if (factor == 1 || sinceLastTimeout().compareTo(usual) >= 0) {
      factor = Math.min(MOST_GROWTH, factor * GROWTH);
      lastTimeout = System.nanoTime();
    }
  }

  private Duration sinceLastTimeout() {
    return Duration.ofNanos(System.nanoTime() - lastTimeout);
  }
}
