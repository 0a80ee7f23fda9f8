package io.penstock.databases.mysql;

import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.Snapshots;
import io.penstock.engine.Failure;
import io.penstock.job.Digests;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.commons.lang3.function.Failable;

/**
 * A snapshot cannot be passed on, so sessions start theirs while nothing commits: under a short
 * lock, or else as a position of the server proves. The token is that position. The first session
 * keeps all tables open, which keeps DDL out.
 */
final class MysqlSnapshots implements Snapshots {
  private static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT";
  private static final Duration LONGEST_TRYING = Duration.ofSeconds(2);
  private static final Duration LONGEST_TRYING_FOR_A_POSITION = Duration.ofSeconds(15);
  private static final long LONGEST_STALL_MILLIS = 50;
  private static final int PROBES_A_QUERY = 50;

  /** A lock that was not had in time, and a statement that was broken off. */
  private static final Set<Integer> BUSY = Set.of(1205, 1213, 1317);

  /** What proves that no row has changed. */
  private enum Proof {
    /** MariaDB tells each snapshot's place in its binlog, if all changes pass through that. */
    BINLOG,
    /** A transaction owns its GTID until that counts as executed. */
    GTIDS,
    /**
     * Each write counts before it commits. This holds only if none was under way when the counts
     * were first read.
     */
    WRITES
  }

  @Override
  public boolean joinsLater() {
    return false;
  }

  @Override
  public Taken take(List<Session> sessions, Scope scope, Duration silence) throws SQLException {
    for (Session session : sessions) {
      prepare(session, silence);
    }
    Taken taken = together(sessions, scope);
    Session holder = sessions.get(0);
    holder.execute("SET SESSION lock_wait_timeout = " + silence.toSeconds());
    open(holder, scope);
    for (Session session : sessions.subList(0, taken.sessions())) {
      session.execute("SAVEPOINT penstock");
    }
    return taken;
  }

  @Override
  public boolean join(Session session, String token, Duration silence) throws SQLException {
    if (token.isEmpty()) {
      return false;
    }
    prepare(session, silence);
    session.execute(START);
    session.execute("SAVEPOINT penstock");
    return token.startsWith(
        position(session, Proof.valueOf(StringUtils.substringBefore(token, " "))));
  }

  @Override
  public boolean isGathering(Session session) throws SQLException {
    return session.server().context().threads().workers() > 1 && new Gathering(session).isOpen();
  }

  @Override
  public Optional<String> attend(List<Session> sessions, Duration silence) throws SQLException {
    for (Session session : sessions) {
      prepare(session, silence);
    }
    return new Gathering(sessions.get(0))
        .attend(
            () -> {
              for (Session session : sessions) {
                session.execute(START);
                session.execute("SAVEPOINT penstock");
              }
            });
  }

  @Override
  public String rewind() {
    return "ROLLBACK TO SAVEPOINT penstock";
  }

  /** A waiting ALTER keeps even readers out, which any login can see by trying. */
  @Override
  public boolean isInTheWay(Session session, Scope scope, String mark) throws SQLException {
    session.execute("SET SESSION lock_wait_timeout = 1");
    try {
      open(session, scope);
      return false;
    } catch (SQLException e) {
      if (!BUSY.contains(e.getErrorCode())) {
        throw e;
      }
      return true;
    }
  }

  private static Taken together(List<Session> sessions, Scope scope) throws SQLException {
    Session first = sessions.get(0);
    boolean galera =
        first.list("SHOW VARIABLES LIKE 'wsrep_on'", row -> row.getString(2)).contains("ON");
    Optional<Proof> proof = galera ? Optional.empty() : proofOf(first);
    String why = "a query, or a Galera cluster, cannot be locked";
    if (sessions.size() > 1 && !galera && !scope.tables().isEmpty()) {
      try (Gathering others = new Gathering(sessions.get(sessions.size() - 1))) {
        Optional<Taken> locked = underALock(sessions, others, scope, proof.orElse(Proof.WRITES));
        if (locked.isPresent()) {
          return locked.get();
        }
        why = "its tables were never free of writers for a moment";
      } catch (SQLException e) {
        if (new MysqlErrors().kindOf(e) != Errors.Kind.PERMISSION) {
          throw e;
        }
        why = "the login lacks LOCK TABLES, which you can grant";
      }
    }
    Instant end = Instant.now().plus(LONGEST_TRYING);
    while (proof.isPresent() && Instant.now().isBefore(end)) {
      String before = proof.get() == Proof.GTIDS ? position(first, Proof.GTIDS) : "";
      Set<String> positions = new HashSet<>(before.isEmpty() ? Set.of() : Set.of(before));
      for (Session session : sessions) {
        session.execute(START);
      }
      String inLog = inLog(first, scope);
      for (Session session : sessions) {
        positions.add(position(session, proof.get()));
      }
      if (positions.size() == 1) {
        return new Taken(positions.iterator().next(), sessions.size(), "", "", inLog);
      }
    }
    if (scope.inLog() && !first.call(Mysql::isMariaDb)) {
      throw new Failure(
          Reason.LockConflict,
          Failure.Kind.TRANSIENT,
          "the load's place in the binlog cannot be found, since "
              + why
              + "; retry, or set gtid_mode = ON");
    }
    first.execute(START);
    return new Taken(
        "",
        1,
        "",
        sessions.size() == 1
            ? ""
            : "one connection reads the snapshot, since "
                + why
                + ". With source.consistency PerSlice, all threads read",
        inLog(first, scope));
  }

