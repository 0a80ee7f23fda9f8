package io.penstock.playground.scale;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.ConnectionQuotaStatus;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.resolve.Wire;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Quotas on servers that do not exist, and the jobs that queue for them. */
public final class Workload implements AutoCloseable {
  private static final int THREADS = 3;

  private final KubernetesClient client;
  private final String namespace = "scale-" + Long.toString(System.currentTimeMillis(), 36);
  private final int quotas;
  private int submitted;

  /** The quotas start on hold. */
  public Workload(KubernetesClient client, int quotas) {
    this.client = client;
    this.quotas = quotas;
    create("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}");
    for (int quota = 0; quota < quotas; quota++) {
      String host = quotaName(quota) + ".invalid";
      create(
          "{apiVersion: penstock.io/v1alpha1, kind: ConnectionQuota, metadata: {name: %s}, spec: {endpoints: ['%s:5432'], maxReadConnections: 0, maxWriteConnections: 32}}"
              .formatted(quotaName(quota), host));
      for (String end : List.of("from", "to")) {
        create(
            "{apiVersion: penstock.io/v1alpha1, kind: Datastore, metadata: {name: %s-%s, namespace: %s}, spec: {postgres: {host: %s, database: d, credentials: {secretName: s}}}}"
                .formatted(end, quota, namespace, host));
      }
    }
  }

  public String namespace() {
    return namespace;
  }

  /** Creates jobs one after another, dealing them to the quotas in turn. */
  public void submit(int jobs) {
    for (int left = jobs; left > 0; left--) {
      int job = submitted++;
      int quota = job % quotas;
      create(
          "{apiVersion: penstock.io/v1alpha1, kind: SyncJob, metadata: {name: q%s-%s, namespace: %s}, spec: {source: {datastore: from-%s, table: a}, destination: {datastore: to-%s, table: b}, %s}}"
              .formatted(quota, job / quotas, namespace, quota, quota, SimulatedPods.UNPLACEABLE));
    }
  }

  /** Stores copies of the first job, with its status. */
  void storeCopies(int copies) {
    SyncJob model =
        client.resources(SyncJob.class).inNamespace(namespace).withName("q0-0").require();
    IntStream.range(0, copies)
        .parallel()
        .forEach(
            number -> {
              SyncJob copy = new SyncJob();
              copy.setMetadata(
                  new ObjectMetaBuilder()
                      .withNamespace(namespace)
                      .withName("stored-" + number)
                      .build());
              copy.setSpec(model.getSpec());
              SyncJob stored = client.resource(copy).create();
              stored.setStatus(model.getStatus());
              client.resource(stored).updateStatus();
            });
  }

  /** Gives each quota room for so many jobs. */
  public void open(int jobsAtOnce) {
    for (int quota = 0; quota < quotas; quota++) {
      client
          .resources(ConnectionQuota.class)
          .withName(quotaName(quota))
          .patch(
              PatchContext.of(PatchType.JSON_MERGE),
              Wire.write(Map.of("spec", Map.of("maxReadConnections", THREADS * jobsAtOnce))));
    }
  }

  /** The sum of a figure over the quotas' statuses. */
  public int sum(ToIntFunction<ConnectionQuotaStatus> figure) {
    return client.resources(ConnectionQuota.class).list().getItems().stream()
        .filter(
            quota ->
                quota.getMetadata().getName().startsWith(namespace) && quota.getStatus() != null)
        .mapToInt(quota -> figure.applyAsInt(quota.getStatus()))
        .sum();
  }

  public long succeeded() {
    return client.resources(SyncJob.class).inNamespace(namespace).list().getItems().stream()
        .filter(job -> job.getStatus() != null && job.getStatus().phase() == Phase.Succeeded)
        .count();
  }

  @Override
  public void close() {
    IntStream.range(0, quotas)
        .forEach(
            quota -> client.resources(ConnectionQuota.class).withName(quotaName(quota)).delete());
    client.namespaces().withName(namespace).delete();
  }

  private String quotaName(int quota) {
    return namespace + "-" + quota;
  }

  private void create(String manifest) {
    client.resource("---\n" + manifest).create();
  }
}
