package io.penstock.databases.session;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.run.WorkerContext;
import io.penstock.job.Location;
import io.penstock.job.TlsMode;
import org.jspecify.annotations.Nullable;

/** A database, as one end of a worker reaches it. */
public record Server(Location.Database location, Role role, WorkerContext context) {
  public String datastore() {
    return location.common().datastore();
  }

  public String username() {
    return context.logins().word(requireNonNull(location.login()).username());
  }

  public String password() {
    return context.logins().word(requireNonNull(location.login()).password());
  }

  public TlsMode tls() {
    return location.tls().mode();
  }

  /** PEM text, or null for the JVM's trust store. */
  public @Nullable String trustedCertificates() {
    return context.logins().text(location.tls().ca());
  }

  @Override
  public String toString() {
    return "Datastore \"" + datastore() + "\" (" + location.address() + ")";
  }

  /** That of the worker's own sessions. */
  public String mark() {
    return role.mark(context.attempt().tag());
  }
}
