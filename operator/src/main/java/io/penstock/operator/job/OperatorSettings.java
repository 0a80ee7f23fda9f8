package io.penstock.operator.job;

import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.operator.admission.Quotas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the chart tells the operator.
 *
 * @param watchNamespaces none for all
 * @param roleBinding the name of what gives the operator its rights in each of those
 * @param leaseNamespace where the leader's lease lives; null to run without an election, as only a
 *     lone test operator may
 */
public record OperatorSettings(
    PodSettings pods,
    ClusterDefaults jobDefaults,
    Quotas.Defaults quotaDefaults,
    Retention retention,
    int startTimeoutSeconds,
    List<String> watchNamespaces,
    @Nullable String roleBinding,
    @Nullable String leaseNamespace) {}
