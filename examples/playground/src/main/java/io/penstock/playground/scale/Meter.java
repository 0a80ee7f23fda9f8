package io.penstock.playground.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.ByteArrayOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what the installed operator has cost since it started. */
record Meter(KubernetesClient client) {
  private static final String NAME = "penstock";
  private static final Pattern HEAP_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)$");

  /** Writes leave Events and the lease out, and requests count all. */
  record Cost(double writes, double requests, double cpuSeconds) {
    Cost since(Cost before) {
      return new Cost(
          writes - before.writes, requests - before.requests, cpuSeconds - before.cpuSeconds);
    }
  }

  Cost read() {
    String metrics = operatorMetrics();
    return new Cost(
        sum(metrics, "penstock_operator_api_requests_total.(?!.*(GET|events|leases)).*"),
        sum(metrics, "penstock_operator_api_requests_total.*"),
        sum(metrics, "process_cpu_time_ns_total.*") / 1e9);
  }

  long jobsWithMetrics() {
    return Math.round(sum(operatorMetrics(), "penstock_job_phase.*"));
  }

  /**
   * Waits until the old pods have gone. New ones print a histogram of their heap, after a
   * collection that leaves nothing dead, on SIGQUIT.
   */
  void setReplicas(int replicas) {
    client
        .apps()
        .deployments()
        .inNamespace(NAME)
        .withName(NAME)
        .patch(
            PatchContext.of(PatchType.STRATEGIC_MERGE),
            """
            {"spec": {"replicas": %s, "template": {"spec": {"containers": [
              {"name": "operator", "env": [{"name": "JDK_JAVA_OPTIONS", "value": "-XX:+PrintClassHistogram -XX:MarkSweepDeadRatio=0"}]}]}}}}\
            """
                .formatted(replicas));
    client
        .pods()
        .inNamespace(NAME)
        .informOnCondition(
            pods ->
                pods.size() == replicas
                    && pods.stream()
                        .allMatch(
                            pod ->
                                pod.getSpec().getContainers().get(0).getEnv().stream()
                                    .anyMatch(
                                        variable -> variable.getName().equals("JDK_JAVA_OPTIONS"))))
        .join();
  }

  long liveHeapBytes() throws InterruptedException {
    inOperator("kill -QUIT 1");
    while (true) {
      Thread.sleep(3000);
      Matcher total =
          HEAP_TOTAL.matcher(client.pods().resource(leader()).tailingLines(200).getLog());
      if (total.find()) {
        return Long.parseLong(total.group(1));
      }
    }
  }

  long peakResidentMegabytes() {
    return Long.parseLong(inOperator("grep VmHWM /proc/1/status").replaceAll("\\D", "")) / 1024;
  }

  int operatorRestarts() {
    return leader().getStatus().getContainerStatuses().get(0).getRestartCount();
  }

  private String inOperator(String command) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (ExecWatch shell =
        client.pods().resource(leader()).writingOutput(output).exec("sh", "-c", command)) {
      shell.exitCode().join();
    }
    return output.toString(UTF_8);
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
        .inNamespace(NAME)
        .withName(
            client
                .leases()
                .inNamespace(NAME)
                .withName(NAME)
                .require()
                .getSpec()
                .getHolderIdentity())
        .require();
  }

  private static double sum(String metrics, String pattern) {
    return metrics
        .lines()
        .filter(Pattern.compile(pattern).asMatchPredicate())
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
