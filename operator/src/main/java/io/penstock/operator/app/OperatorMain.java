package io.penstock.operator.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.penstock.api.resolve.Wire;
import io.penstock.api.worker.HttpServers;
import io.penstock.operator.job.OperatorSettings;
import java.io.IOException;

/** The operator image's entry point. */
public final class OperatorMain {
  private static final int PORT = 8080;

  private OperatorMain() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    OperatorSettings settings =
        Wire.read(
            requireNonNull(
                System.getenv("PENSTOCK_SETTINGS"),
                "PENSTOCK_SETTINGS is not set; install with the chart"),
            OperatorSettings.class);
    PenstockOperator operator = new PenstockOperator(OperatorMain::connect, settings);
    HttpServer server = HttpServers.on(PORT);
    server.createContext("/healthz", exchange -> respond(exchange, 200, "ok"));
    server.createContext(
        "/readyz", exchange -> respond(exchange, operator.isHealthy() ? 200 : 503, "watches"));
    server.createContext(
        "/metrics",
        exchange -> {
          try (exchange) {
            // In one piece, it would stay in the connection's buffer.
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            exchange.sendResponseHeaders(200, 0);
            operator.scrape(exchange.getResponseBody());
          }
        });
    server.start();
    operator.start();
  }

  /**
   * Whatever the API server has stored must be read, or one resource would end every list. A failed
   * request is soon left to its job's own retries.
   */
  private static KubernetesClient connect(Interceptor counter) {
    StreamReadConstraints.overrideDefaultStreamReadConstraints(
        StreamReadConstraints.builder()
            .maxNameLength(Integer.MAX_VALUE)
            .maxNestingDepth(10_000)
            .build());

    return new KubernetesClientBuilder()
        .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("counter", counter))
        .editOrNewConfig()
        .withRequestRetryBackoffLimit(2)
        .endConfig()
        .build();
  }

  private static void respond(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }
}
