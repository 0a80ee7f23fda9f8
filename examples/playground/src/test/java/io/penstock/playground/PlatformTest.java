package io.penstock.playground;

import static io.penstock.playground.RealCluster.MYSQL;
import static io.penstock.playground.RealCluster.POSTGRES;
import static io.penstock.playground.RealCluster.kubectl;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.ConnectionQuotaStatus;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.Wire;
import io.penstock.playground.scale.Referee;
import io.penstock.playground.scale.Workload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Isolated;

/** What a platform team does with the chart, on a real cluster. `make e2e` runs these. */
@Tag("cluster")
@Isolated
class PlatformTest {
  private static final String RELEASED = "PENSTOCK_E2E_RELEASED_CHART";
  private static final Path ROOT = Path.of(System.getProperty("penstock.root"));

  @AfterAll
  static void restoreTheDefaults() {
    RealCluster.install();
  }

  @Test
  @EnabledIfEnvironmentVariable(
      named = RELEASED,
      matches = ".+",
      disabledReason = "left out: " + RELEASED + " names no chart")
  void anUpgradeFromTheReleasedChartRestartsNoJobAndOutlivesOneThatStoppedTheOldOperator() {
    RealCluster.client();
    RealCluster.installChart(RealCluster.setting(RELEASED));
    try (Tenant tenant = RealCluster.tenant(POSTGRES, MYSQL)) {
      tenant.table("t", 20_000);
      tenant.table("waiter", 10);
      tenant.quota(3);
      // However long the upgrade takes, the last row waits for it.
      tenant.destination.execute(
          "DO GET_LOCK(DATABASE(), 0)",
          "CREATE TRIGGER last_row BEFORE INSERT ON t FOR EACH ROW DO IF(NEW.id = 20000,"
              + " GET_LOCK(DATABASE(), 600), 0)");
      tenant.create(
          Tenant.job("t", "channel: {throttle: {rowsPerSecond: 500}}") + Tenant.job("waiter", ""));
      tenant.awaitState("waiter", Phase.Pending, "Submit");
      tenant.awaitRows("t");
      tenant.create(
          Tenant.job("odd", "parameters: {? " + "k".repeat(50_001) + " : v}, suspend: true"));

      RealCluster.install("worker.cpu=900m");

      kubectl(
          "wait",
          "-n",
          tenant.namespace,
          "syncjob/odd",
          "--for=jsonpath={.status.phase}=Suspended",
          "--timeout=1m");
      kubectl("delete", "-n", tenant.namespace, "syncjob/odd");
      assertThat(tenant.status("t").phase())
          .as("the new operator has met it at work")
          .isEqualTo(Phase.Running);
      tenant.destination.execute("DO RELEASE_LOCK(DATABASE())");
      assertThat(tenant.awaitCopied("t").attempt()).isOne();
      tenant.awaitCopied("waiter");
    } finally {
      RealCluster.install();
    }
  }

