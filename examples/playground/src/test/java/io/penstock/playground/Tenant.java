package io.penstock.playground;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.CronSyncJob;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** A namespace with its two databases, in which a test applies and watches jobs. */
final class Tenant implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final String namespace =
      "tenant-" + ProcessHandle.current().pid() + "-" + COUNT.incrementAndGet();
  final Database source;
  final Database destination;
  private final KubernetesClient client;
  private final BiConsumer<String, String> creator;
  private final List<String> quotas = new ArrayList<>();

  /** The creator makes a manifest's resources in a namespace. */
  Tenant(
      KubernetesClient client,
      BiConsumer<String, String> creator,
      ServerAddress from,
      ServerAddress to) {
    this.client = client;
    this.creator = creator;
    source = from.createDatabase();
    destination = to.createDatabase();
    client
        .resource(
            new NamespaceBuilder()
                .withNewMetadata()
                .withName(namespace)
                .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                .endMetadata()
                .build())
        .create();
    create(source.manifest("from") + destination.manifest("to"));
  }

  /**
   * A source table, and a destination table of the same name with no key, where a repeated row
   * would show.
   */
  void table(String name, int rows) {
    source.execute(
        "CREATE TABLE " + name + " (id bigint PRIMARY KEY, v varchar(200))",
        "INSERT INTO "
            + name
            + " SELECT n, concat(n, repeat('x', 100)) FROM "
            + source.series(rows),
        source.sql("analyze", name));
    destination.execute("CREATE TABLE " + name + " (id bigint, v varchar(200))");
  }

  void create(String manifest) {
    creator.accept(namespace, manifest);
  }

  String quota(int reads) {
    quotas.add(namespace);
    create(
        "apiVersion: penstock.io/v1alpha1\nkind: ConnectionQuota\nmetadata: {name: "
            + namespace
            + "}\nspec: {endpoints: ['"
            + source.server().host()
            + ":"
            + source.server().port()
            + "'], maxReadConnections: "
            + reads
            + ", maxWriteConnections: 32}\n");
    return namespace;
  }

  /** A job that copies the table of its name. */
  static String job(String name, String moreSpec) {
    return manifest(
        "SyncJob",
        name,
        "source: {datastore: from, table: "
            + name
            + "}, destination: {datastore: to}, "
            + moreSpec);
  }

  static String manifest(String kind, String name, String spec) {
    return "apiVersion: penstock.io/v1alpha1\nkind: "
        + kind
        + "\nmetadata: {name: "
        + name
        + "}\nspec: {"
        + spec
        + "}\n---\n";
  }

  /** A schedule that copies the table of its name. */
  static String schedule(String name, String cron, String moreSpec) {
    return manifest(
        "CronSyncJob",
        name,
        "schedule: '"
            + cron
            + "', parameters: {minute: '$[mi]'}, jobTemplate: {spec: {source: {datastore: from,"
            + " table: "
            + name
            + "}, destination: {datastore: to}, "
            + moreSpec
            + "}}");
  }

  Resource<CronSyncJob> cron(String name) {
    return client.resources(CronSyncJob.class).inNamespace(namespace).withName(name);
  }

  List<SyncJob> jobs() {
    return client.resources(SyncJob.class).inNamespace(namespace).list().getItems();
  }

  Resource<SyncJob> resource(String job) {
    return client.resources(SyncJob.class).inNamespace(namespace).withName(job);
  }

  SyncJobStatus status(String job) {
    return requireNonNullElse(resource(job).require().getStatus(), SyncJobStatus.UNSEEN);
  }

  /** Sets one field, given as a JSON pointer and JSON. */
  void set(String job, String pointer, String json) {
    resource(job)
        .patch(
            PatchContext.of(PatchType.JSON),
            "[{\"op\": \"add\", \"path\": \"" + pointer + "\", \"value\": " + json + "}]");
  }

  void setReads(int reads) {
    client
        .resources(ConnectionQuota.class)
        .withName(namespace)
        .patch(
            PatchContext.of(PatchType.JSON),
            "[{\"op\": \"add\", \"path\": \"/spec/maxReadConnections\", \"value\": "
                + reads
                + "}]");
  }

  SyncJobStatus awaitStatus(String job, Predicate<SyncJobStatus> wanted) {
    return await()
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofMillis(200))
        .pollInSameThread()
        .until(() -> status(job), wanted);
  }

  SyncJobStatus awaitState(String job, Phase phase, String reason) {
    return await()
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofMillis(200))
        .pollInSameThread()
        .failFast(
            () ->
                assertThat(status(job))
                    .matches(
                        status ->
                            phase == Phase.Failed
                                || status.phase() != Phase.Failed
                                || resource(job).require().getMetadata().getGeneration()
                                    > status.observedGeneration()))
        .until(
            () -> status(job), status -> status.phase() == phase && reason.equals(status.reason()));
  }

  SyncJobStatus awaitRows(String job) {
    return awaitStatus(
        job,
        status ->
            status.phase() == Phase.Running
                && status.progress() != null
                && status.progress().slicesDone() > 0);
  }

  SyncJobStatus awaitCopied(String job) {
    SyncJobStatus status = awaitState(job, Phase.Succeeded, "Completed");
    assertThat(destination.checksum(job, "id", "v")).isEqualTo(source.checksum(job, "id", "v"));
    assertThat(status.progress().rowsWritten())
        .isEqualTo(status.progress().rowsRead())
        .isEqualTo(source.count(job));
    return status;
  }

  List<Pod> pods() {
    return client.pods().inNamespace(namespace).list().getItems();
  }

  @Override
  public void close() {
    client.resources(CronSyncJob.class).inNamespace(namespace).delete();
    client.resources(SyncJob.class).inNamespace(namespace).delete();
    await().atMost(Duration.ofMinutes(4)).until(() -> jobs().isEmpty());
    quotas.forEach(name -> client.resources(ConnectionQuota.class).withName(name).delete());
    client.namespaces().withName(namespace).delete();
    source.close();
    destination.close();
  }
}
