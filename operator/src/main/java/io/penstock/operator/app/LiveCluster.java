package io.penstock.operator.app;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.SyncJob;
import io.penstock.operator.admission.Admission;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Lists from the API server itself. */
record LiveCluster(KubernetesClient client, List<String> namespaces) implements Admission.Cluster {

  @Override
  public List<SyncJob> jobs() {
    if (namespaces.isEmpty()) {
      return client.resources(SyncJob.class).inAnyNamespace().list().getItems();
    }
    return namespaces.stream()
        .flatMap(
            namespace ->
                client.resources(SyncJob.class).inNamespace(namespace).list().getItems().stream())
        .toList();
  }

  @Override
  public Map<String, ConnectionQuotaSpec> quotas() {
    return client.resources(ConnectionQuota.class).list().getItems().stream()
        .collect(
            Collectors.toMap(quota -> quota.getMetadata().getName(), ConnectionQuota::getSpec));
  }
}
