package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.session.KeepAliveSockets;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.Sessions;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Certificates;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Sessions are tagged through application_name, and locks are advisory. */
final class PostgresSessions implements Sessions {
  private static final int LOWEST_VERSION = 12;
  private static final String OTHERS_OF_THE_LOGIN =
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = session_user AND pid"
          + " <> pg_backend_pid()";

  @Override
  public SqlSupplier<Connection> connector(Server server, Path folder) throws IOException {
    return connector(server, folder, new Properties());
  }

  @Override
  public SqlSupplier<Connection> logConnector(Server server, Path folder) throws IOException {
    Properties properties = new Properties();
    properties.setProperty("replication", "database");
    properties.setProperty("preferQueryMode", "simple");
    return connector(server, folder, properties);
  }

  private static SqlSupplier<Connection> connector(
      Server server, Path folder, Properties properties) throws IOException {
    properties.setProperty("user", server.username());
    properties.setProperty("password", server.password());
    properties.setProperty("ApplicationName", "penstock");
    properties.setProperty("assumeMinServerVersion", "12");
    properties.setProperty("connectTimeout", "10");
    properties.setProperty("socketTimeout", "30");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("socketFactory", KeepAliveSockets.class.getName());
    properties.setProperty("gssEncMode", "disable");
    properties.setProperty("binaryTransfer", "false");
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("logServerErrorDetail", "false");
    properties.setProperty(
        "sslmode",
        switch (server.tls()) {
          case VerifyFull -> "verify-full";
          case VerifyCA -> "verify-ca";
          case Require -> "require";
          case Prefer -> "prefer";
          case Disable -> "disable";
        });
    if (!server.tls().verifies()) {
      properties.setProperty("sslfactory", "org.postgresql.ssl.NonValidatingFactory");
    } else if (server.trustedCertificates() == null) {
      properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    } else {
      Certificates.parse(server.trustedCertificates());
      properties.setProperty(
          "sslrootcert",
          Files.writeString(folder.resolve("ca.crt"), server.trustedCertificates()).toString());
      properties.setProperty("sslcert", "");
      properties.setProperty("sslkey", "");
    }
    String url =
        "jdbc:postgresql://"
            + server.location().address()
            + "/"
            + URLEncoder.encode(server.location().database(), UTF_8);
    SqlSupplier<Connection> connector = () -> requireNonNull(new Driver().connect(url, properties));
    return server.role() == Role.SOURCE ? connector : new PoolerCheck(connector);
  }

