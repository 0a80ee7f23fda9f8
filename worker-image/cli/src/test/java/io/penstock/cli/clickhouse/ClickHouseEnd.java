package io.penstock.cli.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.OtherServers;
import io.penstock.testing.harness.End;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/** Tables of a scratch database. */
final class ClickHouseEnd implements End {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI server = OtherServers.one(OtherServers.CLICKHOUSE);
  private final String database = "t" + UUID.randomUUID().toString().replace("-", "");
  private int places;

  ClickHouseEnd() {
    send("system", "CREATE DATABASE " + database);
  }

  @Override
  public String manifest(String datastore) {
    String[] login = server.getUserInfo().split(":", 2);
    return """
    {apiVersion: v1, kind: Secret, metadata: {name: %1$s-login}, stringData: {username: "%2$s", password: "%3$s"}}
    ---
    apiVersion: penstock.io/v1alpha1
    kind: Datastore
    metadata: {name: %1$s}
    spec:
      clickhouse: {host: %4$s, port: %5$s, database: %6$s, credentials: {secretName: %1$s-login}, tls: {mode: Disable}}
    ---
    """
        .formatted(
            datastore,
            login[0],
            login[1],
            server.getHost(),
            String.valueOf(server.getPort()),
            database);
  }

  @Override
  public String[] asSource(List<String> rows) {
    execute(
        "CREATE TABLE a (id Int64, v String) ORDER BY id",
        "INSERT INTO a FORMAT TabSeparated\n" + String.join("\n", rows).replace('|', '\t'));
    return new String[0];
  }

  @Override
  public String[] asDestination() {
    execute("CREATE TABLE b" + ++places + " (id Int64, v String) PARTITION BY id % 2 ORDER BY ()");
    return new String[] {"destination.table: b" + places};
  }

  @Override
  public List<String> rows() {
    return rows("SELECT id, v FROM b" + places);
  }

  @Override
  public boolean hidesUnfinishedRuns() {
    return true;
  }

  @Override
  public void close() {
    send("system", "DROP DATABASE " + database + " SYNC");
  }

  void execute(String... statements) {
    Stream.of(statements).forEach(sql -> send(database, sql));
  }

  List<String> rows(String query) {
    return send(database, query).replace('\t', '|').lines().toList();
  }

  private String send(String in, String sql) {
    HttpResponse<String> answer =
        Failable.get(
            () ->
                HTTP.send(
                    HttpRequest.newBuilder(
                            URI.create(
                                "http://"
                                    + server.getHost()
                                    + ":"
                                    + server.getPort()
                                    + "/?async_insert=0&database="
                                    + in))
                        .header(
                            "Authorization",
                            "Basic "
                                + Base64.getEncoder()
                                    .encodeToString(server.getUserInfo().getBytes(UTF_8)))
                        .POST(HttpRequest.BodyPublishers.ofString(sql))
                        .build(),
                    HttpResponse.BodyHandlers.ofString()));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return answer.body();
  }
}
