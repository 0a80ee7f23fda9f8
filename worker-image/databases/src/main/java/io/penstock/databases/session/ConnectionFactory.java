package io.penstock.databases.session;

import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where every connection comes from. The pool would open a replacement before the old one has
 * closed, and would repeat a refused login without end; this allows neither.
 */
final class ConnectionFactory implements DataSource {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionFactory.class);

  /** How long a server that has refused one more connection is left alone. */
  private static final long FULL_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final Sessions sessions;
  private final Errors errors;
  private final Server server;
  private final Role role;
  private final WorkerContext context;
  private final SqlSupplier<Connection> connector;
  private final IntSupplier threadsInNeed;
  private final Semaphore permits;
  private final Set<Link> open = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Failure> failure = new CompletableFuture<>();
  private volatile long fullUntil = System.nanoTime();
  private boolean warned;

  ConnectionFactory(
      Sessions sessions,
      Errors errors,
      Server server,
      Role role,
      WorkerContext context,
      SqlSupplier<Connection> connector,
      IntSupplier threadsInNeed,
      Semaphore permits) {
    this.permits = permits;
    this.sessions = sessions;
    this.errors = errors;
    this.server = server;
    this.role = role;
    this.context = context;
    this.connector = connector;
    this.threadsInNeed = threadsInNeed;
  }

  /** Throws what has ended connecting for good, if anything has. */
  void check() {
    if (failure.isDone()) {
      throw failure.join();
    }
  }

  /** Whether the server has just refused a second connection. */
  boolean isHeldToOne() {
    return isFull() && open.size() == 1;
  }

  private boolean isFull() {
    return !open.isEmpty() && fullUntil - System.nanoTime() > 0;
  }

  void shutOut() {
    failure.complete(Failure.stopped());
  }

  /**
   * Closes what the pool has missed: it forgets a connection that opens while it is being closed.
   */
  synchronized void closeAll() {
    for (Link link : open) {
      try {
        link.asConnection().close();
      } catch (SQLException e) {
        LOG.debug("a connection to {} broke as it was closed", server);
      }
    }
  }

  /** One try, outside the count. */
  Link connect(Consumer<Link> onClosed) throws SQLException {
    Connection connection = connector.get();
    try {
      connection.setNetworkTimeout(Runnable::run, Session.replyTimeoutMillis(context));
      return new Link(connection, sessions.pin(connection, role, context), onClosed);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public synchronized Connection getConnection() throws SQLException {
    for (int retries = 0;
        !failure.isDone() && !isFull() && open.size() < threadsInNeed.getAsInt();
        retries++) {
      // Only a connection that is being closed can keep this waiting.
      permits.acquireUninterruptibly();
      try {
        Link link =
            connect(
                closed -> {
                  open.remove(closed);
                  permits.release();
                });
        open.add(link);
        return link.asConnection();
      } catch (SQLException e) {
        permits.release();
        Failure cause = Failures.connecting(errors, server, role, e);
        if (!open.isEmpty() && errors.kindOf(e) == Errors.Kind.TOO_MANY_CONNECTIONS) {
          fullUntil = System.nanoTime() + FULL_NANOS;
          if (!warned) {
            LOG.warn(
                "{} takes no more than {} connections, so the threads share those",
                server,
                open.size());
          }
          warned = true;
        } else if (cause.kind() == Failure.Kind.PERMANENT
            || retries == server.location().common().connectRetries()) {
          failure.complete(cause);
        } else {
          LOG.warn("connecting again: {}", cause.getMessage());
          LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(Math.min(retries + 1, 5)));
        }
      }
    }
    throw new SQLException("no connection may be opened now");
  }

  @Override
  public Connection getConnection(String username, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
