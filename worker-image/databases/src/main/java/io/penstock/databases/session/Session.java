package io.penstock.databases.session;

import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import io.penstock.job.Reason;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A borrowed connection. Statements commit by themselves, except between {@link #begin} and {@link
 * #commit}.
 */
public final class Session implements AutoCloseable {
  private static final String CONNECTION_FAILURE = "08006";
  private static final long LOCK_PAUSE_MILLIS = 50;
  private static final int MOST_CONFLICTS = 50;

  private final Link link;
  private final Sessions sessions;
  private final Pool pool;
  private final Consumer<Session> giveBack;

  /** Held during each exchange, to keep the heartbeat out of it. */
  private final ReentrantLock talking = new ReentrantLock();

  private int depth = 1;
  private boolean inTransaction;
  private final AtomicInteger locksHeld = new AtomicInteger();
  private volatile boolean spoiled;
  private volatile @Nullable CompletableFuture<?> aborting;

  Session(Link link, Pool pool, Consumer<Session> giveBack) {
    this.link = link;
    this.sessions = pool.sessions;
    this.pool = pool;
    this.giveBack = giveBack;
  }

  void resetTimeout() throws SQLException {
    link.physical().setNetworkTimeout(Runnable::run, replyTimeoutMillis(pool.context()));
  }

  /** Long enough for a stalled peer to lose the locks that a statement waits for. */
  static int replyTimeoutMillis(WorkerContext context) {
    return (int) context.stallTimeout().multipliedBy(3).toMillis();
  }

  /**
   * Talks to the driver. A reply that takes minutes counts as a lost connection, except within
   * {@link #patiently}.
   */
  public <T> T call(SqlFunction<Connection, T> exchange) throws SQLException {
    talking.lock();
    try {
      if (link.pinned().pooled() && !inTransaction && !link.reserved) {
        inTransaction = true;
        sessions.beginPinned(link.physical(), pool.server());
      }
      return exchange.apply(link.physical());
    } catch (SQLException e) {
      Errors.Kind kind = pool.errors.kindOf(e);
      if (kind == Errors.Kind.OTHER && wasAborted()) {
        // A driver whose connection is dropped under it may complain of anything.
        throw new SQLException("it was dropped", CONNECTION_FAILURE, e);
      }
      if (kind == Errors.Kind.CONNECTION_LOST) {
        abort();
      } else if (link.pinned().pooled() || isInSnapshot()) {
        rollBack();
      }
      throw e;
    } finally {
      talking.unlock();
    }
  }

  /** Does work that may rightly take long. */
  public <T> T patiently(SqlSupplier<T> work) throws SQLException {
    int before = setTimeout(0);
    try {
      return work.get();
    } finally {
      if (!link.physical().isClosed()) {
        setTimeout(before);
      }
    }
  }

  /** Waits for each reply as long as moving rows may take, until the session is given back. */
  public void expectRows() throws SQLException {
    setTimeout((int) pool.replyTimeout.current().toMillis());
  }

  /** Sends rows. If that takes too long, the connection counts as lost. */
  public <T> T sending(SqlSupplier<T> work) throws SQLException {
    Duration limit = pool.replyTimeout.current();
    try {
      return within(limit, work);
    } catch (SQLTimeoutException e) {
      throw new SQLException(
          "no reply for " + limit.toSeconds() + " seconds",
          CONNECTION_FAILURE,
          new SocketTimeoutException());
    }
  }

  /** Does work, and drops the connection if it takes too long. */
  public <T> T within(Duration limit, SqlSupplier<T> work) throws SQLException {
    CompletableFuture<Boolean> inTime =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<?> unused =
        inTime.thenAccept(
            done -> {
              if (!done) {
                abort();
              }
            });
    try {
      return patiently(work);
    } catch (SQLException e) {
      throw inTime.getNow(true) ? e : new SQLTimeoutException(e);
    } finally {
      inTime.complete(true);
    }
  }

  /** Takes a named lock, which outlives transactions, if it is free. */
  public boolean tryLock(UUID name) throws SQLException {
    boolean taken = pool.hasLocks() ? sessions.tryLock(this, name) : pool.ownLocks.add(name);
    locksHeld.addAndGet(taken ? 1 : 0);
    return taken;
  }

  /** Waits for a named lock. Polling, unlike blocking, cannot deadlock with the holder's SQL. */
  public void lock(UUID name, Duration patience) throws SQLException {
    for (long waited = 0; !tryLock(name); waited += LOCK_PAUSE_MILLIS) {
      if (waited >= patience.toMillis()) {
        throw new Failure(
            Reason.LockConflict,
            Failure.Kind.INTERRUPTED,
            "another worker has held a lock of the ledger for "
                + patience.toSeconds()
                + " seconds");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOCK_PAUSE_MILLIS));
    }
  }

  /** If it cannot be released, the connection is dropped, which does the same. */
  public void unlock(UUID name) {
    locksHeld.decrementAndGet();
    try {
      if (!pool.ownLocks.remove(name)) {
        sessions.unlock(this, name);
      }
    } catch (SQLException e) {
      abort();
    }
  }

  /** Runs SQL as it is, and returns its first update count. */
  public long execute(String sql) throws SQLException {
    return call(
        connection -> {
          try (Statement statement = plainStatement(connection)) {
            boolean isQuery = statement.execute(sql);
            long count = statement.getLargeUpdateCount();
            while (isQuery || statement.getUpdateCount() != -1) {
              isQuery = statement.getMoreResults();
            }
            return count;
          }
        });
  }

  /** Runs statements in one transaction, however long they take. */
  public void executeAll(List<String> statements) throws SQLException {
    inTransaction(
        same -> {
          for (String sql : statements) {
            patiently(() -> execute(sql));
          }
        });
  }

  public long update(String sql, @Nullable Object... parameters) throws SQLException {
    return call(
        connection -> {
          try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return statement.executeLargeUpdate();
          }
        });
  }

  /** Runs a statement for each of some lists of parameters. */
  public void updateEach(String sql, List<@Nullable Object[]> rows) throws SQLException {
    exchange(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (@Nullable Object[] row : rows) {
              bind(statement, row);
              statement.addBatch();
            }
            statement.executeBatch();
          }
        });
  }

  /**
   * Visits a query's rows. Without parameters the SQL is sent as it is, question marks and braces
   * included.
   */
  public void forEach(String sql, SqlConsumer<ResultSet> visit, Object... parameters)
      throws SQLException {
    call(
        connection -> {
          try (Statement statement =
                  parameters.length == 0
                      ? plainStatement(connection)
                      : prepare(connection, sql, parameters);
              ResultSet rows =
                  statement instanceof PreparedStatement prepared && parameters.length > 0
                      ? prepared.executeQuery()
                      : statement.executeQuery(sql)) {
            while (rows.next()) {
              visit.accept(rows);
            }
            return true;
          }
        });
  }

  public <T> List<T> list(String sql, SqlFunction<ResultSet, T> read, Object... parameters)
      throws SQLException {
    List<T> all = new ArrayList<>();
    forEach(sql, row -> all.add(read.apply(row)), parameters);
    return all;
  }

  public List<String> strings(String sql, Object... parameters) throws SQLException {
    return list(sql, row -> row.getString(1), parameters);
  }

  public long number(String sql, Object... parameters) throws SQLException {
    return list(sql, row -> row.getLong(1), parameters).get(0);
  }

  public boolean isTrue(String sql, Object... parameters) throws SQLException {
    return list(sql, row -> row.getBoolean(1), parameters).contains(true);
  }

  public void begin() throws SQLException {
    inTransaction = true;
    exchange(sessions::begin);
  }

  public void commit() throws SQLException {
    exchange(sessions::commit);
    inTransaction = false;
  }

  /** It takes the place of the savepoint of its name, if one {@code exists}. */
  public void savepoint(String name, boolean exists) throws SQLException {
    exchange(connection -> sessions.savepoint(connection, name, exists));
  }

  public void rollBackTo(String savepoint) throws SQLException {
    exchange(connection -> sessions.rollBackTo(connection, savepoint));
  }

  /**
   * Repeats a statement that a server refuses for having waited for a row, as long as the
   * transaction survives that.
   */
  public void outwaitConflicts(SqlSupplier<Long> statement) throws SQLException {
    inTransaction(
        same -> {
          savepoint("penstock_wait", false);
          for (int tries = 1; ; tries++) {
            try {
              statement.get();
              return;
            } catch (SQLException conflict) {
              if (tries == MOST_CONFLICTS || pool.errors.kindOf(conflict) != Errors.Kind.CONFLICT) {
                throw conflict;
              }
              try {
                rollBackTo("penstock_wait");
              } catch (SQLException lost) {
                conflict.addSuppressed(lost);
                throw conflict;
              }
            }
          }
        });
  }

  /**
   * Rolls back any open transaction. If that fails the connection is dropped, which does the same.
   */
  public void rollBack() {
    if ((inTransaction || isInSnapshot()) && aborting == null) {
      inTransaction = false;
      talking.lock();
      try {
        String rewind = link.rewind;
        if (rewind == null) {
          sessions.rollBack(link.physical());
        } else {
          Sessions.execute(link.physical(), rewind);
        }
      } catch (SQLException e) {
        abort();
      } finally {
        talking.unlock();
      }
    }
  }

  /** Does work in the open transaction, or else in one of its own. */
  public <T> T transaction(SqlSupplier<T> work) throws SQLException {
    if (isInTransaction()) {
      return work.get();
    }
    try {
      begin();
      T result = work.get();
      commit();
      return result;
    } finally {
      rollBack();
    }
  }

  /** Does work in the open transaction, and undoes it if the server refuses its data. */
  public <T> Optional<T> unlessRefused(SqlSupplier<T> work) throws SQLException {
    return unlessRefused(work, error -> {});
  }

  /** The same, and then tells why. */
  public <T> Optional<T> unlessRefused(SqlSupplier<T> work, SqlConsumer<SQLException> onRefusal)
      throws SQLException {
    savepoint("penstock_try", false);
    try {
      return Optional.of(work.get());
    } catch (SQLException e) {
      if (pool.errors.complaint(e, List.of()) == null) {
        throw e;
      }
      rollBackTo("penstock_try");
      onRefusal.accept(e);
      return Optional.empty();
    }
  }

  public void inTransaction(SqlConsumer<Session> work) throws SQLException {
    transaction(
        () -> {
          work.accept(this);
          return true;
        });
  }

  /** Whether the server has a transaction open, which a user's statement may have ended. */
  public boolean isInTransaction() throws SQLException {
    return call(sessions::isInTransaction);
  }

  /** To be called before a user's SQL, which may change the session in any way. */
  public void doNotLendAgain() {
    spoiled = true;
  }

  /** Restores the settings that results depend on. */
  public void pinAgain() throws SQLException {
    call(connection -> sessions.pin(connection, pool.server()));
  }

  public Server server() {
    return pool.server();
  }

  public boolean isInSnapshot() {
    return link.rewind != null;
  }

  /** Whether a pooler may lend it to others between transactions. */
  public boolean isPooled() {
    return link.pinned().pooled();
  }

  public void abort() {
    if (aborting == null) {
      aborting = link.abort();
    }
  }

  @Override
  public void close() {
    if (--depth == 0) {
      rollBack();
      CompletableFuture<?> dropped = aborting;
      if (dropped != null) {
        dropped.exceptionally(error -> null).completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
      }
      // A heartbeat that is under way must end before another thread gets the connection.
      talking.lock();
      try {
        giveBack.accept(this);
      } finally {
        spoiled = true;
        talking.unlock();
      }
    }
  }

  Session reenter() {
    depth++;
    return this;
  }

  Link link() {
    return link;
  }

  boolean holdsALock() {
    return locksHeld.get() > 0;
  }

  boolean wasAborted() {
    return aborting != null;
  }

  boolean isReusable() throws SQLException {
    return !spoiled && aborting == null && !link.physical().isClosed();
  }

  void ping() {
    if (talking.tryLock()) {
      try {
        if (depth > 0
            && !link.physical().isValid((int) pool.context().stallTimeout().toSeconds())) {
          abort();
        }
      } catch (SQLException e) {
        abort();
      } finally {
        talking.unlock();
      }
    }
  }

  public static Statement plainStatement(Connection connection) throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  private void exchange(SqlConsumer<Connection> step) throws SQLException {
    call(
        connection -> {
          step.accept(connection);
          return true;
        });
  }

  private int setTimeout(int millis) throws SQLException {
    return call(
        connection -> {
          int before = connection.getNetworkTimeout();
          connection.setNetworkTimeout(Runnable::run, millis);
          return before;
        });
  }

  private static PreparedStatement prepare(
      Connection connection, String sql, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    bind(statement, parameters);
    return statement;
  }

  private static void bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int index = 0; index < parameters.length; index++) {
      statement.setObject(index + 1, parameters[index]);
    }
  }
}
