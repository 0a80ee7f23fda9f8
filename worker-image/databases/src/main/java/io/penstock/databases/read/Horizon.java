package io.penstock.databases.read;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.engine.schema.ServerIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ThreadUtils;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one source that may still commit rows below the highest values that a run has
 * seen.
 */
final class Horizon {
  /** Most transactions end within this time, and then a mark can move at once. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** Where the server will not tell, a transaction is taken to end within this time. */
  static final Duration LONGEST_TRANSACTION = Duration.ofHours(1);

  private static final Duration PERIOD = Duration.ofMinutes(10);
  private static final int MOST_NAMED = 1000;

  /**
   * Those that were open after the values were seen, and still are. Unless they are {@code known},
   * periods of time stand in for them.
   */
  record Open(Set<String> names, boolean known) {}

  private final SqlDatabase database;
  private @Nullable ServerIdentity server;
  private @Nullable Open open;

  Horizon(SqlDatabase database) {
    this.database = database;
  }

  synchronized ServerIdentity server() {
    if (server == null) {
      server =
          database.with(
              "asking for the server's identity",
              session ->
                  new ServerIdentity(
                      database.server().location().address().toString(),
                      database.dialect().sessions().identity(session, database.server())));
    }
    return server;
  }

  /** To be called when a value has been seen. */
  void forget() {
    open = null;
  }

  Open open() {
    if (open == null) {
      Instant end = Instant.now().plus(PATIENCE);
      Optional<Set<String>> first = look();
      Set<String> left = new TreeSet<>(first.orElse(Set.of()));
      while (!left.isEmpty() && Instant.now().isBefore(end)) {
        ThreadUtils.sleepQuietly(Duration.ofMillis(20));
        look().ifPresent(left::retainAll);
      }
      open =
          first.isPresent() && left.size() <= MOST_NAMED
              ? new Open(left, true)
              : new Open(recentPeriods(), false);
    }
    return open;
  }

  private Optional<Set<String>> look() {
    return database.with(
        "looking for open transactions", database.dialect().sessions()::openTransactions);
  }

  /** Two such sets share nothing once they are the longest transaction apart. */
  private static Set<String> recentPeriods() {
    long now = Instant.now().getEpochSecond() / PERIOD.toSeconds();
    return LongStream.rangeClosed(now - LONGEST_TRANSACTION.dividedBy(PERIOD), now)
        .mapToObj(period -> "period " + period)
        .collect(toSet());
  }
}
