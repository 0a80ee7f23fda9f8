package io.penstock.databases.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.session.Server;
import io.penstock.job.TlsMode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * One connection's worth of requests to ClickHouse's HTTP interface. Each statement is a request,
 * and rows are tab-separated text.
 */
final class HttpSession {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int LONGEST_ERROR = 8000;
  private static final Pattern CODE =
      Pattern.compile("Code: (\\d+)\\. (?:DB::\\w+: )?(.*?)(?: \\(version .*)?$", Pattern.DOTALL);

  private final String url;
  private final String authorization;
  private final @Nullable SSLSocketFactory sockets;
  private final boolean checksTheName;

  /** Those of every request. */
  final Map<String, String> settings = new ConcurrentSkipListMap<>();

  volatile int timeoutMillis = 30_000;
  private volatile @Nullable HttpURLConnection request;
  private volatile boolean closed;

  HttpSession(Server server, @Nullable SSLSocketFactory sockets) {
    this.url =
        (sockets == null ? "http://" : "https://")
            + server.location().address()
            + "/?default_format=TabSeparated";
    this.authorization =
        "Basic "
            + Base64.getEncoder()
                .encodeToString((server.username() + ":" + server.password()).getBytes(UTF_8));
    this.sockets = sockets;
    this.checksTheName = server.tls() == TlsMode.VerifyFull;
    settings.put("database", server.location().database());
  }

  /** A statement whose data follows. Nothing of it counts until it is ended. */
  static final class Insertion {
    private final HttpURLConnection connection;
    private final OutputStream body;

    private Insertion(HttpURLConnection connection) throws IOException {
      this.connection = connection;
      this.body = connection.getOutputStream();
    }

    /** A server that refuses a row may hang up before it has read the rest. */
    void send(byte[] data, int from, int to) throws SQLException {
      try {
        body.write(data, from, to - from);
        body.flush();
      } catch (IOException e) {
        throw lost(e);
      }
    }

    InputStream end() throws SQLException {
      try {
        body.close();
        int status = connection.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
          return connection.getInputStream();
        }
        try (InputStream error =
            requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream())) {
          throw errorOf(new String(error.readNBytes(LONGEST_ERROR), UTF_8), status);
        }
      } catch (IOException e) {
        throw lost(e);
      }
    }

    void endWithoutAResult() throws SQLException {
      try (InputStream answer = end()) {
        String text = new String(answer.readAllBytes(), UTF_8);
        if (text.contains("DB::Exception")) {
          throw errorOf(text, HttpURLConnection.HTTP_OK);
        }
      } catch (IOException e) {
        throw lost(e);
      }
    }
  }

  Insertion begin(String sql, Map<String, String> more) throws SQLException {
    StringBuilder address = new StringBuilder(url);
    Stream.of(settings, more)
        .flatMap(each -> each.entrySet().stream())
        .forEach(
            each ->
                address
                    .append('&')
                    .append(each.getKey())
                    .append('=')
                    .append(URLEncoder.encode(each.getValue(), UTF_8)));
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(address.toString()).toURL().openConnection(Proxy.NO_PROXY);
      if (connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(sockets);
        if (!checksTheName) {
          secure.setHostnameVerifier((host, session) -> true);
        }
      }
      connection.setRequestProperty("Authorization", authorization);
      connection.setRequestProperty("Content-Type", "text/plain; charset=UTF-8");
      connection.setRequestProperty("User-Agent", "penstock");
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(CONNECT_MILLIS);
      connection.setReadTimeout(timeoutMillis);
      connection.setDoOutput(true);
      // A streamed request is never repeated by the JDK, and one that breaks off is never taken for
      // whole.
      connection.setChunkedStreamingMode(CHUNK_BYTES);
      request = connection;
      if (closed) {
        throw new IOException("the session has been closed");
      }
      Insertion insertion = new Insertion(connection);
      insertion.body.write((sql + "\n").getBytes(UTF_8));
      return insertion;
    } catch (IOException e) {
      throw lost(e);
    }
  }

  TabSeparatedCursor query(String sql) throws SQLException {
    // A setting lasts only within a session of the server's.
    if (Strings.CI.startsWith(sql.stripLeading(), "SET ")) {
      settings.putIfAbsent("session_id", UUID.randomUUID().toString());
    }
    return new TabSeparatedCursor(begin(sql, Map.of()).end());
  }

  boolean isClosed() {
    return closed;
  }

  /** It breaks off any request, from any thread. */
  void close() {
    closed = true;
    Optional.ofNullable(request).ifPresent(HttpURLConnection::disconnect);
  }

  static SQLException lost(IOException cause) {
    return new SQLException(String.valueOf(cause.getMessage()), "08006", cause);
  }

  static SQLException errorOf(String text, int status) {
    Matcher parts = CODE.matcher(text.strip());
    if (parts.find()) {
      return new SQLException(parts.group(2), "", Integer.parseInt(parts.group(1)));
    }
    return status == HttpURLConnection.HTTP_UNAUTHORIZED
        ? new SQLException("the login was refused", "28000")
        : new SQLException(
            "the server answers with HTTP status "
                + status
                + "; the port must be that of ClickHouse's HTTP interface",
            "08006");
  }
}
