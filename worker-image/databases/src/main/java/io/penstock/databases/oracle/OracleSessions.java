package io.penstock.databases.oracle;

import io.penstock.databases.jdbc.JdbcSessions;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Sessions;
import io.penstock.engine.Certificates;
import io.penstock.job.TlsMode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;

/** Connects through Oracle's thin driver, which a user adds. */
final class OracleSessions extends JdbcSessions {
  @Override
  protected String prepare(Server server, Path folder, Properties properties) throws IOException {
    TlsMode tls = server.tls();
    properties.setProperty("oracle.net.CONNECT_TIMEOUT", "10000");
    properties.setProperty("oracle.net.keepAlive", "true");
    properties.setProperty(
        "oracle.net.ssl_server_dn_match", String.valueOf(tls == TlsMode.VerifyFull));
    properties.setProperty("oracle.jdbc.timezoneAsRegion", "false");
    // A CHAR key is then found without its padding.
    properties.setProperty("fixedString", "true");
    properties.setProperty("v$session.program", server.mark());
    if (server.trustedCertificates() != null) {
      properties.setProperty(
          "javax.net.ssl.trustStore",
          Certificates.writeTrustStore(server.trustedCertificates(), folder).toString());
      properties.setProperty("javax.net.ssl.trustStoreType", "JKS");
      properties.setProperty("javax.net.ssl.trustStorePassword", Certificates.STORE_PASSWORD);
    }
    return "jdbc:oracle:thin:@"
        + (tls == TlsMode.Disable ? "tcp" : "tcps")
        + "://"
        + server.location().address()
        + "/"
        + server.location().database();
  }

  /** The driver takes these from the JVM's zone and language. */
  @Override
  public Pinned pin(Connection connection, Server server) throws SQLException {
    Sessions.execute(
        connection,
        "ALTER SESSION SET TIME_ZONE = '+00:00' NLS_SORT = BINARY NLS_COMP = BINARY NLS_CALENDAR ="
            + " GREGORIAN NLS_NUMERIC_CHARACTERS = '.,'");
    return super.pin(connection, server);
  }

  @Override
  public List<String> notes() {
    return List.of("Oracle is not tested against a real server");
  }
}
