package io.penstock.databases.session;

import io.penstock.engine.Logins;
import io.penstock.job.Location;
import io.penstock.job.TlsMode;
import org.jspecify.annotations.Nullable;

/** A database and the login to it. */
public record Server(Location.Database location, Logins logins) {
  public String datastore() {
    return location.common().datastore();
  }

  public String username() {
    return logins.word(location.login().username());
  }

  public String password() {
    return logins.word(location.login().password());
  }

  public TlsMode tls() {
    return location.tls().mode();
  }

  /** PEM text, or null for the JVM's trust store. */
  public @Nullable String trustedCertificates() {
    return logins.text(location.tls().ca());
  }

  @Override
  public String toString() {
    return "Datastore \"" + datastore() + "\" (" + location.address() + ")";
  }
}
