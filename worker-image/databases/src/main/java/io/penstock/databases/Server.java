package io.penstock.databases;

import org.jspecify.annotations.Nullable;

/**
 * A database and the login to it.
 *
 * @param trustedCertificates PEM text; the JVM's trust store if null
 */
public record Server(
    String datastore,
    String host,
    int port,
    String database,
    String username,
    String password,
    Tls tls,
    @Nullable String trustedCertificates,
    int connectRetries) {

  public enum Tls {
    VerifyFull,
    VerifyCA,
    Require,
    Prefer,
    Disable;

    public boolean verifies() {
      return this == VerifyFull || this == VerifyCA;
    }
  }

  /** Leaves the login out. */
  @Override
  public String toString() {
    return "Datastore \"" + datastore + "\" (" + host + ":" + port + ")";
  }
}
