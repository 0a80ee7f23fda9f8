package io.penstock.playground;

import static io.penstock.playground.RealCluster.MYSQL;
import static io.penstock.playground.RealCluster.POSTGRES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.api.Phase;
import io.penstock.api.SyncJobStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Isolated;

/** The chart, the images and the CRDs on a real cluster. `make e2e` runs these. */
@Tag("cluster")
@Isolated
class ClusterTest {

  /** Small requests, so that several pods fit on small nodes. */
  static final String DISTRIBUTED =
      "worker: {cpu: 200m}, channel: {concurrency: 8, distributed: true, throttle: {rowsPerSecond:"
          + " %s}}";

  @Test
  void threeJobsTakeTurnsWithinAQuota() {
    try (Tenant tenant = RealCluster.tenant(MYSQL, POSTGRES);
        SessionSampler sessions = new SessionSampler(tenant.source)) {
      List<String> jobs = List.of("first", "second", "third");
      jobs.forEach(job -> tenant.table(job, 60_000));
      String quota = tenant.quota(4);
      tenant.create(
          jobs.stream()
              .map(job -> Tenant.job(job, "channel: {concurrency: 3, throttle: {mbps: 1}}"))
              .collect(joining()));

      assertThat(tenant.awaitState("third", Phase.Pending, "Submit").message())
          .contains("behind other jobs");
      assertThat(RealCluster.run("", "kubectl", "get", "syncjobs", "-n", tenant.namespace))
          .containsPattern(
              "NAME +PHASE +REASON +THREADS +SLICES +ROWS +DIRTY +PERCENT +DURATION +AGE")
          .containsPattern("third +Pending +Submit");
      assertThat(
              RealCluster.kubectl("get", "syncjob", "third", "-o", "wide", "-n", tenant.namespace))
          .containsPattern("from +to +reads of " + quota);
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(RealCluster.run("", "kubectl", "get", "connectionquota", quota))
                      .containsPattern(" 4 +3 +32 +0 +[12] "));
      assertThat(jobs.stream().map(tenant::awaitCopied).map(SyncJobStatus::completionTime).toList())
          .isSorted();
      assertThat(sessions.peak()).isBetween(3L, 4L);
      assertThat(
              RealCluster.run(
                  "",
                  "kubectl",
                  "get",
                  "--raw",
                  "/api/v1/namespaces/penstock/pods/"
                      + RealCluster.leader().getMetadata().getName()
                      + ":8080/proxy/metrics"))
          .contains("penstock_job_rows{", "penstock_queue_wait_seconds_count");
      assertThat(RealCluster.run("", "kubectl", "get", "events", "-n", tenant.namespace))
          .contains("Submit", "Completed");
    }
  }

  @Test
  void badSpecsAreRefusedAtApplyTime() {
    try (Tenant tenant = RealCluster.tenant(POSTGRES, MYSQL)) {
      Map.of(
              Tenant.job("t", "channel: {concurrency: 7, distributed: true}"),
              "at least 8",
              Tenant.job("t", "channel: {noTrafficTimeoutMinutes: 4}"),
              "greater than or equal to 5",
              Tenant.job("t", "channel: {throttle: {mbps: 0.5}}"),
              "greater than or equal to 1",
              Tenant.job("t", "channel: {splitPK: id}"),
              "unknown field",
              Tenant.job("t", "worker: {cpu: '0'}"),
              "positive quantity",
              Tenant.job("t", "worker: {memory: 64Mi}"),
              "at least 256Mi",
              Tenant.job("t", "parameters: {? " + "k".repeat(50_001) + " : v}"),
              "at most 317",
              Tenant.job("t", "columns: [{name: a, from: b, value: 1}]"),
              "at most one",
              "apiVersion: penstock.io/v1alpha1\nkind: Datastore\nmetadata: {name: d}\nspec: {}",
              "exactly one",
              "apiVersion: penstock.io/v1alpha1\n"
                  + "kind: ConnectionQuota\n"
                  + "metadata: {name: q}\n"
                  + "spec: {endpoints: ['a:1'], maxWriteConnections: 33}",
              "less than or equal to 32")
          .forEach(
              (manifest, message) ->
                  assertThat(
                          RealCluster.attempt(
                                  manifest, "kubectl", "apply", "-n", tenant.namespace, "-f", "-")
                              .output())
                      .contains(message));
      Path examples = Path.of(System.getProperty("penstock.root"), "examples");
      RealCluster.run(
          "",
          "kubectl",
          "apply",
          "--dry-run=server",
          "-f",
          examples.resolve("quickstart").toString(),
          "-f",
          examples.resolve("jobs").toString());
      assertThat(
              RealCluster.attempt(
                      "",
                      "kubectl",
                      "auth",
                      "can-i",
                      "get",
                      "secrets",
                      "-n",
                      tenant.namespace,
                      "--as",
                      "system:serviceaccount:penstock:penstock")
                  .output())
          .startsWith("no");
    }
  }

  @Test
  void aDistributedJobSurvivesADeletedPodAndADeletedOperator() {
    try (Tenant tenant = RealCluster.tenant(POSTGRES, MYSQL);
        SessionSampler sessions = new SessionSampler(tenant.source)) {
      tenant.table("t", 60_000);
      tenant.quota(8);
      tenant.create(Tenant.job("t", DISTRIBUTED.formatted(1500)));
      assertThat(tenant.awaitRows("t").workers())
          .extracting(SyncJobStatus.Worker::node)
          .doesNotHaveDuplicates()
          .hasSize(2);

      RealCluster.client().resource(tenant.pods().get(0)).delete();
      tenant.awaitStatus("t", status -> status.attempt() == 2 && status.phase() == Phase.Running);
      RealCluster.client().resource(RealCluster.leader()).delete();
      assertThat(tenant.awaitCopied("t").attempt()).isEqualTo(2);
      assertThat(sessions.peak()).isBetween(5L, 8L);
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(
      named = "PENSTOCK_E2E_PARTITION",
      matches = ".+",
      disabledReason = "left out: PENSTOCK_E2E_PARTITION names no command")
  void aDistributedJobSurvivesANodeThatIsCutOff() {
    try (Tenant tenant = RealCluster.tenant(MYSQL, POSTGRES);
        SessionSampler sessions = new SessionSampler(tenant.source)) {
      tenant.table("t", 48_000);
      tenant.quota(8);
      tenant.create(Tenant.job("t", DISTRIBUTED.formatted(2000)));
      String operatorNode = RealCluster.leader().getSpec().getNodeName();
      SyncJobStatus busy =
          tenant.awaitStatus(
              "t",
              status ->
                  status.workers() != null
                      && status.workers().stream()
                              .filter(worker -> worker.threadsRunning() == 4)
                              .count()
                          == 2);
      String node =
          busy.workers().stream()
              .map(SyncJobStatus.Worker::node)
              .filter(name -> !name.equals(operatorNode))
              .findFirst()
              .orElseThrow();

      RealCluster.run("", RealCluster.setting("PENSTOCK_E2E_PARTITION"), "cut", node);
      try {
        Instant cut = Instant.now();
        SyncJobStatus done = tenant.awaitCopied("t");
        System.out.println(
            "The job finished "
                + Duration.between(cut, Instant.now()).toSeconds()
                + " s after "
                + node
                + " was cut off");
        assertThat(done.attempt()).as("the peer took the slices over, with no restart").isOne();
        assertThat(done.grant()).as("the lost pod may still hold connections").isNotNull();
        assertThat(sessions.peak()).isEqualTo(8);
        tenant.awaitStatus("t", status -> status.grant() == null);
        assertThat(tenant.source.otherSessions()).isZero();
      } finally {
        RealCluster.run("", RealCluster.setting("PENSTOCK_E2E_PARTITION"), "mend", node);
        RealCluster.run(
            "", "kubectl", "wait", "--for=condition=Ready", "--timeout=2m", "node/" + node);
      }
      assertThat(tenant.destination.count("t")).isEqualTo(48_000);
    }
  }
}
