package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.Sessions;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Certificates;
import io.penstock.engine.schema.Remarks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.ThreadUtils;

/** A session is tagged by holding a named lock of its mark and its id. */
final class MysqlSessions implements Sessions {
  private static final long YEAR_SECONDS = 31_536_000;
  private static final int NO_SUCH_THREAD = 1094;
  private static final int MOST_SERVER_IDS = 100;

  /** How Galera clusters refuse named locks, and TiDB read-only sessions. */
  private static final Set<Integer> FEATURE_REFUSED = Set.of(1105, 1235);

  @Override
  public SqlSupplier<Connection> connector(Server server, Path folder) throws IOException {
    Properties properties = new Properties();
    properties.setProperty("user", server.username());
    properties.setProperty("password", server.password());
    properties.setProperty("dbname", server.location().database());
    properties.setProperty("connectTimeout", "10000");
    properties.setProperty("socketTimeout", "30000");
    properties.setProperty("socketFactory", MysqlSockets.class.getName());
    properties.setProperty("characterEncoding", "UTF-8");
    properties.setProperty("characterSetResults", "UTF-8");
    properties.setProperty("useLocalSessionState", "true");
    properties.setProperty("maintainTimeStats", "false");
    properties.setProperty("jdbcCompliantTruncation", "false");
    properties.setProperty("tinyInt1isBit", "false");

    properties.setProperty("enableEscapeProcessing", "false");
    properties.setProperty("openTelemetry", "DISABLED");
    properties.setProperty("connectionAttributes", "program_name:penstock");
    if (server.role() == Role.DESTINATION) {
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
          Certificates.writeTrustStore(server.trustedCertificates(), folder).toUri().toString());
      properties.setProperty("trustCertificateKeyStoreType", "JKS");
      properties.setProperty("trustCertificateKeyStorePassword", Certificates.STORE_PASSWORD);
    }
    String url = "jdbc:mysql://" + server.location().address();
    return () -> requireNonNull(new NonRegisteringDriver().connect(url, properties));
  }

  @Override
  public Pinned pin(Connection connection, Server server) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      long id;
      // The id in the handshake is cut to 32 bits, and a proxy may give its own, and its own
      // version.
      try (ResultSet row = statement.executeQuery("SELECT CONNECTION_ID(), VERSION() LIMIT 1")) {
        row.next();
        id = row.getLong(1);
        MysqlVersion.parse(row.getString(2)).check();
      }
      statement.execute(settingsOf(connection, server));

      String tag = "SET @penstock = GET_LOCK(CONCAT('" + server.mark() + ".', CONNECTION_ID()), 0)";
      unlessRefused(() -> statement.execute(tag));
      if (server.role() == Role.SOURCE) {
        String isolation = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED";
        if (unlessRefused(() -> statement.execute(isolation + ", READ ONLY")).isEmpty()) {
          statement.execute(isolation);
        }
      }
      return new Pinned(id, false);
    }
  }

  @Override
  public boolean isInTransaction(Connection connection) throws SQLException {
    return connection
        .unwrap(JdbcConnection.class)
        .getSession()
        .getServerSession()
        .inTransactionOnServer();
  }

  /** InnoDB logs a READ COMMITTED transaction only by its rows. */
  @Override
  public Remarks remarksOnWriting(Session session) throws SQLException {
    List<String> obstacles =
        session.isTrue("SELECT @@log_bin AND @@sql_log_bin AND @@binlog_format = 'STATEMENT'")
            ? List.of(
                "the server's binlog_format is STATEMENT, which cannot log Penstock's transactions;"
                    + " set it to ROW or MIXED")
            : List.of();
    List<String> notes =
        session
            .list(
                "SHOW VARIABLES LIKE 'group\\_replication\\_transaction\\_size\\_limit'",
                row -> row.getLong(2))
            .stream()
            .filter(bytes -> bytes > 0)
            .map(
                bytes ->
                    "group_replication_transaction_size_limit refuses a transaction of over "
                        + (bytes >> 20)
                        + " MB, and a slice, a file and the swap of an Overwrite are one each;"
                        + " raise it for larger ones")
            .toList();
    return new Remarks(obstacles, notes);
  }

  @Override
  public boolean exist(Session session, String mark) throws SQLException {
    return unlessRefused(
            () ->
                session.isTrue(
                    "SELECT TRUE FROM information_schema.PROCESSLIST WHERE " + carries(mark)))
        .orElse(false);
  }

  private static String carries(String mark) {
    return "IS_USED_LOCK(CONCAT('" + mark + ".', id)) = id";
  }

  /** A login with SUPER writes past read_only, but what it writes to a replica is lost. */
  @Override
  public boolean isReadOnly(Session session) throws SQLException {
    return session.isTrue("SELECT @@read_only OR @@innodb_read_only");
  }

  private static <T> Optional<T> unlessRefused(SqlSupplier<T> work) throws SQLException {
    try {
      return Optional.of(work.get());
    } catch (SQLException e) {
      if (!FEATURE_REFUSED.contains(e.getErrorCode())) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static String settingsOf(Connection connection, Server server) throws SQLException {
    boolean source = server.role() == Role.SOURCE;
    // A throttled read keeps the server waiting for as long as the throttle likes.
    long patience = source ? YEAR_SECONDS : server.context().stallTimeout().toSeconds();
    return String.join(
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
        "sql_quote_show_create = 1",
        "foreign_key_checks = 1",
        "unique_checks = 1",
        "autocommit = 1",
        "completion_type = 0",
        "lc_messages = 'en_US'",
        "max_sort_length = 8192",
        "group_concat_max_len = 1073741824",
        (Mysql.isMariaDb(connection) ? "max_statement_time" : "max_execution_time") + " = 0",
        "wait_timeout = " + patience,
        "net_write_timeout = " + patience,
        // The server waits twice this long for the rest of a LOAD DATA.
        "net_read_timeout = " + Math.max(1, patience / 2));
  }

  @Override
  public void end(Session session, List<String> marks, List<Long> ids) throws SQLException {
    String marked = marks.stream().map(MysqlSessions::carries).collect(joining(" OR "));
    String sql =
        "SELECT id FROM information_schema.PROCESSLIST WHERE id <> CONNECTION_ID() AND ("
            + marked
            + ")";
    for (long id :
        unlessRefused(() -> session.list(sql, row -> row.getLong(1))).orElse(List.of())) {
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

  @Override
  public boolean tryLock(Session session, UUID name) throws SQLException {
    return session.isTrue("SELECT GET_LOCK(?, 0)", "penstock-" + name);
  }

  @Override
  public void unlock(Session session, UUID name) throws SQLException {
    session.isTrue("SELECT RELEASE_LOCK(?)", "penstock-" + name);
  }

  /** The default level would also lock the gaps between slices, and block other runs. */
  @Override
  public void begin(Connection connection) throws SQLException {
    Sessions.execute(
        connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; START TRANSACTION");
  }

  /** With GTIDs, a server also knows the ids of those that it has followed. */
  @Override
  public Set<String> identity(Session session, Server server) throws SQLException {
    Set<String> names = new TreeSet<>();
    session.forEach(
        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_uuid', 'server_uid',"
            + " 'gtid_executed')",
        row ->
            Stream.of(row.getString(2).split(",", -1))
                .map(each -> StringUtils.substringBefore(each, ":").strip())
                .filter(each -> !each.isEmpty())
                .limit(MOST_SERVER_IDS)
                .forEach(names::add));
    if (names.isEmpty()) {
      names.addAll(session.strings("SELECT concat(@@hostname, ':', @@port, @@datadir)"));
    }
    // Without GTIDs, only its address tells that a server has taken another's place.
    if (!session
        .list("SHOW GLOBAL VARIABLES LIKE 'gtid_mode'", row -> row.getString(2))
        .contains("ON")) {
      names.addAll(Sessions.super.identity(session, server));
    }
    return names;
  }

  /**
   * It needs the PROCESS privilege. InnoDB renews its list only when nobody has read it for a tenth
   * of a second.
   */
  @Override
  public Optional<Set<String>> openTransactions(Session session) throws SQLException {
    ThreadUtils.sleepQuietly(Duration.ofMillis(110));
    session.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    try {
      String marker = "penstock-" + UUID.randomUUID();
      List<String> open =
          session.strings(
              "SELECT IF(trx_query LIKE '%"
                  + marker
                  + "%', 'own', trx_id) FROM information_schema.INNODB_TRX WHERE"
                  + " trx_mysql_thread_id = CONNECTION_ID() OR trx_rows_modified > 0 OR"
                  + " trx_lock_structs > 0");
      // A list that lacks this very query is an old one.
      return open.contains("own")
          ? Optional.of(open.stream().filter(id -> !id.equals("own")).collect(toSet()))
          : Optional.empty();
    } catch (SQLException e) {
      if (new MysqlErrors().kindOf(e) == Errors.Kind.CONNECTION_LOST) {
        throw e;
      }
      return Optional.empty();
    } finally {
      session.execute("ROLLBACK");
    }
  }
}
