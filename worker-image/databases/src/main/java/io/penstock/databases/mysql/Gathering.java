package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.session.Session;
import io.penstock.engine.throttle.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * Lets the workers of an attempt start their snapshots under one table lock. They meet at named
 * locks, since the ledger is too slow for that.
 */
record Gathering(Session session) implements AutoCloseable {
  /** A pod that starts later than this reads nothing, unless the source is at rest. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

  /** How long the source's writers wait for a worker that has come. */
  private static final Duration LONGEST_STALL = Duration.ofMillis(500);

  /** Held until the tables are locked. */
  private static final String GATE = "gate";

  /** Given up just before the tables are. */
  private static final String HOST = "host";

  boolean isOpen() throws SQLException {
    return !ownerOf(GATE).isEmpty();
  }

  /** Waits for the other workers, before the tables are locked. */
  void gather() throws SQLException {
    if (threads().workers() > 1) {
      take(HOST, 0);
      take(GATE, 0);
      awaitGuests(threads().workers() - 1, LONGEST_WAIT, 20);
    }
  }

  /**
   * Has them start their snapshots, while the tables are locked. Returns what {@link #attend} does.
   */
  String letIn() throws SQLException {
    if (threads().workers() == 1) {
      return "";
    }
    String meeting = " under " + ownerOf(HOST);
    release(GATE);
    awaitGuests(0, LONGEST_STALL, 1);
    release(HOST);
    return meeting;
  }

  /** Returns a name for the meeting, if the snapshots were started in time. */
  Optional<String> attend(FailableRunnable<SQLException> start) throws SQLException {
    String guest = String.valueOf(threads().worker());
    String host = ownerOf(HOST);
    take(guest, 0);
    try {
      if (host.isEmpty() || !take(GATE, 2 * LONGEST_WAIT.toSeconds())) {
        return Optional.empty();
      }
      release(GATE);
      start.run();
      return ownerOf(HOST).equals(host) ? Optional.of(" under " + host) : Optional.empty();
    } finally {
      release(guest);
    }
  }

  /** Those who still wait then find no host. */
  @Override
  public void close() throws SQLException {
    if (threads().workers() > 1) {
      release(HOST);
      release(GATE);
    }
  }

  private void awaitGuests(int wanted, Duration atMost, int pauseMillis) throws SQLException {
    String count =
        IntStream.range(0, threads().workers())
            .mapToObj(worker -> "(IS_USED_LOCK(" + name(String.valueOf(worker)) + ") IS NOT NULL)")
            .collect(joining(" + ", "SELECT ", ""));
    for (Instant end = Instant.now().plus(atMost);
        session.number(count) != wanted && Instant.now().isBefore(end); ) {
      ThreadUtils.sleepQuietly(Duration.ofMillis(pauseMillis));
    }
  }

  private boolean take(String lock, long seconds) throws SQLException {
    return session.patiently(
        () -> session.isTrue("SELECT GET_LOCK(" + name(lock) + ", " + seconds + ")"));
  }

  private void release(String lock) throws SQLException {
    session.execute("DO RELEASE_LOCK(" + name(lock) + ")");
  }

  private String ownerOf(String lock) throws SQLException {
    return requireNonNullElse(
        session.strings("SELECT IS_USED_LOCK(" + name(lock) + ")").get(0), "");
  }

  private String name(String lock) {
    return "'" + session.server().mark() + "-" + lock + "'";
  }

  private Threads threads() {
    return session.server().context().threads();
  }
}
