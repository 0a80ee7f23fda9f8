package io.penstock.files.store;

import io.penstock.engine.Certificates;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One end's connections. A thread that borrows again gets the one it already has, so it never holds
 * two.
 */
public final class Stores implements AutoCloseable {
  /** How long a silent server is waited for. */
  public static final int TIMEOUT_MILLIS = 120_000;

  public static final int CONNECT_TIMEOUT_MILLIS = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(Stores.class);

  /** Servers drop idle connections, so one that has rested this long is not trusted. */
  private static final long MOST_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private record Idle(Store store, long since) {}

  private final String datastore;
  private final int connectRetries;
  private final IOSupplier<Store> opener;
  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private final Map<Thread, Lease> leases = new ConcurrentHashMap<>();
  private volatile boolean aborted;

  public Stores(String datastore, int connectRetries, IOSupplier<Store> opener) {
    this.datastore = datastore;
    this.connectRetries = connectRetries;
    this.opener = opener;
  }

  public String datastore() {
    return datastore;
  }

  /**
   * Does something with the thread's connection. {@code doing} names it in a failure, as in
   * "listing the folder".
   */
  public <T> T with(String doing, IOFunction<Store, T> work) {
    try (Lease lease = borrow()) {
      return work.apply(lease.store);
    } catch (IOException e) {
      throw failure(doing, e);
    }
  }

  public void run(String doing, IOConsumer<Store> work) {
    with(
        doing,
        store -> {
          work.accept(store);
          return true;
        });
  }

  public Lease borrow() {
    if (aborted) {
      throw Failure.stopped();
    }
    Lease lease = leases.get(Thread.currentThread());
    if (lease == null) {
      lease = new Lease(takeOrOpen());
      leases.put(Thread.currentThread(), lease);
    }
    lease.depth++;
    return lease;
  }

  public Failure failure(String doing, IOException error) {
    String start = doing + " on Datastore \"" + datastore + "\" failed: ";
    if (error instanceof AccessDeniedException) {
      return Failure.permanent(
          Reason.PermissionDenied,
          start
              + "access is denied ("
              + error.getMessage()
              + "); grant it to the login, or on a volume to user 65532, as volume.fsGroup does");
    }
    if (ExceptionUtils.indexOfType(error, CertificateException.class) >= 0
        || error instanceof SSLPeerUnverifiedException) {
      return Failure.permanent(
          Reason.ConnectionFailed,
          String.format(
              "%sthe server's certificate cannot be verified (%s); name its authority in the"
                  + " Datastore's ca, and use the host name that it is issued to",
              start, error.getMessage()));
    }
    if (error instanceof Refused) {
      return Failure.permanent(Reason.ConnectionFailed, start + error.getMessage());
    }
    if (ExceptionUtils.indexOfType(error, ConnectException.class) >= 0
        || ExceptionUtils.indexOfType(error, UnknownHostException.class) >= 0) {
      return new Failure(
          Reason.ConnectionFailed,
          Failure.Kind.TRANSIENT,
          start
              + ExceptionUtils.getRootCauseMessage(error)
              + "; check its address, and that the server is up");
    }
    return new Failure(
        Reason.StoreFailed, Failure.Kind.INTERRUPTED, start + ExceptionUtils.getMessage(error));
  }

  /** Refuses further calls. Those in progress end by themselves, so that they can clean up. */
  public void abort() {
    aborted = true;
  }

  @Override
  public void close() {
    idle.forEach(each -> IOUtils.closeQuietly(each.store));
    idle.clear();
  }

  private Store takeOrOpen() {
    for (Idle rested = idle.pollFirst(); rested != null; rested = idle.pollFirst()) {
      if (System.nanoTime() - rested.since < MOST_IDLE_NANOS) {
        return rested.store;
      }
      rested.store.close();
    }
    for (int retries = 0; ; retries++) {
      try {
        return opener.get();
      } catch (IOException e) {
        Failure cause = failure("connecting", e);
        if (cause.kind() == Failure.Kind.PERMANENT) {
          throw cause;
        }
        if (retries == connectRetries) {
          throw new Failure(Reason.ConnectionFailed, Failure.Kind.TRANSIENT, cause.getMessage());
        }
        LOG.warn("connecting again: {}", cause.getMessage());
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(Math.min(retries + 1, 5)));
      }
    }
  }

  /** A thread's hold on a connection. */
  public final class Lease implements AutoCloseable {
    private final Store store;
    private int depth;

    private Lease(Store store) {
      this.store = store;
    }

    public Store store() {
      return store;
    }

    @Override
    public void close() {
      if (--depth == 0) {
        leases.remove(Thread.currentThread());
        if (store.isOpen()) {
          idle.addFirst(new Idle(store, System.nanoTime()));
        } else {
          store.close();
        }
      }
    }
  }

  /** Whom a TLS client believes: some PEM certificates, or with null the JVM's trust store. */
  public static TrustManager[] trustManagers(@Nullable String pem) throws Refused {
    try {
      return Certificates.trustManagers(pem);
    } catch (IOException | GeneralSecurityException e) {
      throw new Refused(String.valueOf(e.getMessage()));
    }
  }
}
