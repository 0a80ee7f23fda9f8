package io.penstock.operator.job;

import static io.penstock.api.worker.WorkerReport.State.FAILED;
import static io.penstock.api.worker.WorkerReport.State.FAILED_TRANSIENTLY;
import static io.penstock.api.worker.WorkerReport.State.SUCCEEDED;
import static io.penstock.operator.job.Scenario.exited;
import static io.penstock.operator.job.Scenario.pod;
import static io.penstock.operator.job.Scenario.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.Wire;
import io.penstock.api.worker.WorkerReport;
import io.penstock.job.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What clusters do to jobs: refusals, outages, evictions, edits and upgrades. */
class OrdinaryClusterTest {
  private final Scenario job = new Scenario("");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "containerStatuses: [{name: worker, state: {waiting: {reason: ErrImagePull, message: the"
            + " cause}}}]",
        "initContainerStatuses: [{name: drivers, state: {waiting: {reason:"
            + " CreateContainerConfigError, message: the cause}}}]",
        "conditions: [{type: PodScheduled, status: 'False', message: 'the cause:"
            + " persistentvolumeclaim \"c\" not found. '}]"
      })
  void aPodThatCannotStartGivesItsGrantBackAtOnce(String status) {
    assertThat(job.admit(3).see(podWith(status)).state()).isEqualTo("Stopping CannotStart 3");
    assertThat(job.see(pod(PodState.Standing.EVICTED, null)).state())
        .isEqualTo("Pending CannotStart 0");
    assertThat(job.status.message()).contains("the cause");
  }

  @Test
  void anInitContainerThatFailsIsNamed() {
    job.admit(3)
        .see(
            podWith(
                "{phase: Failed, initContainerStatuses: [{name: drivers, state: {terminated:"
                    + " {exitCode: 128}}}]}"));
    assertThat(job.status.message()).contains("drivers, that exited with status 128");
  }

  @Test
  void aPodThatLacksOnlyANodeKeepsItsGrant() {
    PodState unplaced =
        podWith("conditions: [{type: PodScheduled, status: 'False', message: Insufficient cpu}]");
    assertThat(job.admit(3).see(unplaced).state()).isEqualTo("Pending Starting 3");
  }

  @Test
  void aRefusedPodAMissingSecretAndAnEvictionNeverFailAJobAndItsPausesGrow() {
    assertThat(triedFor(pod(PodState.Standing.REFUSED, null), 12))
        .isBetween(Duration.ofMinutes(20), Duration.ofMinutes(40));
    assertThat(job.state()).isEqualTo("Pending CannotStart 0");
    triedFor(exited(FAILED_TRANSIENTLY, "SecretNotFound", -1), 12);
    assertThat(job.state()).isEqualTo("Pending SecretNotFound 0");
    assertThat(
            triedFor(
                podWith("{phase: Failed, reason: Evicted, message: Usage of EmptyDir volume}"), 2))
        .isEqualTo(Duration.ofMinutes(10));
    assertThat(job.status.message()).contains("Usage of EmptyDir volume");
  }

  @Test
  void aJobOutlastsAFailoverByDefault() {
    PodState refused = exited(FAILED_TRANSIENTLY, "ConnectionFailed", -1);
    assertThat(triedFor(refused, 7)).isGreaterThan(Duration.ofMinutes(10));
    assertThat(job.admit(3).see(refused).state()).isEqualTo("Failed ConnectionFailed 0");
  }

  @Test
  void aRefusedLoginIsTriedAgainOnlyIfItHasWorked() {
    assertThat(new Scenario("").admit(3).see(exited(FAILED, "ConnectionFailed", -1)).state())
        .isEqualTo("Failed ConnectionFailed 0");
    assertThat(job.admit(3).see(exited(FAILED, "ConnectionFailed", 2)).state())
        .isEqualTo("Pending ConnectionFailed 0");
  }

  @Test
  void anExportWhoseFirstPodDoesNotStartTimesOut() {
    job.edit(
        "channel: {concurrency: 8, distributed: true}\n"
            + "destination: {datastore: folder, files: {path: out}}");
    job.admit(8).now = job.now.plusSeconds(301);
    assertThat(job.see(pod(PodState.Standing.WAITING, null), running(0, 0)).state())
        .isEqualTo("Stopping StartTimeout 8");
  }

  @Test
  void aResultThatTheKubeletHasCutKeepsItsVerdict() {
    String whole = Wire.write(exited(SUCCEEDED, "Completed", 12).report());
    for (int length = 0; length <= whole.length(); length++) {
      WorkerReport cut = WorkerReport.parse(whole.substring(0, length));
      assertThat(cut == null).as("at %d", length).isEqualTo(length < whole.indexOf(",\"message\""));
      if (cut != null) {
        assertThat(new Scenario("").admit(3).see(pod(PodState.Standing.EXITED, cut)).state())
            .isEqualTo("Succeeded Completed 0");
      }
    }
  }

  @Test
  void anEditedDatastoreChangesNoResultAndUndoingItRevivesAJob() {
    Scenario succeeded = new Scenario("").admit(3).see(exited(SUCCEEDED, "Completed", 12));
    succeeded.databaseSuffix = "2";
    assertThat(succeeded.idle()).isFalse();
    assertThat(succeeded.state()).isEqualTo("Succeeded Completed 0");

    job.admit(3).see(running(12, 2)).databaseSuffix = "2";
    assertThat(job.see(pod(PodState.Standing.EVICTED, null)).idle()).isFalse();
    assertThat(job.state()).isEqualTo("Failed SpecChanged 0");
    job.databaseSuffix = "";
    assertThat(job.idle()).isTrue();
  }

  @Test
  void theChartsDefaultsRestartNoJob() {
    job.admit(3).see(running(12, 2)).defaults =
        new ClusterDefaults(5, 1000L, "2", "1Gi", "4", "16Gi", null, null, null);
    assertThat(job.see(running(12, 3)).state()).isEqualTo("Running Copying 3");
  }

  @Test
  void anEditThatCannotWorkStopsTheAttemptSoThatItsResultIsNotTakenForThatEdits() {
    job.admit(3).see(running(12, 2)).edit("source: {datastore: shop, table: '${typo}'}");
    assertThat(job.see(running(12, 3)).state()).isEqualTo("Stopping Restarting 3");
  }

  @Test
  void aRunningJobIsLookedAtNoMoreThan120TimesInItsFirstHour() {
    Instant end = job.admit(3).now.plusSeconds(3600);
    int looks = 0;
    for (; job.now.isBefore(end); looks++) {
      job.now = job.now.plus(Pauses.whileGranted(job.see(running(12, 2)).status, job.now));
    }
    assertThat(looks).isBetween(60, 120);
  }

  @Test
  void theAdministratorsTemplateIsLaidOverAPodThatRunsAsAnyUser() {
    job.pods =
        new KubernetesSerialization()
            .unmarshal(
                """
                {image: i, pullPolicy: Never, pullSecrets: [], cpuLimit: '3', tmpSize: 10Gi, allowed: {}, template: {metadata: {labels: {cost: etl}}, spec: {
                  nodeSelector: {pool: batch}, containers: [{name: worker, env: [{name: HTTPS_PROXY, value: proxy}]}, {name: sidecar}]}}}
                """
                    .replaceFirst("^", "---\n"),
                PodSettings.class);
    job.edit(
        "worker: {cpuLimit: 500m, ephemeralStorage: 2Gi, nodeSelector: {pool: own, disk: ssd}}");
    job.admit(3);

    Pod pod =
        new WorkerPods(job.job.getMetadata(), 1, null)
            .pod(
                job.view().resolved(),
                job.job.getSpec().worker(),
                job.status.grant(),
                0,
                job.pods,
                null);

    Container worker = pod.getSpec().getContainers().get(0);
    assertThat(pod.getSpec().getContainers())
        .extracting(Container::getName)
        .containsExactly("worker", "sidecar");
    assertThat(worker.getEnv())
        .extracting(EnvVar::getName)
        .contains("JAVA_TOOL_OPTIONS", "HTTPS_PROXY");
    assertThat(pod.getSpec().getNodeSelector()).isEqualTo(Map.of("pool", "batch", "disk", "ssd"));
    assertThat(pod.getMetadata().getLabels()).containsKeys("cost", "penstock.io/job");
    assertThat(pod.getSpec().getSecurityContext().getRunAsUser()).isNull();
    assertThat(worker.getResources().getLimits())
        .isEqualTo(worker.getResources().getRequests())
        .containsEntry("ephemeral-storage", new Quantity("2Gi"));
    assertThat(pod.getSpec().getVolumes().get(1).getEmptyDir().getSizeLimit())
        .isEqualTo(new Quantity("2Gi"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "priorityClassName: batch, tolerations: [{key: spot}], annotations: {team.io/a: b} | true",
        "priorityClassName: system-cluster-critical | false",
        "tolerations: [{operator: Exists}] | false",
        "annotations: {teamxio/a: b} | false"
      })
  void aJobGetsOnlyWhatIsAllowed(String worker, boolean allowed) {
    job.pods =
        new PodSettings(
            "",
            "",
            List.of(),
            null,
            "",
            new PodSettings.Allowed(List.of("batch"), List.of("spot"), List.of("team.io/*")),
            job.pods.template());
    job.edit("worker: {" + worker + "}");
    assertThat(job.idle()).isEqualTo(allowed);
    assertThat(job.status.is(Reason.InvalidSpec)).isEqualTo(!allowed);
  }

  @Test
  void onlyASucceededJobLosesItsPodsAndOnlyATtlDeletesAJob() {
    Retention usual = new Retention(null, 60);
    Scenario failed = new Scenario("ttlSecondsAfterFinished: 5").admit(3);
    assertThat(usual.deletionOf(failed.job, failed.status)).isEmpty();
    failed.see(exited(FAILED, "SchemaMismatch", -1));
    assertThat(usual.deletionOf(failed.job, failed.status)).contains(job.now.plusSeconds(5));
    assertThat(usual.podRemovalOf(failed.status)).isEmpty();

    job.admit(3).see(exited(SUCCEEDED, "Completed", 12));
    assertThat(usual.podRemovalOf(job.status)).contains(job.now.plusSeconds(60));
    assertThat(usual.deletionOf(job.job, job.status)).isEmpty();
    assertThat(new Retention(9, 60).deletionOf(job.job, job.status))
        .contains(job.now.plusSeconds(9));
  }

  /** Ends so many attempts alike, and returns the sum of the pauses after them. */
  private Duration triedFor(PodState ending, int attempts) {
    Instant start = job.now;
    for (int attempt = 0; attempt < attempts; attempt++) {
      assertThat(job.admit(3).see(ending).idle()).isFalse();
      job.now = Instant.parse(job.status.run().retryTime());
    }
    return Duration.between(start, job.now);
  }

  private PodState podWith(String status) {
    return PodState.of(
        "p",
        new PodBuilder()
            .withNewMetadata()
            .endMetadata()
            .withNewSpec()
            .endSpec()
            .withStatus(new KubernetesSerialization().unmarshal("---\n" + status, PodStatus.class))
            .build(),
        true,
        job.now);
  }
}
