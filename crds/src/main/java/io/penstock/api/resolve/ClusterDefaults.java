package io.penstock.api.resolve;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The administrator's defaults and ceilings, from the chart.
 *
 * @param ambientServiceAccount what gives workers a cloud identity; null if they may have none
 * @param clusterName what tells this cluster's runs from those of others with the same manifests
 * @param jdbcUrls the templates that a jdbc Datastore may fill in
 */
public record ClusterDefaults(
    int threadsPerWorker,
    @Nullable Long bytesPerThread,
    String cpu,
    String memory,
    String maxCpu,
    String maxMemory,
    @Nullable String ambientServiceAccount,
    @Nullable String clusterName,
    @Nullable List<String> jdbcUrls) {
  public static final ClusterDefaults BUILT_IN =
      new ClusterDefaults(5, null, "1", "512Mi", "4", "16Gi", null, null, null);
}
