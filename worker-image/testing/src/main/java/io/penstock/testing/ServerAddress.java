package io.penstock.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** A running server and a login that may do anything there. */
public record ServerAddress(Product product, String host, int port, String user, String password) {

  /** Reads {@code product://user:password@host:port}. */
  public static ServerAddress parse(String url) {
    URI address = URI.create(url);
    String[] login = address.getUserInfo().split(":", 2);
    return new ServerAddress(
        Product.valueOf(address.getScheme().toUpperCase(Locale.ROOT)),
        address.getHost(),
        address.getPort(),
        login[0],
        login[1]);
  }

  /** Makes an empty database, which closing drops. */
  public Database createDatabase() {
    return createDatabase(
        "penstock_test_" + Long.toHexString(ThreadLocalRandom.current().nextLong()), "");
  }

  /** A database that is there already, as on a standby. Closing it would drop it. */
  public Database database(String name) {
    return new Database(this, name);
  }

  public Database createDatabase(String name, String options) {
    try (Connection connection = connect(adminDatabase());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name + " " + options);
      return new Database(this, name);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(product.sql("url", host, port, database), user, password);
  }

  public String adminDatabase() {
    return product.sql("admin database");
  }

  /** Leaves the login out. */
  @Override
  public String toString() {
    return product + " at " + port;
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