  @Test
  void aWatchedNamespaceThatIsDeletedFreesItsGrantAndTheOthersGetTheAdministratorsPods() {
    try (Tenant doomed = RealCluster.tenant(POSTGRES, MYSQL);
        Tenant tenant = RealCluster.tenant(POSTGRES, MYSQL)) {
      doomed.table("t", 100_000);
      tenant.table("t", 10);
      tenant.quota(3);
      RealCluster.install(
          "watchNamespaces={" + doomed.namespace + "," + tenant.namespace + "}",
          "worker.podTemplate.metadata.labels.cost=etl",
          "worker.podTemplate.spec.securityContext.runAsUser=1000680000",
          "worker.podTemplate.spec.securityContext.runAsGroup=0",
          "worker.keepPodsSeconds=8",
          "networkPolicy.enabled=true",
          "podDisruptionBudget.enabled=true",
          "monitoring.dashboard.enabled=true");
      assertThat(may("system:serviceaccount:penstock:penstock", "default", "create", "pods"))
          .isFalse();
      assertThat(may("system:serviceaccount:penstock:penstock", "default", "list", "syncjobs"))
          .isFalse();
      doomed.create(Tenant.job("t", "channel: {throttle: {rowsPerSecond: 500}}"));
      doomed.awaitState("t", Phase.Running, "Copying");
      assertThat(
              kubectl(
                  "exec",
                  "-n",
                  doomed.namespace,
                  doomed.pods().get(0).getMetadata().getName(),
                  "--",
                  "sh",
                  "-c",
                  "grep Uid /proc/1/status"))
          .contains("1000680000");
      tenant.create(Tenant.job("t", ""));
      tenant.awaitState("t", Phase.Pending, "Submit");

      kubectl("delete", "namespace", doomed.namespace, "--wait=false");

      tenant.awaitCopied("t");
      assertThat(tenant.pods())
          .singleElement()
          .matches(pod -> "etl".equals(pod.getMetadata().getLabels().get("cost")));
      kubectl("wait", "--for=delete", "namespace/" + doomed.namespace, "--timeout=2m");
      await("keepPodsSeconds").atMost(Duration.ofSeconds(30)).until(() -> tenant.pods().isEmpty());
      assertThat(
              kubectl(
                  "get",
                  "configmaps",
                  "-n",
                  tenant.namespace,
                  "-l",
                  "penstock.io/job",
                  "-o",
                  "name"))
          .isEmpty();

      kubectl(
          "patch",
          "-n",
          RealCluster.NAMESPACE,
          "deployment/penstock",
          "-p",
          "{\"spec\": {\"template\": {\"spec\": {\"securityContext\": {\"runAsUser\":"
              + " 1000680000}}}}}");
      kubectl(
          "rollout", "status", "-n", RealCluster.NAMESPACE, "deployment/penstock", "--timeout=2m");
      tenant.set("t", "/spec/runKey", "\"after-a-restart\"");
      tenant.awaitStatus("t", status -> status.attempt() == 2 && status.phase() == Phase.Succeeded);
      assertThat(RealCluster.leader().getStatus().getContainerStatuses().get(0).getRestartCount())
          .isZero();
    } finally {
      RealCluster.run(
          "", "helm", "uninstall", "penstock", "-n", RealCluster.NAMESPACE, "--wait=false");
      assertThat(kubectl("get", "crds"))
          .contains("syncjobs.penstock.io", "connectionquotas.penstock.io");
      RealCluster.install();
    }
  }

