package io.penstock.operator.job;

import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.operator.admission.Quotas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the chart tells the operator.
 *
 * @param watchNamespaces none for all
 * @param leaseNamespace where the leader's lease lives; null to run without an election, as only a
 *     lone test operator may
 */
public record OperatorSettings(
    WorkerImage workerImage,
    ClusterDefaults jobDefaults,
    Quotas.Defaults quotaDefaults,
    int startTimeoutSeconds,
    List<String> watchNamespaces,
    @Nullable String leaseNamespace) {
  /** The administrator's part of every worker pod. */
  public record WorkerImage(String name, String pullPolicy, List<String> pullSecrets) {}
}
