package io.penstock.databases.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.penstock.databases.jdbc.JdbcSessions;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.Sessions;
import io.penstock.engine.Certificates;
import io.penstock.job.TlsMode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;

/** Connects through Microsoft's driver. Nothing of a user's goes into the URL. */
final class SqlServerSessions extends JdbcSessions {
  @Override
  protected String prepare(Server server, Path folder, Properties properties) throws IOException {
    TlsMode tls = server.tls();
    properties.setProperty(
        "serverName", server.location().address().host().replaceAll("[\\[\\]]", ""));
    properties.setProperty("portNumber", String.valueOf(server.location().address().port()));
    properties.setProperty("databaseName", server.location().database());
    properties.setProperty(
        "applicationName", StringUtils.left(server.mark() + " " + server.context().label(), 128));
    properties.setProperty("loginTimeout", "10");
    // A connection that the driver had opened again would have lost its settings.
    properties.setProperty("connectRetryCount", "0");
    properties.setProperty("sendTimeAsDatetime", "false");
    properties.setProperty("encrypt", String.valueOf(tls != TlsMode.Disable));
    properties.setProperty("trustServerCertificate", String.valueOf(!tls.verifies()));
    if (tls.verifies() && server.trustedCertificates() != null) {
      properties.setProperty(
          "trustStore",
          Certificates.writeTrustStore(server.trustedCertificates(), folder).toString());
      properties.setProperty("trustStorePassword", Certificates.STORE_PASSWORD);
    }
    return "jdbc:sqlserver://";
  }

  @Override
  protected Driver driver(String url) {
    return new SQLServerDriver();
  }

  /** Without the warnings, the server would cut a text that is too long. */
  @Override
  public Pinned pin(Connection connection, Server server) throws SQLException {
    Sessions.execute(
        connection,
        "SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET QUOTED_IDENTIFIER ON; SET XACT_ABORT OFF; SET"
            + " NOCOUNT OFF; SET ROWCOUNT 0");
    return super.pin(connection, server);
  }

  @Override
  public boolean isReadOnly(Session session) throws SQLException {
    return session.isTrue(
        "SELECT 1 WHERE DATABASEPROPERTYEX(DB_NAME(), 'Updateability') = 'READ_ONLY'");
  }

  @Override
  public List<String> notes() {
    return List.of("SQL Server is not tested against a real server");
  }
}