  @Test
  void anUnpullableImageHoldsNoGrantAndAStandbyTakesOverFromALeaderKilledInMidAdmission() {
    KubernetesClient client = RealCluster.client();
    RealCluster.install("operator.replicas=2", "worker.image.repository=127.0.0.1:1/absent");
    try (Tenant tenant = RealCluster.tenant(POSTGRES, MYSQL)) {
      tenant.create(Tenant.job("unpullable", "retries: 0"));
      assertThat(tenant.awaitState("unpullable", Phase.Pending, "CannotStart").message())
          .containsPattern("ErrImagePull|ImagePullBackOff")
          .contains("127.0.0.1:1/absent");
      tenant.awaitStatus("unpullable", status -> status.grant() == null);
    }
    try (Workload workload = new Workload(client, 3);
        Referee referee = new Referee(client, workload.namespace(), 2, Duration.ofSeconds(1))) {
      workload.submit(36);
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> workload.sum(ConnectionQuotaStatus::waiting) == 36);
      Pod leader = RealCluster.leader();
      String standby =
          client.pods().inNamespace(RealCluster.NAMESPACE).list().getItems().stream()
              .map(pod -> pod.getMetadata().getName())
              .filter(name -> !name.equals(leader.getMetadata().getName()))
              .findFirst()
              .orElseThrow();
      assertThat(kubectl("logs", "-n", RealCluster.NAMESPACE, standby)).doesNotContain("Submit");
      workload.open(2);
      await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofMinutes(1))
          .until(() -> referee.ended() >= 7);
      client.resource(leader).withGracePeriod(0).delete();
      await()
          .atMost(Duration.ofMinutes(3))
          .until(
              () ->
                  workload.succeeded() == 36
                      && workload.sum(ConnectionQuotaStatus::readInUse) == 0);
      assertThat(referee.violations()).isEmpty();
      assertThat(RealCluster.leader().getMetadata().getName())
          .isNotEqualTo(leader.getMetadata().getName());
    } finally {
      RealCluster.install();
    }
  }

  @Test
  void aScheduleFiresOnceTheClusterLetsItAndQuotaEditsHoldAndFreeItsJob() throws IOException {
    try (Tenant tenant = RealCluster.tenant(MYSQL, POSTGRES)) {
      tenant.table("t", 1000);
      String quota = tenant.quota(0);
      String manifest =
          Tenant.schedule("t", "* * * * *", "columns: [{name: id}, {name: v, value: '${minute}'}]");
      kubectl(
          "create", "quota", "none", "-n", tenant.namespace, "--hard=count/syncjobs.penstock.io=0");
      tenant.create(manifest);
      kubectl(
          "wait",
          "-n",
          tenant.namespace,
          "cronsyncjob/t",
          "--for=condition=Stalled",
          "--timeout=2m");
      assertThat(kubectl("describe", "-n", tenant.namespace, "cronsyncjob/t"))
          .contains("the cluster refuses the SyncJob");
      kubectl("delete", "quota", "none", "-n", tenant.namespace);
      kubectl(
          "wait", "-n", tenant.namespace, "cronsyncjob/t", "--for=condition=Ready", "--timeout=1m");
      SyncJob job =
          await().atMost(Duration.ofMinutes(2)).until(tenant::jobs, jobs -> !jobs.isEmpty()).get(0);
      String name = job.getMetadata().getName();
      assertThat(tenant.awaitState(name, Phase.Pending, "Submit").message())
          .contains("which allows none");
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(kubectl("describe", "connectionquota", quota))
                      .containsPattern("(?s)Queue:.*" + name));
      kubectl(
          "patch",
          "-n",
          tenant.namespace,
          "cronsyncjob/t",
          "--type=merge",
          "-p",
          "{\"spec\": {\"suspend\": true}}");

      tenant.setReads(2);
      SyncJobStatus done = tenant.awaitState(name, Phase.Succeeded, "Completed");
      assertThat(done.concurrency().granted()).isEqualTo(2);
      assertThat(
              tenant.destination.count("t WHERE v = '" + name.substring(name.length() - 2) + "'"))
          .isEqualTo(1000);
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> tenant.cron("t").get().getStatus().lastSuccessfulTime() != null);
      assertThat(tenant.resource(name).get().getMetadata().getGeneration())
          .as("the operator wrote no spec")
          .isOne();
      assertThat(kubectl("get", "cronsyncjobs", "-n", tenant.namespace))
          .containsPattern("UTC +true +True +False");

      assertThat(jsonLog(tenant.namespace, tenant.pods().get(0)))
          .anyMatch(line -> line.path("message").asText().contains("wrote 1000 rows"));
      assertThat(jsonLog(RealCluster.NAMESPACE, RealCluster.leader()))
          .anyMatch(
              line ->
                  line.path("resource.name").asText().equals(name)
                      && line.path("reason").asText().equals("Completed"));
    }
  }

  @Test
  void tenantsManageJobsButNeitherStatusNorQuotas() {
    try (Tenant tenant = RealCluster.tenant(POSTGRES, POSTGRES)) {
      for (String role : List.of("view", "edit", "admin")) {
        kubectl(
            "create",
            "rolebinding",
            role,
            "-n",
            tenant.namespace,
            "--clusterrole=" + role,
            "--user=" + role);
        for (String kind : List.of("syncjobs", "cronsyncjobs", "datastores")) {
          await()
              .atMost(Duration.ofSeconds(30))
              .until(() -> may(role, tenant.namespace, "list", kind));
          assertThat(may(role, tenant.namespace, "create", kind)).isEqualTo(!role.equals("view"));
        }
        assertThat(may(role, "default", "list", "syncjobs")).isFalse();
        assertThat(may(role, tenant.namespace, "patch", "syncjobs/status")).isFalse();
        assertThat(may(role, tenant.namespace, "update", "cronsyncjobs/status")).isFalse();
        assertThat(may(role, tenant.namespace, "patch", "connectionquotas")).isFalse();
      }
    }
  }

  @Test
  void theOptionalTemplatesAndTheKustomizeExampleRender() {
    String rendered =
        RealCluster.run(
            "",
            "helm",
            "template",
            "penstock",
            RealCluster.CHART,
            "--set",
            "monitoring.serviceMonitor.enabled=true,monitoring.podMonitor.enabled=true,monitoring.alerts.enabled=true,monitoring.labels.release=prometheus");
    Map<String, JsonNode> monitoring =
        RealCluster.client()
            .load(new ByteArrayInputStream(rendered.getBytes(UTF_8)))
            .items()
            .stream()
            .filter(resource -> resource.getApiVersion().startsWith("monitoring"))
            .collect(
                Collectors.toMap(
                    HasMetadata::getKind,
                    resource ->
                        new KubernetesSerialization().convertValue(resource, JsonNode.class)));
    assertThat(monitoring.values())
        .hasSize(3)
        .allMatch(
            resource -> resource.at("/metadata/labels/release").asText().equals("prometheus"));
    assertThat(monitoring.get("PodMonitor").at("/spec/namespaceSelector/any").asBoolean()).isTrue();
    assertThat(
            monitoring
                .get("PrometheusRule")
                .at("/spec/groups/0/rules/0/annotations/summary")
                .asText())
        .contains("{{ $labels.reason }}");
    assertThat(
            RealCluster.attempt(
                    "", "helm", "template", RealCluster.CHART, "--set", "operator.replica=2")
                .output())
        .contains("replica");

    assertThat(
            RealCluster.run(
                "",
                "helm",
                "install",
                "trial",
                RealCluster.CHART,
                "--dry-run=client",
                "--set",
                "networkPolicy.enabled=true"))
        .contains("WARNING", "workerNamespaces");

    String production = kubectl("kustomize", ROOT.resolve("examples/gitops/production").toString());
    assertThat(production).contains("shop-db.prod.svc");
    RealCluster.run(
        production.replace("namespace: analytics", "namespace: default"),
        "kubectl",
        "apply",
        "--dry-run=server",
        "-f",
        "-");
  }

  private static boolean may(String user, String namespace, String verb, String resource) {
    String[] parts = (resource + "/").split("/", -1);
    return RealCluster.client()
        .authorization()
        .v1()
        .subjectAccessReview()
        .create(
            new SubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser(user)
                .withNewResourceAttributes()
                .withNamespace(resource.equals("connectionquotas") ? null : namespace)
                .withVerb(verb)
                .withGroup(resource.equals("pods") ? "" : "penstock.io")
                .withResource(parts[0])
                .withSubresource(parts[1])
                .endResourceAttributes()
                .endSpec()
                .build())
        .getStatus()
        .getAllowed();
  }

  /** The JVM's own note on its options is the one line that is no JSON. */
  private static List<JsonNode> jsonLog(String namespace, Pod pod) throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    for (String line :
        kubectl("logs", "-n", namespace, pod.getMetadata().getName())
            .lines()
            .filter(line -> !line.startsWith("Picked up"))
            .toList()) {
      lines.add(Wire.read(line, JsonNode.class));
    }
    return lines;
  }
}
