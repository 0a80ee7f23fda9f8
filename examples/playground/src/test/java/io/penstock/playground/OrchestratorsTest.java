package io.penstock.playground;

import static io.penstock.playground.RealCluster.kubectl;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.SyncJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Takes the examples' steps as their orchestrators would: a try that fails, one that succeeds, and
 * one too many.
 */
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class OrchestratorsTest {
  private static final Path EXAMPLES =
      Path.of(System.getProperty("penstock.root"), "examples", "orchestrators");

  @Test
  void argosRetriesCopyEachRowOnce() throws IOException {
    String workflow =
        Files.readString(EXAMPLES.resolve("argo-workflow.yaml"))
            .replace("{{workflow.name}}", "orders-x7k2p")
            .replace("{{workflow.uid}}", UUID.randomUUID().toString());
    JsonNode templates =
        new KubernetesSerialization().unmarshal(workflow, JsonNode.class).at("/spec/templates");
    JsonNode remove = templates.at("/1/resource");
    JsonNode run = templates.at("/2/resource");

    retriesCopyEachRowOnce(
        tenant -> {
          kubectl(
              Stream.concat(
                      Stream.of("-n", tenant.namespace, remove.get("action").asText()),
                      remove.get("flags").valueStream().map(JsonNode::asText))
                  .toArray(String[]::new));
          RealCluster.run(
              run.get("manifest").asText(),
              "kubectl",
              "-n",
              tenant.namespace,
              run.get("action").asText(),
              "-f",
              "-");
          BiPredicate<String, SyncJobStatus> meets =
              (condition, status) ->
                  run.get(condition).asText().equals("status.phase == " + status.phase());
          return meets.test(
              "successCondition",
              tenant.awaitStatus(
                  "orders-x7k2p",
                  status ->
                      meets.test("successCondition", status)
                          || meets.test("failureCondition", status)));
        });
  }

  @Test
  void airflowsRetriesCopyEachRowOnce() throws IOException {
    String script =
        Files.readString(EXAMPLES.resolve("run-syncjob.sh"))
            .replace("{{ ds }}", "2026-01-31")
            .replace("{{ ds_nodash }}", "20260131");

    retriesCopyEachRowOnce(
        tenant ->
            RealCluster.attempt(
                        "",
                        "bash",
                        "-c",
                        script.replace("kubectl ", "kubectl -n " + tenant.namespace + " "))
                    .status()
                == 0);
  }

  private static void retriesCopyEachRowOnce(Predicate<Tenant> oneTry) {
    try (Tenant tenant = RealCluster.tenant(RealCluster.POSTGRES, RealCluster.POSTGRES)) {
      tenant.create(tenant.source.manifest("shop") + tenant.destination.manifest("warehouse"));
      tenant.source.execute(
          "CREATE TABLE orders AS SELECT n AS id, DATE '2026-01-31' AS day FROM "
              + tenant.source.series(10));
      assertThat(oneTry.test(tenant)).as("with no table to write").isFalse();

      tenant.destination.execute("CREATE TABLE orders (id bigint, day date)");
      assertThat(oneTry.test(tenant)).isTrue();
      assertThat(oneTry.test(tenant)).isTrue();
      assertThat(tenant.destination.count("orders")).isEqualTo(10);
    }
  }
}
