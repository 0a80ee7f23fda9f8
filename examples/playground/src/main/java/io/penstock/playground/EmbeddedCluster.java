package io.penstock.playground;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.CronSyncJob;
import io.penstock.api.Datastore;
import io.penstock.api.SyncJob;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.operator.admission.Quotas;
import io.penstock.operator.app.PenstockOperator;
import io.penstock.operator.job.OperatorSettings;
import io.penstock.operator.job.PodSettings;
import io.penstock.operator.job.Retention;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * The mock has no schemas, defaults, RBAC or garbage collection, so only the tests on a real
 * cluster cover those.
 */
public final class EmbeddedCluster implements AutoCloseable {
  /** Held, since the logging framework forgets the level of a logger that nobody holds. */
  private static final Logger REQUEST_LOG = Logger.getLogger(MockWebServer.class.getName());

  private final KubernetesMockServer server;
  private final KubernetesClient client;
  private final ProcessKubelet kubelet;
  private final OperatorSettings settings;
  private volatile Consumer<HttpRequest> beforeRequest = request -> {};
  private PenstockOperator operator;

  public EmbeddedCluster(ClusterDefaults jobDefaults, int startTimeoutSeconds) {
    REQUEST_LOG.setLevel(Level.WARNING);
    List<CustomResourceDefinitionContext> types =
        Stream.of(SyncJob.class, CronSyncJob.class, Datastore.class, ConnectionQuota.class)
            .map(CustomResourceDefinitionContext::fromCustomResourceType)
            .toList();
    server =
        new KubernetesMockServer(
            new Context(),
            new MockWebServer(),
            new HashMap<>(),
            new KubernetesCrudDispatcher(types),
            false);
    server.init(InetAddress.getLoopbackAddress(), 0);
    client = server.createClient();
    kubelet = new ProcessKubelet(client);
    settings =
        new OperatorSettings(
            PodSettings.of("in-process"),
            jobDefaults,
            new Quotas.Defaults(15, 32, false),
            new Retention(null, 86_400),
            startTimeoutSeconds,
            List.of(),
            null,
            null);
    operator = startOperator();
  }

  public KubernetesClient client() {
    return client;
  }

  public PenstockOperator operator() {
    return operator;
  }

  public ProcessKubelet kubelet() {
    return kubelet;
  }

  /** Creates the resources of a manifest, in a namespace. */
  public List<HasMetadata> create(String namespace, String manifest) {
    List<HasMetadata> resources =
        client.load(new ByteArrayInputStream(manifest.getBytes(UTF_8))).items().stream()
            .filter(Objects::nonNull)
            .toList();
    for (HasMetadata resource : resources) {
      resource
          .getMetadata()
          .setNamespace(resource.getKind().equals("ConnectionQuota") ? null : namespace);
      client.resource(resource).create();
    }
    return resources;
  }

  /** Replaces the operator with one that remembers nothing. */
  public void restartOperator(Runnable whileDown) {
    operator.close();
    whileDown.run();
    operator = startOperator();
  }

  /**
   * Runs an action before each of the operator's requests. It may delay the request, or fail it by
   * throwing.
   */
  public void beforeOperatorRequest(Consumer<HttpRequest> action) {
    beforeRequest = action;
  }

  @Override
  public void close() {
    operator.close();
    kubelet.close();
    client.close();
    server.destroy();
  }

  private PenstockOperator startOperator() {
    Interceptor hook =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            beforeRequest.accept(request);
          }
        };
    PenstockOperator started =
        new PenstockOperator(
            counter ->
                server.createClient(
                    builder ->
                        builder.withHttpClientBuilderConsumer(
                            http ->
                                http.addOrReplaceInterceptor("hook", hook)
                                    .addOrReplaceInterceptor("counter", counter))),
            settings);
    try {
      started.start();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    return started;
  }

  /** The operator's, in Prometheus' text format. */
  public String metrics() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    Uncheck.run(() -> operator().scrape(text));
    return text.toString(UTF_8);
  }
}
