package io.penstock.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scratch database, with a session of its own in UTC that takes any value. */
public final class Database implements AutoCloseable {
  private final ServerAddress server;
  private final String name;
  private final List<String> logins = new ArrayList<>();
  private @Nullable Connection connection;

  Database(ServerAddress server, String name) {
    this.server = server;
    this.name = name;
  }

  public ServerAddress server() {
    return server;
  }

  public String name() {
    return name;
  }

  public boolean has(Product.Trait trait) {
    return server.product().has(trait);
  }

  /** As {@link Product#sql}. */
  public String sql(String phrase, Object... arguments) {
    return server.product().sql(phrase, arguments);
  }

  /** Runs statements. Names in backticks are quoted as this server needs. */
  public synchronized Database execute(String... statements) {
    try (Statement statement = connection().createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        if (!sql.isEmpty()) {
          statement.execute(spell(sql));
        }
      }
      return this;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Each row as the server's text, with | between values and NULL for none. */
  public synchronized List<String> rows(String query) {
    try (Statement statement = connection().createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result = statement.executeQuery(spell(query))) {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            byte[] raw = has(Product.Trait.TEXT_IS_READ_AS_BYTES) ? result.getBytes(column) : null;
            row.add(
                requireNonNullElse(
                    raw == null ? result.getString(column) : new String(raw, UTF_8), "NULL"));
          }
          rows.add(row.toString());
        }
        return rows;
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  public long number(String query) {
    return Long.parseLong(rows(query).get(0));
  }

  public long count(String table) {
    return number("SELECT count(*) FROM " + table);
  }

  /** Whether the server's major version is below some number. */
  public synchronized boolean isOlderThan(int major) {
    try {
      return connection().getMetaData().getDatabaseMajorVersion() < major;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * A table expression with one column, n, from 1 to so many. A product with no generator takes one
   * that any server can run.
   */
  public String series(long count) {
    return sql("series", count, seriesOfDigits(count));
  }

  /**
   * The row count and a sum of row digests. It is equal across products where the expressions print
   * alike.
   */
  public String checksum(String table, String... expressions) {
    String text =
        Stream.of(expressions)
            .map(each -> "coalesce(" + sql("as text", each) + ", '<null>')")
            .collect(joining(", ", "concat_ws('|', ", ")"));
    return rows("SELECT count(*), coalesce(sum("
            + sql("number of a digest", digest(text))
            + "), 0) FROM "
            + table)
        .get(0);
  }

  /** An expression for a text's digest in hex. MySQL 9 has no MD5. */
  public String digest(String text) {
    return sql("digest", text);
  }

  /** The sessions on this database besides this one. */
  public long otherSessions() {
    return number(sql("count other sessions"));
  }

  /** A Datastore for this database, and the Secret that it names. */
  public String manifest(String datastore) {
    return manifest(datastore, server.port());
  }

  /** Makes a trigger called hook for each row. The moment is like {@code BEFORE INSERT}. */
  public Database trigger(String moment, String table, String body) {
    return execute(sql("trigger", moment, table, body));
  }

  /** Makes a login that lasts as long as this database. Each grant is like {@code SELECT ON a}. */
  public String login(String... grants) {
    String user = "u" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    execute(sql("create user", user));
    logins.add(user);
    Stream.of(grants).forEach(grant -> execute("GRANT " + grant + " TO " + user));
    return user;
  }

  /** The same as {@link #manifest}, under one of those logins. */
  public String manifestAs(String datastore, String user) {
    return manifest(datastore)
        .replaceFirst("stringData: .*", "stringData: {username: " + user + ", password: limited}");
  }

  /** The same, by way of another port. */
  public String manifest(String datastore, int port) {
    return """
    apiVersion: v1
    kind: Secret
    metadata: {name: %1$s-login}
    stringData: {username: "%2$s", password: "%3$s"}
    ---
    apiVersion: penstock.io/v1alpha1
    kind: Datastore
    metadata: {name: %1$s}
    spec:
      %4$s:
        host: %5$s
        port: %6$s
        database: %7$s
        credentials: {secretName: %1$s-login}
        tls: {mode: Disable}
    ---
    """
        .formatted(
            datastore,
            server.user(),
            server.password(),
            server.product().field(),
            server.host(),
            String.valueOf(port),
            name);
  }

  /** Drops this session, as is needed after the server restarts. The next call opens another. */
  public synchronized void disconnect() {
    try {
      if (connection != null) {
        connection.abort(Runnable::run);
      }
      connection = null;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    disconnect();
    try (Connection admin = server.connect(server.adminDatabase());
        Statement statement = admin.createStatement()) {
      // PostgreSQL 12 cannot force a drop, but waits for sessions that are ending.
      if (!sql("end sessions", name).isEmpty()) {
        statement.execute(sql("end sessions", name));
      }
      statement.execute("DROP DATABASE " + name);
      for (String user : logins) {
        statement.execute("DROP USER " + user);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String seriesOfDigits(long count) {
    String digits =
        IntStream.range(0, 10)
            .mapToObj(digit -> "SELECT " + digit + " AS d")
            .collect(joining(" UNION ALL ", "(", ") d"));
    int places = String.valueOf(count).length();
    return "(SELECT n FROM (SELECT 1"
        + IntStream.range(0, places)
            .mapToObj(place -> " + d" + place + ".d * 1" + "0".repeat(place))
            .collect(joining())
        + " AS n FROM "
        + IntStream.range(0, places).mapToObj(place -> digits + place).collect(joining(", "))
        + ") numbers WHERE n <= "
        + count
        + " ORDER BY n) series";
  }

  private String spell(String sql) {
    return sql.replace("`", sql("quote"));
  }

  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = server.connect(name);
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql("set up the session"));
      }
    }
    return connection;
  }
}
