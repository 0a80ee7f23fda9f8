package io.penstock.playground;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.Datastore;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.playground.scale.Referee;
import io.penstock.playground.scale.SimulatedPods;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The faults that other operators' queues have had, each tried on this one. The pods are simulated.
 */
class KnownFaultsTest {
  private static EmbeddedCluster cluster;

  private final Tenant tenant =
      new Tenant(
          cluster.client(),
          cluster::create,
          SharedServers.of(Product.POSTGRES),
          SharedServers.of(Product.POSTGRES));
  private final SimulatedPods kubelet = new SimulatedPods(cluster.client());

  @BeforeAll
  static void start() {
    cluster = new EmbeddedCluster(ClusterDefaults.BUILT_IN, 300);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  /** The quota has room for "holder" alone, and "second" and "third" wait. */
  @BeforeEach
  void queueUp() {
    tenant.quota(3);
    Stream.of("holder", "second", "third")
        .forEach(job -> tenant.create(Tenant.job(job, SimulatedPods.UNPLACEABLE)));
    tenant.awaitState("third", Phase.Pending, "Submit");
    await().until(() -> !tenant.pods().isEmpty());
  }

  @AfterEach
  void cleanUp() {
    cluster.beforeOperatorRequest(request -> {});
    tenant.close();
  }

  @Test
  void aRestartForgetsNoHolderAndStrandsNoWaiter() {
    cluster.restartOperator(() -> tenant.create(Tenant.job("fourth", SimulatedPods.UNPLACEABLE)));
    assertThat(tenant.awaitState("fourth", Phase.Pending, "Submit").message())
        .contains("behind other jobs");
    holdersAre("holder");
    kubelet.succeed(podOf("holder"));
    holdersAre("second");
  }

  @Test
  void aPodThatNoNodeTakesSoonMakesWayAndItsJobGoesOnSayingWhy() {
    cluster
        .client()
        .resource(podOf("holder"))
        .editStatus(
            pod ->
                new PodBuilder(pod)
                    .editOrNewStatus()
                    .addNewCondition()
                    .withType("PodScheduled")
                    .withStatus("False")
                    .withMessage("no node has the label")
                    .endCondition()
                    .endStatus()
                    .build());
    tenant.awaitState("holder", Phase.Pending, "CannotStart");
    holdersAre("second");
    assertThat(tenant.awaitState("holder", Phase.Pending, "Submit").message())
        .contains("waiting for read connections", "no node has the label");
  }

  @Test
  void aJobThatEndedDuringARestartHoldsNothingAfterIt() {
    cluster.restartOperator(() -> kubelet.succeed(podOf("holder")));
    holdersAre("second");
  }

  @Test
  void aDeletedHolderLeaksNothingEvenIfItsDatastoreWentFirst() {
    tenant.create(tenant.source.manifest("spare"));
    tenant.set("second", "/spec/source/datastore", "\"spare\"");
    cluster
        .client()
        .resources(Datastore.class)
        .inNamespace(tenant.namespace)
        .withName("from")
        .delete();
    tenant.resource("holder").delete();
    holdersAre("second");
    await().until(() -> tenant.resource("holder").get() == null);
  }

  @Test
  void aHolderThatIsRemovedByForceLeaksNothing() {
    cluster.restartOperator(
        () -> {
          tenant.set("holder", "/metadata/finalizers", "[]");
          tenant.resource("holder").delete();
        });
    holdersAre("second");
  }

  @Test
  void aSuspendedHolderLeaksNothingAndASuspendedWaiterLeavesAtOnce() {
    tenant.set("second", "/spec/suspend", "true");
    tenant.awaitState("second", Phase.Suspended, "Suspended");
    tenant.set("holder", "/spec/suspend", "true");
    holdersAre("third");
  }

  @Test
  void anEditedQuotaWakesWaitersAndRemembersItsUse() {
    tenant.setReads(5);
    assertThat(tenant.awaitStatus("second", status -> status.message().contains(" of 5")).message())
        .contains("3 of 5 in use");
    holdersAre("holder");
    tenant.setReads(6);
    holdersAre("holder", "second");
    tenant.setReads(1);
    tenant.awaitStatus("third", status -> status.message().contains("6 of 1 in use"));
    holdersAre("holder", "second");
  }

  @Test
  void aSelectorKeepsOtherNamespacesOutAndALowerRateRestartsAHolder() {
    Consumer<String> edit =
        spec ->
            cluster
                .client()
                .resources(ConnectionQuota.class)
                .withName(tenant.namespace)
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": " + spec + "}");
    edit.accept("{\"maxReadMbps\": 6}");
    kubelet.start(podOf("holder"));
    assertThat(
            tenant.awaitStatus("holder", status -> status.attempt() == 2).grant().bytesPerThread())
        .isEqualTo(2 << 20);
    await()
        .untilAsserted(
            () ->
                assertThat(
                        cluster
                            .client()
                            .configMaps()
                            .inNamespace(tenant.namespace)
                            .list()
                            .getItems())
                    .anyMatch(
                        config ->
                            config.getData().toString().contains("\"bytesPerThread\":2097152")));

    edit.accept("{\"maxReadMbps\": 2, \"maxReadConnections\": 1}");
    assertThat(tenant.awaitStatus("holder", status -> status.attempt() == 3).grant().threads())
        .as("each part is as it was, but they are too many")
        .isOne();

    edit.accept("{\"namespaceSelector\": {\"matchLabels\": {\"team\": \"data\"}}}");
    tenant.create(Tenant.job("fourth", SimulatedPods.UNPLACEABLE));
    tenant.awaitState("fourth", Phase.Pending, "NamespaceNotAllowed");
    tenant.resource("holder").delete();
    tenant.awaitState("third", Phase.Pending, "NamespaceNotAllowed");
    holdersAre();
  }

