package io.penstock.operator.job;

import static io.penstock.api.worker.WorkerReport.State.FAILED;
import static io.penstock.api.worker.WorkerReport.State.FAILED_TRANSIENTLY;
import static io.penstock.api.worker.WorkerReport.State.SUCCEEDED;
import static io.penstock.operator.job.Scenario.exited;
import static io.penstock.operator.job.Scenario.pod;
import static io.penstock.operator.job.Scenario.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.penstock.api.JobCondition;
import io.penstock.api.Progress;
import io.penstock.api.RunMemo;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.ClusterDefaults;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobPhasesTest {
  private static final PodState GONE = pod(PodState.Standing.EVICTED, null);
  private static final PodState WAITING = pod(PodState.Standing.WAITING, null);

  @Test
  void aGrantIsHeldUntilItsPodsHaveEnded() {
    Scenario job = new Scenario("").admit(3).see(running(12, 2));
    assertThat(job.state()).isEqualTo("Running Copying 3");
    assertThat(job.status.progress().rowsWritten()).isEqualTo(207);
    job.edit("suspend: true");
    assertThat(job.see(running(12, 2)).state()).isEqualTo("Stopping Suspended 3");
    assertThat(job.status.progress().rowsWritten()).as("only what is committed").isEqualTo(200);
    assertThat(job.see(GONE).idle()).isFalse();
    assertThat(job.state()).isEqualTo("Suspended Suspended 0");
  }

  @Test
  void statusForecastsTheRestAndNamesASkewedTail() {
    Scenario job = new Scenario("").admit(3).see(Scenario.copying(6, 7, 1200));
    assertThat(job.status.progress().percentDone()).isEqualTo(50);
    assertThat(job.status.progress().secondsRemaining()).isEqualTo(60);
    assertThat(job.see(Scenario.copying(6, 0, 10)).status.progress().percentDone())
        .as("the estimate was low")
        .isEqualTo(50);
    assertThat(job.see(Scenario.copying(11, 90, 1200)).status.concurrency().idle())
        .as("every run has a short tail")
        .isNull();
    assertThat(job.see(Scenario.copying(11, 900, 4000)).status.concurrency().idle()).isEqualTo(2);
    assertThat(job.status.message()).contains("a skewed tail leaves 2 of 3 threads idle");
    assertThat(job.see(Scenario.copying(12, 0, 1200)).status.progress().percentDone())
        .isEqualTo(99);
    Progress done = job.see(exited(SUCCEEDED, "Completed", 12)).status.progress();
    assertThat(done.percentDone()).isEqualTo(100);
    assertThat(done.secondsRemaining()).isNull();
  }

  @Test
  void aGrantShrinksToThePlan() {
    Scenario job = new Scenario("").admit(3).see(running(1, 0));
    assertThat(job.state()).isEqualTo("Running Copying 1");
    assertThat(job.status.concurrency())
        .isEqualTo(new SyncJobStatus.Concurrency(3, 3, 1, "NoSplitKey", null));
  }

  @Test
  void threadsAreSpreadOverPodsAndOthersCarryOnPastOneThatWaits() {
    Scenario job = new Scenario("channel: {concurrency: 12, distributed: true}").admit(11);
    assertThat(job.status.grant().workerThreads()).containsExactly(4, 4, 3);
    job.now = job.now.plusSeconds(600);
    assertThat(job.see(running(48, 5), running(48, 6), WAITING).state())
        .isEqualTo("Running Copying 11");
    assertThat(job.status.progress().rowsWritten()).isEqualTo(614);
    assertThat(job.status.concurrency().limitedBy()).isEqualTo("Quota");
    assertThat(job.see(exited(SUCCEEDED, "Completed", 12), running(12, 6), WAITING).state())
        .isEqualTo("Succeeded Completed 11");
    assertThat(job.see(GONE, running(12, 6), GONE).status.progress().rowsWritten()).isEqualTo(1200);
    assertThat(job.see(GONE, GONE, GONE).state()).isEqualTo("Succeeded Completed 0");
  }

  @Test
  void transientFailuresBackOffAndCountOnlyWithoutProgress() {
    Scenario job = new Scenario("retries: 2");
    List<Long> pauses = new ArrayList<>();
    for (int done : new int[] {0, 0, 3, 3}) {
      assertThat(job.admit(3).see(exited(FAILED_TRANSIENTLY, "ConnectionFailed", done)).idle())
          .isFalse();
      assertThat(job.state()).isEqualTo("Pending ConnectionFailed 0");
      Instant until = Instant.parse(job.status.run().retryTime());
      pauses.add(Duration.between(job.now, until).toSeconds());
      job.now = until;
    }
    assertThat(pauses).containsExactly(2L, 6L, 2L, 6L);
    assertThat(job.admit(3).see(GONE).state())
        .as("an eviction is free")
        .isEqualTo("Pending Restarting 0");
    assertThat(job.admit(3).see(pod(PodState.Standing.OUT_OF_MEMORY, null)).state())
        .isEqualTo("Failed OutOfMemory 0");
  }

  @Test
  void aFailedRunGoesOnWithTheAnnotationOrBeforePlanningWithAnyEdit() {
    Scenario job = new Scenario("").admit(3).see(exited(FAILED, "SchemaMismatch", -1));
    assertThat(job.idle()).isFalse();
    job.edit("source: {datastore: shop, table: other}");
    job.admit(3).see(exited(FAILED, "DirtyLimitExceeded", 4));
    job.edit("source: {datastore: shop, table: other}\nchannel: {errorLimit: {records: 9}}");
    assertThat(job.idle()).isFalse();
    job.job.getMetadata().getAnnotations().put(SyncJob.RETRY_ANNOTATION, "1");
    assertThat(job.admit(3).see(exited(FAILED, "DirtyLimitExceeded", 5)).idle()).isFalse();
  }

  @Test
  void neitherAChartUpgradeNorAnEarlierAnnotationRevivesAFailedJob() {
    Scenario job = new Scenario("").admit(3);
    job.job.getMetadata().getAnnotations().put(SyncJob.RETRY_ANNOTATION, "1");
    assertThat(job.see(exited(FAILED, "SchemaMismatch", -1)).idle()).isFalse();
    job.defaults = new ClusterDefaults(5, 1000L, "2", "1Gi", "4", "16Gi", null, null, null);
    assertThat(job.idle()).isFalse();
  }

  @Test
  void aCrashLeavesOnlyCommittedRowsInTheStatus() {
    Scenario job =
        new Scenario("retries: 0")
            .admit(3)
            .see(running(12, 2))
            .see(pod(PodState.Standing.EXITED, null));
    assertThat(job.state()).isEqualTo("Failed WorkerCrashed 0");
    assertThat(job.status.progress().rowsWritten()).isEqualTo(200);
  }

  @Test
  void aSucceededJobThatIsEditedIntoNonsenseIsNoLongerHealthy() {
    Scenario job = new Scenario("").admit(3).see(exited(SUCCEEDED, "Completed", 12));
    job.edit("source: {datastore: shop, table: '${typo}'}");
    assertThat(job.idle()).isFalse();
    assertThat(job.state()).isEqualTo("Failed InvalidSpec 0");
  }

  @Test
  void onlyANewRunKeyStartsANewRun() {
    Scenario job = new Scenario("").admit(3).see(exited(SUCCEEDED, "Completed", 12));
    job.edit("channel: {concurrency: 5}");
    assertThat(job.idle()).isFalse();
    job.edit("source: {datastore: shop, table: other}");
    assertThat(job.idle()).isFalse();
    assertThat(job.state()).isEqualTo("Failed SpecChanged 0");
    job.edit("source: {datastore: shop, table: other}\nrunKey: two");
    assertThat(job.admit(3).status.progress()).isNull();
    assertThat(job.status.attempt()).isEqualTo(2);
  }

  @Test
  void anOldResultIsNotTakenForThatOfANewEdit() {
    Scenario job = new Scenario("").admit(3);
    job.edit("runKey: two");
    assertThat(job.see(exited(SUCCEEDED, "Completed", 12)).status.observedGeneration()).isOne();
    assertThat(job.idle()).isTrue();
  }

  @Test
  void theDeadlineCountsOnlyTimeWithAGrant() {
    Scenario job = new Scenario("deadlineMinutes: 10").admit(3);
    job.now = job.now.plusSeconds(360);
    job.see(GONE);
    job.now = job.now.plusSeconds(86_400);
    job.admit(3).now = job.now.plusSeconds(239);
    assertThat(job.see(running(12, 1)).state()).isEqualTo("Running Copying 3");
    job.now = job.now.plusSeconds(1);
    assertThat(job.see(running(12, 1)).state()).isEqualTo("Failed DeadlineExceeded 3");
  }

  @Test
  void aPodOnALostNodeEndsAMinutePastItsDeletionDeadline() {
    Instant deadline = Instant.parse("2026-01-31T02:00:00Z");
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withDeletionTimestamp(deadline.toString())
            .endMetadata()
            .withNewStatus()
            .withPhase("Running")
            .endStatus()
            .build();
    assertThat(PodState.of("p", pod, true, deadline.plusSeconds(59)).isAlive()).isTrue();
    assertThat(PodState.of("p", pod, true, deadline.plusSeconds(61)).standing())
        .isEqualTo(PodState.Standing.EVICTED);
  }

  @Test
  void aFailedJobIsNeverHealthy() {
    Scenario job = new Scenario("").admit(3).see(exited(FAILED, "SchemaMismatch", -1));
    assertThat(
            JobCondition.of(job.status, job.now).stream()
                .filter(each -> each.status().equals("True"))
                .map(JobCondition::type))
        .containsExactly("Stalled", "Failed");
  }

  @Test
  void aWorkerPodIsSizedAndPlacedAsAskedAndHoldsNoToken() {
    Scenario job =
        new Scenario(
                "worker: {memory: 1Gi, cpu: 500m, labels: {penstock.io/job-uid: forged, team: a},"
                    + " affinity: {nodeAffinity: {}}}")
            .admit(3);
    Pod pod =
        new WorkerPods(job.job.getMetadata(), 2, null)
            .pod(
                job.view().resolved(),
                job.job.getSpec().worker(),
                job.status.grant(),
                0,
                job.pods,
                "cloud");
    assertThat(pod.getSpec().getServiceAccountName())
        .as("it did not ask for a cloud identity")
        .isNull();
    Container worker = pod.getSpec().getContainers().get(0);
    assertThat(pod.getMetadata().getName()).isEqualTo("orders-abcdef-2-0");
    assertThat(pod.getMetadata().getLabels())
        .containsEntry("penstock.io/job-uid", "abcdef")
        .containsEntry("team", "a");
    assertThat(pod.getSpec().getAutomountServiceAccountToken()).isFalse();
    assertThat(pod.getSpec().getAffinity().getNodeAffinity()).isNotNull();
    assertThat(worker.getEnv().get(0).getValue()).isEqualTo("-Xmx768m");
    assertThat(worker.getResources().getRequests())
        .containsEntry("cpu", new Quantity("0.5"))
        .containsEntry("memory", new Quantity("1Gi"));
  }

  @Test
  void anAttemptOfAnEarlierReleaseGoesOnUntilItsJobIsEdited() {
    Scenario job = new Scenario("").admit(3).see(running(12, 2));
    RunMemo.Digests now = job.status.run().digests();
    job.status =
        job.status.with(
            draft ->
                draft.run =
                    draft.run.attempting(
                        new RunMemo.Digests(now.copied(), "0123", now.datastores())));
    assertThat(job.see(running(12, 3)).state()).isEqualTo("Running Copying 3");
    job.edit("channel: {concurrency: 2}");
    assertThat(job.see(running(12, 4)).state()).isEqualTo("Stopping Restarting 3");
  }
}
