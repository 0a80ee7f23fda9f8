package io.penstock.databases;

import io.penstock.job.TlsMode;
import java.util.Locale;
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
    TlsMode tls,
    @Nullable String trustedCertificates,
    int connectRetries) {

  /**
   * Where a table of this server is. A MySQL table's name says its database, and a PostgreSQL
   * table's does not.
   */
  public String addressOf(String qualifiedTable, boolean schemasAreDatabases) {
    return host.toLowerCase(Locale.ROOT)
        + ":"
        + port
        + "/"
        + (schemasAreDatabases ? "" : database + ".")
        + qualifiedTable;
  }

  /** Leaves the login out. */
  @Override
  public String toString() {
    return "Datastore \"" + datastore + "\" (" + host + ":" + port + ")";
  }
}
