package io.penstock.databases.clickhouse;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.session.Role;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Sessions;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Certificates;
import io.penstock.job.TlsMode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Pins what results depend on by settings that each request carries. There are no transactions. */
final class ClickHouseSessions implements Sessions {
  /** Older servers may end an answer that has failed as if it were whole. */
  private static final int[] LOWEST_VERSION = {25, 3};

  private static final Map<String, String> OF_A_SOURCE =
      Map.of(
          "readonly",
          "2",
          "cancel_http_readonly_queries_on_client_close",
          "1",
          "max_execution_time",
          "0",
          "max_threads",
          "2");

  private static final Map<String, String> OF_A_DESTINATION =
      Map.ofEntries(
          Map.entry("async_insert", "0"),
          Map.entry("final", "1"),
          Map.entry("max_execution_time", "0"),
          Map.entry("max_partitions_per_insert_block", "0"),
          Map.entry("max_query_size", "100000000"),
          Map.entry("max_table_size_to_drop", "0"),
          Map.entry("precise_float_parsing", "1"),
          Map.entry("date_time_input_format", "basic"),
          Map.entry("insert_null_as_default", "0"),
          Map.entry("input_format_null_as_default", "0"),
          Map.entry("input_format_tsv_detect_header", "0"),
          Map.entry("input_format_tsv_empty_as_default", "0"),
          Map.entry("input_format_allow_errors_num", "0"),
          Map.entry("input_format_allow_errors_ratio", "0"));

  /** A profile's settings that would cut an answer short, or spell it otherwise. */
  private static final String UNSUITABLE =
      "SELECT name FROM system.settings WHERE value != default AND (name LIKE '%overflow_mode' AND"
          + " value = 'break' OR name IN ('limit', 'offset', 'format_tsv_null_representation',"
          + " 'output_format_tsv_crlf_end_of_line', 'date_time_output_format', 'extremes'))";

  @Override
  public SqlSupplier<Connection> connector(Server server, Path folder) throws IOException {
    SSLSocketFactory sockets =
        server.tls() == TlsMode.Disable
            ? null
            : Certificates.sockets(server.trustedCertificates(), server.tls().verifies());
    return () -> JdbcView.of(new HttpSession(server, sockets));
  }

  /** A login with readonly = 1 may change no setting, and needs none to be safe. */
  @Override
  public Pinned pin(Connection connection, Server server) throws SQLException {
    HttpSession session = JdbcView.sessionOf(connection);
    session.settings.keySet().retainAll(Set.of("database"));
    List<@Nullable String> found =
        session
            .query(
                "SELECT version(), getSetting('readonly'), arrayStringConcat(groupArray(name), ',"
                    + " ') FROM ("
                    + UNSUITABLE
                    + ")")
            .all()
            .get(0);
    String version = requireNonNull(found.get(0));
    if (isBefore(version, LOWEST_VERSION)) {
      throw UnsuitableServer.tooOld("ClickHouse " + version, "25.3");
    }
    if (!requireNonNull(found.get(2)).isEmpty()) {
      throw new UnsuitableServer(
          "the login's profile sets "
              + found.get(2)
              + ", which changes what a query gives; use a login without that");
    }
    session.settings.putAll(
        server.role() == Role.DESTINATION
            ? OF_A_DESTINATION
            : "1".equals(found.get(1)) ? Map.of() : OF_A_SOURCE);
    return new Pinned(0, false);
  }

  static boolean isBefore(String version, int... lowest) {
    return Arrays.compare(
            Stream.of(version.split("\\.", -1)).limit(2).mapToInt(Integer::parseInt).toArray(),
            lowest)
        < 0;
  }

  @Override
  public boolean isInTransaction(Connection connection) {
    return false;
  }

  @Override
  public void begin(Connection connection) {}

  @Override
  public void commit(Connection connection) {}

  @Override
  public void rollBack(Connection connection) {}
}