  @Override
  public Pinned pin(Connection connection, Server server) throws SQLException {
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < LOWEST_VERSION) {
      throw UnsuitableServer.tooOld("PostgreSQL " + version, String.valueOf(LOWEST_VERSION));
    }
    long id = applySettings(connection, server);
    return new Pinned(
        id, server.role() == Role.SOURCE && id != PoolerCheck.announcedId(connection));
  }

  @Override
  public void beginPinned(Connection connection, Server server) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY");
    }
    applySettings(connection, server);
  }

  @Override
  public boolean isInTransaction(Connection connection) throws SQLException {
    return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
  }

  @Override
  public boolean exist(Session session, String mark) throws SQLException {
    return session.isTrue(
        "SELECT true FROM pg_stat_activity WHERE split_part(application_name, ' ', 1) = ?", mark);
  }

  @Override
  public boolean isReadOnly(Session session) throws SQLException {
    return session.isTrue("SELECT current_setting('transaction_read_only')::boolean");
  }

  /** Returns the session's id. Behind a pooler, a source's settings end with the transaction. */
  private static long applySettings(Connection connection, Server server) throws SQLException {
    boolean source = server.role() == Role.SOURCE;
    String stall = source ? "0" : String.valueOf(server.context().stallTimeout().toMillis());
    Map<String, String> values = new LinkedHashMap<>();
    values.put("application_name", server.mark() + " " + server.context().label());
    values.put("TimeZone", "UTC");
    values.put("DateStyle", "ISO, MDY");
    values.put("IntervalStyle", "postgres");
    values.put("extra_float_digits", "3");
    values.put("bytea_output", "hex");
    values.put("lc_monetary", "C");
    values.put("xmloption", "content");
    values.put("array_nulls", "on");
    values.put("standard_conforming_strings", "on");
    // Off makes it an error, not a silent filter, where a policy would hide rows.
    values.put("row_security", "off");
    values.put("client_min_messages", "error");
    values.put("default_transaction_isolation", "read committed");
    values.put("jit", "off");
    // A throttled read keeps the server waiting for as long as the throttle likes.
    List.of("statement_timeout", "transaction_timeout", "tcp_user_timeout")
        .forEach(name -> values.put(name, "0"));
    values.put("lock_timeout", source ? "0" : "10min");
    values.put("idle_in_transaction_session_timeout", stall);
    values.put("idle_session_timeout", stall);
    values.put("tcp_keepalives_idle", "30");
    values.put("tcp_keepalives_interval", "5");
    values.put("client_connection_check_interval", "1000");
    if (source) {
      values.put("default_transaction_read_only", "on");
      values.put("max_parallel_workers_per_gather", "0");
    }
    // Settings that this version lacks, or that only Linux takes, are left out. So is the monetary
    // locale where a currency's decimals, and with them the value of money, would change.
    String sql =
        "SELECT pg_backend_pid(), count(set_config(name, value, ? AND pg_backend_pid() <> ?)) FROM"
            + " unnest(?::text[], ?::text[]) AS wanted (name, value) WHERE current_setting(name,"
            + " true) IS NOT NULL AND (name <> 'client_connection_check_interval' OR version() ~"
            + " 'linux') AND (name <> 'lc_monetary' OR scale(1::money::numeric) = 2)";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setBoolean(1, source);
      statement.setInt(2, PoolerCheck.announcedId(connection));
      statement.setObject(3, values.keySet().toArray(String[]::new));
      statement.setObject(4, values.values().toArray(String[]::new));
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return row.getLong(1);
      }
    }
  }

  @Override
  public void end(Session session, List<String> marks, List<Long> ids) throws SQLException {
    String among =
        ids.isEmpty()
            ? ""
            : ids.stream().map(String::valueOf).collect(joining(", ", " AND pid IN (", ")"));
    session.strings(
        OTHERS_OF_THE_LOGIN
            + " AND split_part(application_name, ' ', 1) = ANY (string_to_array(?, ' '))"
            + among,
        String.join(" ", marks));
  }

  /** No timeout ends a client that froze in the middle of COPY. */
  @Override
  public void endStalled(Session session, String mark, Duration timeout) throws SQLException {
    session.strings(
        OTHERS_OF_THE_LOGIN
            + " AND split_part(application_name, ' ', 1) = ? AND state <> 'idle' AND"
            + " wait_event_type = 'Client' AND state_change < now() - make_interval(secs => ?)",
        mark,
        timeout.toSeconds());
  }

  @Override
  public boolean tryLock(Session session, UUID name) throws SQLException {
    return session.isTrue("SELECT pg_try_advisory_lock(?)", name.getMostSignificantBits());
  }

  @Override
  public void unlock(Session session, UUID name) throws SQLException {
    session.isTrue("SELECT pg_advisory_unlock(?)", name.getMostSignificantBits());
  }

  /** A deferred constraint would fail the commit without naming a row. */
  @Override
  public void begin(Connection connection) throws SQLException {
    Sessions.execute(connection, "BEGIN; SET CONSTRAINTS ALL IMMEDIATE");
  }

  /** Standbys and physical backups share it. Some services keep it from users. */
  @Override
  public Set<String> identity(Session session, Server server) throws SQLException {
    return session.isTrue("SELECT has_function_privilege('pg_control_system()', 'EXECUTE')")
        ? Set.copyOf(session.strings("SELECT system_identifier FROM pg_control_system()"))
        : Sessions.super.identity(session, server);
  }

  /**
   * A transaction has its time before it has an id, so its virtual id counts too. A standby knows
   * only its primary's ids.
   */
  @Override
  public Optional<Set<String>> openTransactions(Session session) throws SQLException {
    List<String> open =
        session.strings(
            """
            WITH others AS (SELECT pid, backend_xid FROM pg_stat_activity
                WHERE datname = current_database() AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
                  AND application_name !~ '^penstock-[0-9a-f]+-r ' AND NOT pg_is_in_recovery()),
              ids AS (SELECT txid_snapshot_xmin(s) AS first, txid_snapshot_xmax(s) AS next
                FROM txid_current_snapshot() s WHERE pg_is_in_recovery())
            SELECT virtualxid FROM pg_locks JOIN others USING (pid) WHERE locktype = 'virtualxid' AND granted
            UNION ALL SELECT backend_xid::text FROM others WHERE backend_xid IS NOT NULL
            UNION ALL SELECT transaction::text FROM pg_prepared_xacts WHERE database = current_database()
            UNION ALL SELECT id::text FROM ids, generate_series(first, least(next - 1, first + 100000)) id
              WHERE txid_status(id) = 'in progress'
            UNION ALL SELECT 'too many' FROM ids WHERE next - first > 100000
            """);
    return open.contains("too many") ? Optional.empty() : Optional.of(Set.copyOf(open));
  }
}