  /**
   * MariaDB knows its snapshot's own position. On MySQL, nothing may have committed to the tables
   * since.
   */
  private static String inLog(Session session, Scope scope) throws SQLException {
    return scope.inLog() ? MysqlLog.position(session, true) : "";
  }

  /**
   * The last session holds the lock, which starting its own snapshot gives up. It joins only if
   * nothing was written in between.
   */
  private static Optional<Taken> underALock(
      List<Session> sessions, Gathering others, Scope scope, Proof proof) throws SQLException {
    Session locker = sessions.get(sessions.size() - 1);
    others.gather();
    if (!lock(locker, sessions.get(0), scope)) {
      return Optional.empty();
    }
    for (Session session : sessions.subList(0, sessions.size() - 1)) {
      session.execute(START);
    }
    String token = position(sessions.get(0), proof);
    String inLog = inLog(sessions.get(0), scope);
    String meeting = others.letIn();
    locker.execute(START);
    return Optional.of(
        new Taken(
            token + meeting,
            sessions.size() - (position(locker, proof).equals(token) ? 0 : 1),
            "",
            "",
            inLog));
  }

  /**
   * A waiting lock holds up the writers of the tables that it already has. MariaDB need not wait at
   * all, and on MySQL another session breaks the wait off.
   */
  private static boolean lock(Session locker, Session other, Scope scope) throws SQLException {
    List<String> tables = scope.tables();
    boolean mariaDb = locker.call(Mysql::isMariaDb);
    String lock =
        "LOCK TABLES " + String.join(" READ, ", tables) + " READ" + (mariaDb ? " NOWAIT" : "");
    long id = locker.number("SELECT CONNECTION_ID()");
    for (Instant end =
            Instant.now()
                .plus(scope.inLog() && !mariaDb ? LONGEST_TRYING_FOR_A_POSITION : LONGEST_TRYING);
        Instant.now().isBefore(end);
        ThreadUtils.sleepQuietly(Duration.ofMillis(mariaDb ? 1 : 4 * LONGEST_STALL_MILLIS))) {
      CompletableFuture<Boolean> answered = new CompletableFuture<>();
      CompletableFuture<Void> guard =
          answered
              .completeOnTimeout(
                  mariaDb, LONGEST_STALL_MILLIS + tables.size(), TimeUnit.MILLISECONDS)
              .thenAccept(
                  inTime -> {
                    if (!inTime) {
                      Failable.run(() -> other.execute("KILL QUERY " + id));
                    }
                  });
      try {
        locker.execute(lock);
        return true;
      } catch (SQLException e) {
        if (!BUSY.contains(e.getErrorCode())) {
          throw e;
        }
      } finally {
        answered.complete(true);
        guard.exceptionally(error -> null).join();
      }
    }
    return false;
  }

  private static Optional<Proof> proofOf(Session session) throws SQLException {
    boolean mariaDb = session.call(Mysql::isMariaDb);
    boolean exact =
        session.isTrue(
            mariaDb
                ? "SELECT @@log_bin AND (@@log_slave_updates OR @@gtid_slave_pos = '')"
                : "SELECT @@gtid_mode = 'ON'");
    return exact ? Optional.of(mariaDb ? Proof.BINLOG : Proof.GTIDS) : Optional.empty();
  }

  /** Where a server cannot say, no two positions are alike. */
  private static String position(Session session, Proof proof) throws SQLException {
    List<String> parts =
        switch (proof) {
          case BINLOG ->
              session.list("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'", row -> row.getString(2));
          case GTIDS ->
              session.isTrue("SELECT @@global.gtid_owned = ''")
                  ? session.strings("SELECT @@global.gtid_executed")
                  : List.of();
          case WRITES ->
              session.list(
                  "SHOW GLOBAL STATUS WHERE Variable_name IN ('Innodb_lsn_current',"
                      + " 'Innodb_rows_inserted', 'Innodb_rows_updated', 'Innodb_rows_deleted')",
                  row -> row.getString(2));
        };
    return proof + " " + (parts.isEmpty() ? UUID.randomUUID() : Digests.of(parts.toString()));
  }

  /** Only the first session waits for DDL, since the others must stay free to notice it. */
  private static void prepare(Session session, Duration silence) throws SQLException {
    session.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    session.execute(
        "SET SESSION lock_wait_timeout = 1, wait_timeout = %1$s, net_write_timeout = %1$s"
            .formatted(String.valueOf(silence.toSeconds())));
  }

  private static void open(Session session, Scope scope) throws SQLException {
    for (int first = 0; first < scope.probes().size(); first += PROBES_A_QUERY) {
      session.execute(
          String.join(
              " UNION ALL ",
              scope
                  .probes()
                  .subList(first, Math.min(scope.probes().size(), first + PROBES_A_QUERY))));
    }
  }
}