  @Test
  void aTtlDeletesAFinishedJob() {
    tenant.set("holder", "/spec/ttlSecondsAfterFinished", "1");
    kubelet.succeed(podOf("holder"));
    await().until(() -> tenant.resource("holder").get() == null);
    holdersAre("second");
  }

  @Test
  void freedRoomGoesToOneJobThoughAllWereCreatedInOneSecond() {
    try (Referee referee =
        new Referee(cluster.client(), tenant.namespace + "-burst", 1, Duration.ofMillis(20))) {
      cluster.create(
          tenant.namespace + "-burst",
          tenant.source.manifest("from")
              + tenant.destination.manifest("to")
              + IntStream.range(0, 20)
                  .mapToObj(number -> Tenant.job("q-" + number, SimulatedPods.UNPLACEABLE))
                  .collect(joining()));
      Stream.of("third", "second", "holder").forEach(job -> tenant.resource(job).delete());
      await().atMost(Duration.ofMinutes(1)).until(() -> referee.ended() == 20);
      assertThat(referee.violations()).isEmpty();
    }
  }

  @Test
  void noNewPodStartsBesideAnOldWorkerButAPodThatMerelyLingersBlocksNothing() {
    Pod old = podOf("holder");
    kubelet.start(old);
    cluster
        .client()
        .resource(old)
        .unlock()
        .edit(
            pod ->
                new PodBuilder(pod)
                    .editMetadata()
                    .addToFinalizers("example.com/stuck")
                    .endMetadata()
                    .build());
    tenant.set("holder", "/spec/channel", "{\"concurrency\": 2}");
    tenant.awaitState("holder", Phase.Stopping, "Restarting");
    await().during(Duration.ofMillis(1500)).until(() -> tenant.pods().size() == 1);
    kubelet.succeed(old);
    tenant.awaitStatus("holder", status -> status.attempt() == 2 || status.grant() == null);
    assertThat(cluster.client().resource(old).get().isMarkedForDeletion()).isTrue();
    await().until(() -> tenant.pods().size() == 2);
  }

  @Test
  void aPodThatItsSidecarKeepsRunningIsDeletedLaterIfThatHasFailed() {
    AtomicInteger deletions = new AtomicInteger();
    cluster.beforeOperatorRequest(
        request -> {
          if (request.method().equals("DELETE")
              && request.uri().getPath().contains("/pods/holder")
              && deletions.incrementAndGet() <= 2) {
            throw new IllegalStateException("the API server is away");
          }
        });
    Pod pod =
        cluster
            .client()
            .resource(podOf("holder"))
            .edit(
                made ->
                    new PodBuilder(made)
                        .editSpec()
                        .addNewContainer()
                        .withName("mesh")
                        .endContainer()
                        .endSpec()
                        .build());
    kubelet.succeed(pod, "Running");

    await().until(() -> cluster.client().resource(pod).get() == null);
    assertThat(deletions).hasValueGreaterThan(2);
    assertThat(tenant.status("holder").phase()).isEqualTo(Phase.Succeeded);
  }

  @Test
  void aWebhookThatHangsForOneNamespaceHoldsUpNoOther() {
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    String hung = tenant.namespace + "-hung";
    AtomicInteger waiting = new AtomicInteger();
    cluster.beforeOperatorRequest(
        request -> {
          if (request.method().equals("POST") && request.uri().getPath().endsWith(hung + "/pods")) {
            waiting.incrementAndGet();
            answered.join();
          }
        });
    try {
      for (int number = 0; number < 40; number++) {
        cluster.create(
            hung,
            Tenant.manifest(
                    "Datastore",
                    "own-" + number,
                    "postgres: {host: db-"
                        + number
                        + ".invalid, database: d, credentials: {secretName: s}}")
                + Tenant.manifest(
                    "SyncJob",
                    "j-" + number,
                    "source: {datastore: own-%s, table: a}, destination: {datastore: own-%s, table: b}, %s"
                        .formatted(number, number, SimulatedPods.UNPLACEABLE)));
      }
      await().atMost(Duration.ofSeconds(30)).until(() -> waiting.get() >= 16);
      assertThat(cluster.metrics()).contains("quota=\"default for db-0.invalid:5432\"");

      kubelet.succeed(podOf("holder"));
      holdersAre("second");
    } finally {
      answered.complete(true);
      cluster.client().resources(SyncJob.class).inNamespace(hung).delete();
    }
  }

