package io.penstock.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** A real PostgreSQL, from a Maven artifact. */
public final class PostgresServer implements LocalServer {
  private final EmbeddedPostgres postgres;
  private final Path folder;
  private final ServerAddress address;

  /**
   * Starts it with server settings such as {@code fsync=on}. Without them it is quick rather than
   * durable.
   */
  public PostgresServer(String... settings) {
    try {
      folder = Files.createTempDirectory("penstock-postgres");
      EmbeddedPostgres.Builder builder =
          EmbeddedPostgres.builder()
              .setDataDirectory(folder)
              .setPGStartupWait(Duration.ofMinutes(1))
              .setLocaleConfig("locale", "C")
              .setServerConfig("listen_addresses", "127.0.0.1")
              .setServerConfig("unix_socket_directories", "");
      Stream.of(settings)
          .map(setting -> setting.split("=", 2))
          .forEach(parts -> builder.setServerConfig(parts[0], parts[1]));

      postgres = builder.start();
      address =
          new ServerAddress(
              Product.POSTGRES, "127.0.0.1", postgres.getPort(), "tester", "tester-password");
      Files.writeString(
          folder.resolve("pg_hba.conf"),
          "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
      administer(
          "CREATE ROLE tester SUPERUSER LOGIN PASSWORD 'tester-password'; SELECT pg_reload_conf()");
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("PostgreSQL did not start", e);
    }
  }

  @Override
  public ServerAddress address() {
    return address;
  }

  /** When one of its processes dies, the server drops every session and recovers from its log. */
  @Override
  public void crashAndRestart() {
    try (Connection victim = postgres.getPostgresDatabase().getConnection()) {
      ProcessHandle backend =
          ProcessHandle.of(victim.unwrap(PGConnection.class).getBackendPID()).orElseThrow();
      backend.destroyForcibly();
      backend.onExit().join();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    Startup.await("PostgreSQL", () -> administer("SELECT 1"));
  }

  @Override
  public void close() {
    try {
      postgres.close();

    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void administer(String sql) throws SQLException {
    try (Connection connection = postgres.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
