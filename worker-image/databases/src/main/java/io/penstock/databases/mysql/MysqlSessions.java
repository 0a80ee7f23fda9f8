package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import io.penstock.databases.jdbc.Role;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.Sessions;
import io.penstock.databases.jdbc.SqlSupplier;
import io.penstock.engine.connector.Certificates;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;

/** A session is tagged by holding a named lock of its mark and its id. */
final class MysqlSessions implements Sessions {
  private static final long YEAR_SECONDS = 31_536_000;
  private static final int NO_SUCH_THREAD = 1094;

  /** A key store needs one, though certificates are no secret. */
  private static final String STORE_PASSWORD = "penstock";

  @Override
  public SqlSupplier<Connection> connector(Server server, Role role, Path folder)
      throws IOException {
    Properties properties = new Properties();
    properties.setProperty("user", server.username());
    properties.setProperty("password", server.password());
    properties.setProperty("dbname", server.database());
    properties.setProperty("connectTimeout", "10000");
    properties.setProperty("socketTimeout", "30000");
    properties.setProperty("characterEncoding", "UTF-8");
    properties.setProperty("characterSetResults", "UTF-8");
    properties.setProperty("useLocalSessionState", "true");
    properties.setProperty("jdbcCompliantTruncation", "false");
    properties.setProperty("tinyInt1isBit", "false");

    properties.setProperty("enableEscapeProcessing", "false");
    properties.setProperty("openTelemetry", "DISABLED");
    properties.setProperty("connectionAttributes", "program_name:penstock");
    if (role == Role.DESTINATION) {
      properties.setProperty("allowMultiQueries", "true");
      // This offers LOAD DATA LOCAL to the server, while leaving it no file to ask for.
      properties.setProperty(
          "allowLoadLocalInfileInPath", Files.createDirectory(folder.resolve("empty")).toString());
    }
    properties.setProperty(
        "sslMode",
        switch (server.tls()) {
          case VerifyFull -> "VERIFY_IDENTITY";
          case VerifyCA -> "VERIFY_CA";
          case Require -> "REQUIRED";
          case Prefer -> "PREFERRED";
          case Disable -> "DISABLED";
        });
    // Without TLS, MySQL's default login needs the server's key. These modes trust the network
    // anyway.
    properties.setProperty("allowPublicKeyRetrieval", String.valueOf(!server.tls().verifies()));
    if (server.tls().verifies() && server.trustedCertificates() != null) {
      properties.setProperty(
          "trustCertificateKeyStoreUrl",
          trustStore(server.trustedCertificates(), folder).toUri().toString());
      properties.setProperty("trustCertificateKeyStoreType", "JKS");
      properties.setProperty("trustCertificateKeyStorePassword", STORE_PASSWORD);
    }
    String url = "jdbc:mysql://" + server.host() + ":" + server.port();
    return () -> requireNonNull(new NonRegisteringDriver().connect(url, properties));
  }

  @Override
  public long pin(Connection connection, Role role, SessionSettings settings) throws SQLException {
    boolean source = role == Role.SOURCE;
    // A throttled read keeps the server waiting for as long as the throttle likes.
    long patience = source ? YEAR_SECONDS : settings.stallTimeout().toSeconds();
    String sql =
        String.join(
            ", ",
            "SET SESSION time_zone = '+00:00'",
            "sql_mode = '"
                + (source ? "" : "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION,")
                + "ALLOW_INVALID_DATES'",
            "character_set_client = utf8mb4",
            "character_set_results = utf8mb4",
            "character_set_connection = utf8mb4",
            "sql_select_limit = 18446744073709551615",
            "sql_big_selects = 1",
            "sql_auto_is_null = 0",
            "sql_safe_updates = 0",
            "sql_notes = 1",
            "foreign_key_checks = 1",
            "unique_checks = 1",
            "completion_type = 0",
            "lc_messages = 'en_US'",
            "max_sort_length = 8192",
            "group_concat_max_len = 1073741824",
            (Mysql.isMariaDb(connection) ? "max_statement_time" : "max_execution_time") + " = 0",
            "wait_timeout = " + patience,
            "net_write_timeout = " + patience,
            // The server waits twice this long for the rest of a LOAD DATA.
            "net_read_timeout = " + Math.max(1, patience / 2),
            "@penstock = GET_LOCK(CONCAT('"
                + role.mark(settings.tag())
                + ".', CONNECTION_ID()), 0)");
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      if (source) {
        statement.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
      }
      // The id in the handshake is cut to 32 bits, and a proxy may give its own.
      try (ResultSet row = statement.executeQuery("SELECT CONNECTION_ID()")) {
        row.next();
        return row.getLong(1);
      }
    }
  }

  @Override
  public void end(Session session, List<String> marks, List<Long> ids) throws SQLException {
    String marked =
        marks.stream()
            .map(mark -> "IS_USED_LOCK(CONCAT('" + mark + ".', id)) = id")
            .collect(joining(" OR "));
    for (long id :
        session.list(
            "SELECT id FROM information_schema.PROCESSLIST WHERE id <> CONNECTION_ID() AND ("
                + marked
                + ")",
            row -> row.getLong(1))) {
      try {
        if (ids.isEmpty() || ids.contains(id)) {
          session.execute("KILL " + id);
        }
      } catch (SQLException e) {
        if (e.getErrorCode() != NO_SUCH_THREAD) {
          throw e;
        }
      }
    }
  }

  /** The timeouts that {@link #pin} sets cover every way in which a client can stall. */
  @Override
  public void endStalled(Session session, String mark, Duration timeout) {}

  @Override
  public boolean tryLock(Session session, UUID name) throws SQLException {
    return session.isTrue("SELECT GET_LOCK(?, 0)", "penstock-" + name);
  }

  @Override
  public void unlock(Session session, UUID name) throws SQLException {
    session.isTrue("SELECT RELEASE_LOCK(?)", "penstock-" + name);
  }

  private static Path trustStore(String pem, Path folder) throws IOException {
    Path file = folder.resolve("ca.jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      Certificates.trustStore(pem).store(out, STORE_PASSWORD.toCharArray());
      return file;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }
}