  @Test
  void aStartListsEachKindInPagesAndReadsNoWaitingJob() {
    List<String> reads = new CopyOnWriteArrayList<>();
    cluster.restartOperator(
        () -> cluster.beforeOperatorRequest(request -> reads.add(request.uri().toString())));
    await()
        .until(
            () ->
                cluster.operator().isHealthy()
                    && cluster
                        .metrics()
                        .contains("syncjob=\"third\",syncjob_namespace=\"" + tenant.namespace));

    assertThat(reads)
        .filteredOn(
            uri ->
                uri.matches(".*/(syncjobs|pods|datastores)(\\?.*)?") && !uri.contains("watch=true"))
        .hasSize(3)
        .allMatch(uri -> uri.contains("limit="));
    assertThat(reads).noneMatch(uri -> uri.endsWith(tenant.namespace + "/syncjobs/third"));
  }

  @Test
  void quotasAndWaitersCanBeDeletedWithoutTheOperator() {
    cluster.restartOperator(
        () -> {
          tenant.resource("third").delete();
          cluster.client().resources(ConnectionQuota.class).withName(tenant.namespace).delete();
          assertThat(tenant.resource("third").get()).isNull();
          assertThat(
                  cluster
                      .client()
                      .resources(ConnectionQuota.class)
                      .withName(tenant.namespace)
                      .get())
              .isNull();
        });
    holdersAre("holder", "second");
  }

  @Test
  void aPodThatWasMadeButNeverRecordedIsAdopted() {
    String uid = podOf("holder").getMetadata().getUid();
    cluster.restartOperator(
        () -> {
          SyncJob job = tenant.resource("holder").get();
          job.setStatus(job.getStatus().with(draft -> draft.workers = null));
          cluster.client().resource(job).updateStatus();
        });
    assertThat(tenant.awaitStatus("holder", status -> status.workers() != null).attempt()).isOne();
    assertThat(tenant.pods()).extracting(pod -> pod.getMetadata().getUid()).containsExactly(uid);
  }

  @Test
  void aGrantIsWrittenUnderTheVersionThatWasRead() {
    CompletableFuture<List<String>> sentAndCurrent = new CompletableFuture<>();
    cluster.beforeOperatorRequest(
        request -> {
          if (request.uri().getPath().endsWith("/second/status")
              && request.bodyString().contains("\"grant\"")) {
            sentAndCurrent.complete(
                List.of(
                    request.bodyString(),
                    tenant.resource("second").get().getMetadata().getResourceVersion()));
          }
        });
    kubelet.succeed(podOf("holder"));
    holdersAre("second");
    // The mock checks no version on a status, so the request itself is looked at.
    assertThat(sentAndCurrent.join().get(0))
        .contains("\"resourceVersion\":\"" + sentAndCurrent.join().get(1) + "\"");
  }

  @Test
  void aBacklogDoesNotMakeTheOperatorUnhealthy() {
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    AtomicInteger stuck = new AtomicInteger();
    cluster.beforeOperatorRequest(
        request -> {
          if (request.uri().getPath().contains("/syncjobs/")) {
            stuck.incrementAndGet();
            released.join();
          }
        });
    try {
      tenant.create(
          IntStream.range(0, 30)
              .mapToObj(number -> Tenant.job("more-" + number, SimulatedPods.UNPLACEABLE))
              .collect(joining()));
      await().until(() -> stuck.get() >= 16);
      assertThat(cluster.operator().isHealthy()).isTrue();
      assertThat(cluster.metrics()).contains("penstock_job_phase");
    } finally {
      released.complete(true);
    }
  }

  @Test
  void aMovingQueueRewritesNoJobBehindItsFront() {
    tenant.create(Tenant.job("fourth", SimulatedPods.UNPLACEABLE));
    tenant.awaitState("fourth", Phase.Pending, "Submit");
    String version = tenant.resource("fourth").get().getMetadata().getResourceVersion();
    kubelet.succeed(podOf("holder"));
    tenant.awaitStatus("third", status -> status.message().contains("3 of 3 in use"));
    assertThat(tenant.resource("fourth").get().getMetadata().getResourceVersion())
        .isEqualTo(version);
  }

  private Pod podOf(String job) {
    return cluster
        .client()
        .pods()
        .inNamespace(tenant.namespace)
        .withLabel("penstock.io/job", job)
        .list()
        .getItems()
        .get(0);
  }

  private void holdersAre(String... jobs) {
    await()
        .during(Duration.ofMillis(300))
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(
            () ->
                assertThat(
                        tenant.jobs().stream()
                            .filter(
                                job -> job.getStatus() != null && job.getStatus().grant() != null)
                            .map(job -> job.getMetadata().getName()))
                    .containsExactlyInAnyOrder(jobs));
  }
}
