package io.penstock.databases.session;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One physical connection, wrapped so that it counts as open until it has really closed. */
final class Link implements InvocationHandler {
  /** A server takes a moment to notice that a socket was dropped. */
  private static final long ABORT_LINGER_MILLIS = 200;

  private final Connection physical;
  private final Sessions.Pinned pinned;
  private final Consumer<Link> onClosed;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean aborted;

  /**
   * Whether a snapshot has it, and then once it is in that snapshot the statement that undoes all
   * since.
   */
  volatile boolean reserved;

  volatile @Nullable String rewind;

  Link(Connection physical, Sessions.Pinned pinned, Consumer<Link> onClosed) {
    this.physical = physical;
    this.pinned = pinned;
    this.onClosed = onClosed;
  }

  Connection physical() {
    return physical;
  }

  Sessions.Pinned pinned() {
    return pinned;
  }

  Connection asConnection() {
    return (Connection)
        Proxy.newProxyInstance(
            Link.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
  }

  /**
   * Drops the socket. Unlike a cancel, that needs no second connection; unlike a close, it reads no
   * more rows.
   */
  CompletableFuture<?> abort() {
    aborted = true;
    return CompletableFuture.runAsync(
        () -> {
          try {
            physical.abort(Runnable::run);
          } catch (SQLException e) {
            throw new CompletionException(e);
          }
        },
        Background.EXECUTOR);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("unwrap") && arguments[0] == Link.class) {
      return this;
    }
    try {
      return method.invoke(physical, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    } finally {
      if ((name.equals("close") || name.equals("abort")) && closed.compareAndSet(false, true)) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(aborted ? ABORT_LINGER_MILLIS : 0));
        onClosed.accept(this);
      }
    }
  }

  /**
   * Threads for work that may block on a dead socket, and so must never hold up a caller or the
   * JVM's exit.
   */
  static final class Background {
    static final ExecutorService EXECUTOR =
        Executors.newCachedThreadPool(
            task -> {
              Thread thread = new Thread(task, "database-background");
              thread.setDaemon(true);
              return thread;
            });

    private Background() {}

    static void after(Duration delay, Runnable task) {
      CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, EXECUTOR)
          .execute(task);
    }
  }
}
