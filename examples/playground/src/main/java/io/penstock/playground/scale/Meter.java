package io.penstock.playground.scale;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads what the operator has cost so far, from the API server's metrics and its own. */
record Meter(KubernetesClient client) {
  private static final Pattern OPERATOR_WRITE =
      Pattern.compile(
          "apiserver_request_total\\{(?=.*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\")(?=.*resource=\"(syncjobs|connectionquotas|pods|configmaps)\").*");

  /** What the benchmark and the scheduler write. */
  private static final Pattern OTHERS_WRITE =
      Pattern.compile(
          ".*(resource=\"syncjobs\".*verb=\"POST\"|resource=\"pods\".*subresource=\"status\"|resource=\"connectionquotas\".*subresource=\"\").*");

  record Cost(double writes, double cpuSeconds) {}

  Cost read() {
    return new Cost(
        sum(
            client.raw("/metrics"),
            OPERATOR_WRITE.asMatchPredicate().and(OTHERS_WRITE.asMatchPredicate().negate())),
        sum(operatorMetrics(), line -> line.startsWith("process_cpu_time_ns_total")) / 1e9);
  }

  /** What has outlived a collection. */
  double oldHeapMegabytes() {
    return sum(
            operatorMetrics(),
            line -> line.startsWith("jvm_memory_used_bytes") && line.contains("Tenured"))
        / (1 << 20);
  }

  int operatorRestarts() {
    return leader().getStatus().getContainerStatuses().get(0).getRestartCount();
  }

  private String operatorMetrics() {
    return client.raw(
        "/api/v1/namespaces/penstock/pods/"
            + leader().getMetadata().getName()
            + ":8080/proxy/metrics");
  }

  private Pod leader() {
    return client
        .pods()
        .inNamespace("penstock")
        .withName(
            client
                .leases()
                .inNamespace("penstock")
                .withName("penstock")
                .require()
                .getSpec()
                .getHolderIdentity())
        .require();
  }

  private static double sum(String metrics, Predicate<String> wanted) {
    return metrics
        .lines()
        .filter(wanted)
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
