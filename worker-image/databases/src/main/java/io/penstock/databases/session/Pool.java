package io.penstock.databases.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import io.penstock.job.Reason;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One end's connections. A thread that borrows again gets the session it already has, so it never
 * holds two.
 */
public class Pool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);
  private static final long POLL_MILLIS = 250;
  private static final long CLOSE_WAIT_SECONDS = 3;

  final Sessions sessions;
  final Errors errors;
  private final Server server;

  private final boolean keepsIdle;
  private final PrivateFolder folder = new PrivateFolder();
  final ReplyTimeout replyTimeout;
  private final ConnectionFactory factory;
  private final HikariDataSource hikari;
  private final Semaphore permits;
  private volatile @Nullable Session log;
  private volatile @Nullable Boolean hasLocks;

  /**
   * The named locks that are held, where the server has none. They keep only this worker's threads
   * apart.
   */
  final Set<UUID> ownLocks = ConcurrentHashMap.newKeySet();

  private final AtomicInteger borrowers = new AtomicInteger();
  private final Map<Thread, Session> borrowed = new ConcurrentHashMap<>();

  /** While there is one, it lends the sessions. */
  volatile @Nullable SharedSnapshot snapshot;

  /** Sessions whose sockets were dropped. A query that sends nothing runs on until it is ended. */
  private final Set<Long> abandoned = ConcurrentHashMap.newKeySet();

  /**
   * Pools that share permits hold no more connections together than there are of those, and so keep
   * none idle.
   */
  protected Pool(Sessions sessions, Errors errors, Server server, @Nullable Semaphore shared) {

    this.keepsIdle = shared == null;
    this.permits = requireNonNullElse(shared, new Semaphore(server.context().threads().own()));
    this.sessions = sessions;
    this.errors = errors;
    this.server = server;

    this.replyTimeout =
        new ReplyTimeout(Duration.ofMillis(Session.replyTimeoutMillis(server.context())));
    try {
      this.factory =
          new ConnectionFactory(
              this, sessions.connector(server, folder.path()), borrowers::get, permits);
    } catch (IOException e) {
      folder.close();
      throw Failure.permanent(
          Reason.ConnectionFailed,
          "cannot prepare to connect to " + server + ": " + e.getMessage());
    }
    HikariConfig config = new HikariConfig();
    config.setPoolName(server.role().toString());
    config.setDataSource(factory.asDataSource());
    config.setMaximumPoolSize(server.context().threads().own());
    config.setMinimumIdle(0);
    config.setMaxLifetime(0);
    config.setIdleTimeout(0);
    config.setKeepaliveTime(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(POLL_MILLIS);
    this.hikari = new HikariDataSource(config);
    if (server.role() == Role.DESTINATION) {
      Link.Background.after(heartbeat(), this::keepAlive);
    }
  }

  public Server server() {
    return server;
  }

  public WorkerContext context() {
    return server.context();
  }

  /**
   * Does something with the thread's session. {@code doing} names it in a failure, as in "reading
   * the table".
   */
  public <T> T with(String doing, SqlFunction<Session, T> work) {
    try (Session session = borrow()) {
      return work.apply(session);
    } catch (SQLException e) {
      throw failure(doing, e);
    }
  }

  public void run(String doing, SqlConsumer<Session> work) {
    with(
        doing,
        session -> {
          work.accept(session);
          return true;
        });
  }

  /**
   * Whether the server has named locks and SKIP LOCKED. It must first be asked outside a
   * transaction.
   */
  public boolean hasLocks() {
    Boolean known = hasLocks;
    if (known == null) {
      known =
          with(
              "trying the server's locks",
              session -> {
                try {
                  useLocks(session);
                  return true;
                } catch (SQLException e) {
                  if (!Set.of(Errors.Kind.OTHER, Errors.Kind.MISSING, Errors.Kind.PERMISSION)
                      .contains(errors.kindOf(e))) {
                    throw e;
                  }
                  return false;
                }
              });
      hasLocks = known;
    }
    return known;
  }

  protected void useLocks(Session session) throws SQLException {
    UUID name = UUID.randomUUID();
    sessions.tryLock(session, name);
    sessions.unlock(session, name);
  }

  public Failure failure(String doing, SQLException error) {
    return failure(doing, quoted -> false, error);
  }

  /** The failure of a user's statement, whose own words may be shown. */
  public Failure failureOfStatement(String doing, String sql, SQLException error) {
    return failure(
        doing,
        quoted -> sql.toLowerCase(Locale.ROOT).contains(quoted.toLowerCase(Locale.ROOT)),
        error);
  }

  /** The failure of a statement that read no row, so that all the server says may be shown. */
  public Failure failureWithoutRows(String doing, SQLException error) {
    return failure(doing, quoted -> true, error);
  }

  private Failure failure(String doing, Predicate<String> known, SQLException error) {
    if (ExceptionUtils.indexOfType(error, SocketTimeoutException.class) >= 0) {
      replyTimeout.expired();
    }

    return new Failures(errors, server).of(doing, known, error);
  }

  public Session borrow() throws SQLException {
    Session held = borrowed.get(Thread.currentThread());
    SharedSnapshot shared = snapshot;
    if (held != null) {
      return held.reenter();
    }
    if (shared != null) {
      return shared.borrow();
    }
    Connection pooled = requireNonNull(take(true));
    return lend(pooled, returned -> giveBack(pooled, returned));
  }

  /**
   * Opens a session for reading the server's log, in the place of one of the pool's. Closing it
   * drops its connection.
   */
  public Session openForLog() {
    while (!Failable.get(() -> permits.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS))) {
      factory.check();
      hikari.getHikariPoolMXBean().softEvictConnections();
    }
    try {
      Link link = factory.connect(sessions.logConnector(server, folder.path()), closed -> {});
      Session session =
          new Session(
              link,
              this,
              returned -> {
                link.abort().exceptionally(error -> null).join();
                log = null;
                permits.release();
              });
      log = session;
      return session;
    } catch (SQLException | IOException e) {
      permits.release();
      throw new Failures(errors, server)
          .connecting(e instanceof SQLException refusal ? refusal : new SQLException(e));
    }
  }

  /**
   * Takes a connection until it is given back or dropped. Unless it {@code waits}, it takes none
   * from a server that has no more.
   */
  @Nullable Connection take(boolean waits) throws SQLException {
    borrowers.incrementAndGet();
    Connection pooled = null;
    try {
      pooled = awaitConnection(waits);
      return pooled;
    } finally {
      borrowers.addAndGet(pooled == null ? -1 : 0);
    }
  }

  /** Makes a connection the thread's own. */
  Session lend(Connection pooled, Consumer<Session> onReturn) throws SQLException {
    Session session =
        new Session(
            pooled.unwrap(Link.class),
            this,
            returned -> {
              borrowed.remove(Thread.currentThread());
              onReturn.accept(returned);
            });
    borrowed.put(Thread.currentThread(), session);
    try {
      session.resetTimeout();
      factory.check();
      endAbandoned(session);
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  void drop(Connection pooled) {
    borrowers.decrementAndGet();
    hikari.evictConnection(pooled);
  }

  /** Throws what has ended connecting for good, if anything has. */
  void check() {
    factory.check();
  }

  /** Ends the snapshot that the sessions are in. */
  public Failure loseSnapshot(String why) {
    return requireNonNull(snapshot).lose(why);
  }

  public void endSessions(List<String> tags) {
    if (!tags.isEmpty()) {
      run(
          "ending earlier sessions",
          session ->
              sessions.end(session, tags.stream().map(server.role()::mark).toList(), List.of()));
    }
  }

  /** Breaks off every call in progress and refuses new ones. */
  public void abort() {
    factory.shutOut();
    borrowed.values().forEach(Session::abort);
    Optional.ofNullable(log).ifPresent(Session::abort);
  }

  @Override
  public void close() {
    factory.shutOut();
    Optional.ofNullable(snapshot).ifPresent(SharedSnapshot::close);
    CompletableFuture.runAsync(this::shutDown, Link.Background.EXECUTOR)
        .completeOnTimeout(null, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS)
        .join();
    folder.close();
  }

  private @Nullable Connection awaitConnection(boolean waits) throws SQLException {
    while (true) {
      factory.check();
      try {
        return hikari.getConnection();
      } catch (SQLTransientConnectionException e) {
        if (!waits && (factory.isFull() || log != null)) {
          return null;
        }
        // A lock's holder keeps its connection until the other threads are done.
        if (factory.isHeldToOne() && borrowed.values().stream().anyMatch(Session::holdsALock)) {
          throw new Failure(
              Reason.ConnectionFailed,
              Failure.Kind.INTERRUPTED,
              server + " allows only one connection");
        }
      }
    }
  }

  void giveBack(Connection pooled, Session session) {
    borrowers.decrementAndGet();
    if (session.wasAborted()) {
      abandoned.add(session.link().pinned().id());
    }
    try {
      if (keepsIdle && session.isReusable() && !session.link().reserved) {
        pooled.close();
        return;
      }
    } catch (SQLException e) {
      LOG.debug("a connection to {} broke on its way back", server);
    }
    hikari.evictConnection(pooled);
  }

  private void endAbandoned(Session session) throws SQLException {
    List<Long> ids = List.copyOf(abandoned);
    if (!ids.isEmpty()) {
      sessions.end(session, List.of(server.mark()), ids);
      ids.forEach(abandoned::remove);
    }
  }

  private void shutDown() {
    hikari.close();
    factory.closeAll();
    if (abandoned.isEmpty()) {
      return;
    }
    // Most of them end by themselves, and should be gone before one more connection is opened.
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
    try {
      Link link = factory.connect(closed -> {});
      try (Connection unused = link.physical()) {
        endAbandoned(new Session(link, this, returned -> {}));
      }
    } catch (SQLException e) {
      LOG.warn("could not end the abandoned sessions on {}; the next attempt will", server);
    }
  }

  /**
   * Tells a healthy worker that is waiting for its source from a frozen one, which the server
   * drops.
   */
  private void keepAlive() {
    if (!hikari.isClosed()) {
      borrowed.values().forEach(session -> Link.Background.EXECUTOR.execute(session::ping));
      Link.Background.after(heartbeat(), this::keepAlive);
    }
  }

  private Duration heartbeat() {
    return server.context().stallTimeout().dividedBy(4);
  }

  /** A temporary folder that only this user can open, for files that a driver insists on. */
  static final class PrivateFolder implements AutoCloseable {
    private final Path path;

    PrivateFolder() {
      try {
        path = Files.createTempDirectory("penstock");
      } catch (IOException e) {
        throw Failure.permanent(Reason.InternalError, "the temporary folder is not writable: " + e);
      }
    }

    Path path() {
      return path;
    }

    @Override
    public void close() {
      FileUtils.deleteQuietly(path.toFile());
    }
  }
}
