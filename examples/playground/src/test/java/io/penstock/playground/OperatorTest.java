package io.penstock.playground;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.CronSyncJob;
import io.penstock.api.CronSyncJobStatus;
import io.penstock.api.Phase;
import io.penstock.api.Progress;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.Wire;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The real operator and real workers, on the embedded cluster. */
class OperatorTest {
  private static final String SLOW = "channel: {throttle: {rowsPerSecond: 500}}";
  private static EmbeddedCluster cluster;

  private final Tenant tenant = newTenant();

  @BeforeAll
  static void start() {
    cluster = new EmbeddedCluster(ClusterDefaults.BUILT_IN, 4);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void cleanUp() {
    tenant.close();
  }

  @Test
  void aQuotaHoldsAcrossNamespacesAndARestartUntilItIsRaised() {
    try (Tenant other = newTenant()) {
      tenant.table("first", 20_000);
      other.table("second", 100);
      String quota = tenant.quota(4);
      tenant.create(Tenant.job("first", SLOW));
      tenant.awaitState("first", Phase.Running, "Copying");
      other.create(Tenant.job("second", ""));
      SyncJobStatus waiting = other.awaitState("second", Phase.Pending, "Submit");
      assertThat(waiting.message())
          .contains("quota \"" + quota + "\": 3 of 4 in use", "stagger", "raise");
      assertThat(waiting.conditions())
          .anyMatch(
              condition ->
                  condition.type().equals("Admitted") && condition.status().equals("False"));

      cluster.restartOperator(() -> {});
      await()
          .untilAsserted(
              () ->
                  assertThat(cluster.metrics())
                      .contains(
                          "penstock_quota_connections_used{direction=\"read\",quota=\""
                              + quota
                              + "\"} 3.0",
                          "reason=\"Submit\"",
                          "penstock_quota_waiting_jobs{quota=\"" + quota + "\"} 1.0"));
      assertThat(other.pods()).isEmpty();
      assertThat(tenant.pods()).hasSize(1);

      tenant.setReads(6);
      other.awaitCopied("second");
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          cluster
                              .client()
                              .v1()
                              .events()
                              .inNamespace(other.namespace)
                              .list()
                              .getItems())
                      .extracting(Event::getReason)
                      .contains("Submit", "Starting", "Completed"));
    }
  }

  @Test
  void suspendAndEditsCarryTheSameRunOn() {
    tenant.table("t", 6000);
    tenant.create(Tenant.job("t", SLOW));
    SyncJobStatus running = tenant.awaitRows("t");
    assertThat(running.throttle().ceilingRowsPerSecond()).isEqualTo(500);
    assertThat(running.workers())
        .singleElement()
        .matches(
            worker ->
                worker.threadsTotal() == 3
                    && worker.memoryPercent() > 0
                    && worker.node().equals("playground"));

    tenant.set("t", "/spec/suspend", "true");
    SyncJobStatus suspended = tenant.awaitState("t", Phase.Suspended, "Suspended");
    assertThat(suspended.grant()).isNull();
    assertThat(suspended.progress().rowsWritten()).isBetween(1L, tenant.destination.count("t"));
    await().until(() -> tenant.source.otherSessions() == 0);

    tenant.set("t", "/spec/suspend", "false");
    tenant.awaitState("t", Phase.Running, "Copying");
    tenant.set("t", "/spec/channel", "{\"concurrency\": 2}");
    assertThat(tenant.awaitCopied("t").attempt()).isEqualTo(3);
  }

  @Test
  void aKilledOrDeletedJobResumesAndAFinishedOneIsNeverRepeated() {
    tenant.table("t", 6000);
    tenant.create(Tenant.job("t", SLOW));
    tenant.awaitRows("t");
    cluster.kubelet().process(tenant.pods().get(0)).orElseThrow().destroyForcibly();
    tenant.awaitStatus("t", status -> status.attempt() == 2 && status.phase() == Phase.Running);
    recreate("");
    tenant.awaitCopied("t");
    recreate("");
    assertThat(tenant.awaitState("t", Phase.Succeeded, "AlreadyCompleted").progress().rowsWritten())
        .isEqualTo(tenant.destination.count("t"));
    recreate("columns: [{name: id}]");
    tenant.awaitState("t", Phase.Failed, "SpecChanged");
    tenant.set("t", "/spec/runKey", "\"again\"");
    tenant.awaitState("t", Phase.Succeeded, "Completed");
    assertThat(tenant.destination.count("t")).isEqualTo(12_000);
  }

  @Test
  void aPodBuildsTheDroppedIndexesOfAKilledOrDeletedJob() {
    LongSupplier indexes =
        () -> tenant.destination.number("SELECT count(*) FROM pg_indexes WHERE tablename = 't'");
    tenant.table("t", 6000);
    tenant.destination.execute("CREATE INDEX ON t (v)");
    String job =
        Tenant.job("t", SLOW + ", retries: 0")
            .replace("datastore: to", "datastore: to, indexes: Defer");
    tenant.create(job);
    tenant.awaitState("t", Phase.Running, "Copying");
    await().until(() -> indexes.getAsLong() == 0);
    cluster.kubelet().process(tenant.pods().get(0)).orElseThrow().destroyForcibly();
    tenant.awaitStatus("t", status -> status.phase() == Phase.Failed);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> tenant.resource("t").require().getFinalizers().isEmpty());
    assertThat(indexes.getAsLong()).isOne();

    tenant.destination.execute("TRUNCATE t");
    tenant.set("t", "/spec/runKey", "\"again\"");
    await().atMost(Duration.ofMinutes(1)).until(() -> indexes.getAsLong() == 0);
    tenant.resource("t").delete();
    await().atMost(Duration.ofMinutes(1)).until(() -> tenant.resource("t").get() == null);
    assertThat(indexes.getAsLong()).isOne();
  }

  @Test
  void eachMissingPieceIsNamedAndTheJobGoesOnOnceItIsThere() {
    tenant.create(Tenant.job("t", "retries: 0").replace("datastore: to", "datastore: late"));
    assertThat(tenant.awaitState("t", Phase.Pending, "DatastoreNotFound").message())
        .contains("\"late\"");
    String[] manifests = tenant.destination.manifest("late").split("---\n", -1);
    tenant.create(manifests[1]);
    assertThat(tenant.awaitState("t", Phase.Failed, "SecretNotFound").message())
        .contains("\"late-login\"");

    tenant.create(manifests[0].replace("tester-password", "wrong-password"));
    tenant.set("t", "/metadata/annotations", "{\"penstock.io/retry\": \"1\"}");
    assertThat(tenant.awaitState("t", Phase.Failed, "ConnectionFailed").toString())
        .contains("password authentication failed")
        .doesNotContain("wrong-password");

    tenant.set("t", "/spec/destination/datastore", "\"to\"");
    assertThat(tenant.awaitState("t", Phase.Failed, "SchemaMismatch").message())
        .contains("table \"t\" was not found");
    tenant.table("t", 10);
    tenant.set("t", "/metadata/annotations", "{\"penstock.io/retry\": \"2\"}");
    tenant.awaitStatus("t", status -> status.phase() != Phase.Failed);
    tenant.awaitCopied("t");
  }

  @Test
  void podsShareTheSlicesAndTheDirtyLimit() {
    tenant.table("t", 8000);
    tenant.destination.execute("ALTER TABLE t ADD CHECK (id % 1000 <> 0)");
    tenant.create(
        Tenant.job(
            "t",
            "channel: {concurrency: 8, distributed: true, errorLimit: {records: 7}, throttle:"
                + " {rowsPerSecond: 2000}}"));
    SyncJobStatus failed = tenant.awaitState("t", Phase.Failed, "DirtyLimitExceeded");
    assertThat(failed.workers())
        .extracting(SyncJobStatus.Worker::threadsTotal)
        .containsExactly(4, 4);
    assertThat(failed.progress().rowsDirty())
        .isEqualTo(8)
        .isEqualTo(tenant.destination.count("penstock_rejects"));

    tenant.set("t", "/spec/channel/errorLimit/records", "8");
    tenant.set("t", "/metadata/annotations", "{\"penstock.io/retry\": \"1\"}");
    Progress done = tenant.awaitStatus("t", status -> status.phase() == Phase.Succeeded).progress();
    assertThat(List.of(done.rowsWritten(), done.rowsDirty())).containsExactly(7992L, 8L);
    assertThat(tenant.destination.checksum("t", "id"))
        .isEqualTo(tenant.source.checksum("t WHERE id % 1000 <> 0", "id"));
  }

  @Test
  void podsWriteOneFolderOfAClaimThatAnotherJobReadsBack() throws IOException {
    tenant.table("t", 8000);
    tenant.create(
        Tenant.manifest("Datastore", "exports", "volume: {claimName: exports}")
            + Tenant.manifest(
                "SyncJob",
                "out",
                "source: {datastore: from, table: t}, destination: {datastore: exports, files:"
                    + " {path: t, compression: Gzip}}, verify: Checksum, channel: {concurrency: 8,"
                    + " distributed: true, throttle: {rowsPerSecond: 2000}}"));
    tenant.awaitRows("out");
    cluster.kubelet().process(tenant.pods().get(0)).orElseThrow().destroyForcibly();
    assertThat(tenant.awaitState("out", Phase.Succeeded, "Completed").progress().rowsWritten())
        .isEqualTo(8000);
    assertThat(cluster.kubelet().claim(tenant.namespace, "exports").resolve("t/_SUCCESS")).exists();

    tenant.create(
        Tenant.manifest(
            "SyncJob",
            "t",
            "source: {datastore: exports, files: {path: t}}, destination: {datastore: to, table:"
                + " t}"));
    tenant.awaitCopied("t");
  }

  @Test
  void aNodesFoldersAndItsCloudIdentityAreNotForTenants() {
    Map.of(
            "volume: {localPath: /etc}",
            "localPath",
            "s3: {endpoint: 'http://127.0.0.1:1', bucket: b, ambientIdentity: true}",
            "ambientServiceAccount")
        .forEach(
            (spec, named) -> {
              String name = named.toLowerCase(Locale.ROOT);
              tenant.create(
                  Tenant.manifest("Datastore", name, spec)
                      + Tenant.manifest(
                          "SyncJob",
                          name,
                          "source: {datastore: "
                              + name
                              + ", files: {path: x}}, destination: {datastore: to, table: t}"));
              assertThat(tenant.awaitState(name, Phase.Failed, "InvalidSpec").message())
                  .contains(named);
            });
    assertThat(tenant.pods()).isEmpty();
  }

  @Test
  void shardsWaitForTheQuotaOfEachOfTheirServers() {
    try (Relay otherAddress = new Relay(tenant.source.server(), Duration.ZERO);
        Database second = tenant.source.server().createDatabase()) {
      tenant.table("t", 100);
      second.execute(
          "CREATE TABLE t_1 (id bigint PRIMARY KEY, v varchar(200))",
          "INSERT INTO t_1 VALUES (101, 'x')");
      tenant.quota(0);
      tenant.create(
          second.manifest("second", otherAddress.port())
              + Tenant.manifest(
                  "SyncJob",
                  "t",
                  "source: {shards: [{datastore: second, tables: ['t_*']}, {datastore: from,"
                      + " tables: [t]}]}, destination: {datastore: to, table: t}"));
      tenant.awaitState("t", Phase.Pending, "Submit");
      tenant.setReads(2);
      assertThat(tenant.awaitState("t", Phase.Succeeded, "Completed").concurrency().granted())
          .isEqualTo(2);
      assertThat(tenant.destination.count("t")).isEqualTo(101);
    }
  }

  @Test
  void statusStaysSmallWithAThousandTablesAndNamesTheFailedOnes() {
    tenant.source.execute(
        IntStream.range(1000, 2000)
            .mapToObj(table -> "CREATE TABLE " + "x".repeat(59) + table + " AS SELECT 1 AS id")
            .collect(joining(";")));
    tenant.create(
        Tenant.manifest(
            "SyncJob",
            "all",
            "source: {datastore: from, tables: {}}, destination: {datastore: to}"));
    SyncJobStatus failed = tenant.awaitState("all", Phase.Failed, "SchemaMismatch");
    assertThat(failed.message()).startsWith("1000 tables fail");
    assertThat(failed.failedTables()).hasSize(20).startsWith("x".repeat(59) + 1000);

    tenant.set("all", "/spec/destination/createTable", "true");
    SyncJobStatus done = tenant.awaitState("all", Phase.Succeeded, "Completed");
    assertThat(
            List.of(
                done.tables().done(), done.tables().total(), (int) done.progress().rowsWritten()))
        .containsOnly(1000);
    assertThat(done.failedTables()).isNull();
    assertThat(List.of(failed, done))
        .allSatisfy(status -> assertThat(Wire.write(status)).hasSizeLessThan(12_000));
    assertThat(tenant.pods())
        .as("the kubelet cuts a result off")
        .hasSize(2)
        .allSatisfy(
            pod ->
                assertThat(
                        pod.getStatus()
                            .getContainerStatuses()
                            .get(0)
                            .getState()
                            .getTerminated()
                            .getMessage())
                    .hasSizeLessThanOrEqualTo(4096));
  }

  @Test
  void anAnnotationRunsAScheduleNow() {
    tenant.table("t", 10);
    tenant.create(Tenant.schedule("t", "@yearly", ""));
    await().until(() -> tenant.cron("t").get().getStatus() != null);
    tenant
        .cron("t")
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\": {\"annotations\": {\"penstock.io/trigger\": \"1\"}}}");
    await()
        .atMost(Duration.ofSeconds(50))
        .until(() -> tenant.cron("t").get().getStatus().lastSuccessfulTime() != null);
    assertThat(tenant.destination.count("t")).isEqualTo(10);
  }

  @Test
  void aScheduleThatIsMadeAnewKeepsItsUncopiedTimes() {
    String manifest = Tenant.schedule("t", "@yearly", "").replace("$[mi]", "$[yyyy]");
    tenant.create(manifest);
    await().until(() -> tenant.cron("t").get().getStatus() != null);

    cluster.restartOperator(
        () -> {
          CronSyncJob cron = tenant.cron("t").get();
          CronSyncJobStatus status = cron.getStatus();
          cron.setStatus(
              new CronSyncJobStatus(
                  1,
                  null,
                  List.of("t-20210101-0000"),
                  status.schedule(),
                  status.nextScheduleTime(),
                  "2021-01-01T00:00:00Z",
                  null,
                  null,
                  List.of("2020-01-01T00:00:00Z"),
                  null,
                  null));
          cluster.client().resource(cron).updateStatus();
        });
    await().until(() -> tenant.cron("t").get().getStatus().holds("Uncopied"));

    cluster.restartOperator(
        () -> {
          tenant.cron("t").delete();
          tenant.create(manifest);
        });

    await().until(() -> tenant.cron("t").get().getStatus() != null);
    assertThat(tenant.cron("t").get().getStatus().uncopied())
        .containsExactly("2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z");
  }

  @Test
  void aPodThatCannotStartGivesItsGrantBack() {
    tenant.table("t", 10);
    tenant.quota(3);
    tenant.create(
        Tenant.job("stuck", "retries: 0, worker: {nodeSelector: {disk: none}}")
            + Tenant.job("t", ""));
    tenant.awaitState("t", Phase.Pending, "Submit");
    tenant.awaitState("stuck", Phase.Failed, "StartTimeout");
    tenant.awaitCopied("t");
  }

  @Test
  void alertsAndDashboardNameOnlyMetricsThatExist() throws Exception {
    tenant.table("t", 6000);
    tenant.quota(3);
    tenant.create(
        Tenant.job("t", SLOW + ", expectedMinutes: 5") + Tenant.schedule("t", "@yearly", ""));
    SyncJobStatus running =
        tenant.awaitStatus(
            "t",
            status -> status.progress() != null && status.progress().secondsRemaining() != null);
    assertThat(running.progress().percentDone()).isBetween(0, 99);
    int port =
        tenant.pods().get(0).getSpec().getContainers().get(0).getPorts().get(0).getContainerPort();
    String scraped;
    try (Socket stalled = new Socket(InetAddress.getLoopbackAddress(), port)) {
      stalled.getOutputStream().write("GET /pro".getBytes(UTF_8));
      scraped =
          cluster.metrics()
              + IOUtils.toString(URI.create("http://127.0.0.1:" + port + "/metrics"), UTF_8);
      stalled.getOutputStream().write("gress HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      assertThat(stalled.getInputStream().readAllBytes())
          .asString(UTF_8)
          .as("it was passed, and not cut off first")
          .contains("200 OK");
    }
    String all = scraped + scrapeOfAStream();
    Path root = Path.of(System.getProperty("penstock.root"));
    for (String file :
        List.of(
            "charts/penstock/files/alerts.yaml",
            "charts/penstock/files/dashboard.json",
            "docs/monitoring.md")) {
      assertThat(
              Pattern.compile("penstock_\\w+")
                  .matcher(Files.readString(root.resolve(file)))
                  .results()
                  .map(MatchResult::group))
          .isNotEmpty()
          .allSatisfy(metric -> assertThat(all).containsPattern("(?m)^" + metric + "[{ ]"));
    }
  }

  private static String scrapeOfAStream() {
    try (Tenant other =
        new Tenant(
            cluster.client(),
            cluster::create,
            SharedServers.logging(Product.POSTGRES).address(),
            SharedServers.of(Product.POSTGRES))) {
      other.table("t", 1);
      other.destination.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
      other.create(Tenant.job("t", "").replace("table: t}", "table: t, changes: {}}"));
      other.awaitStatus(
          "t",
          status ->
              status.stream() != null
                  && status.stream().lagSeconds() != null
                  && status.stream().spareBytes() != null);
      return await()
          .until(cluster::metrics, metrics -> metrics.contains("penstock_stream_lag_seconds{"));
    }
  }

  private void recreate(String moreSpec) {
    tenant.resource("t").delete();
    await().atMost(Duration.ofMinutes(1)).until(() -> tenant.resource("t").get() == null);
    tenant.create(Tenant.job("t", moreSpec));
  }

  private static Tenant newTenant() {
    return new Tenant(
        cluster.client(),
        cluster::create,
        SharedServers.of(Product.POSTGRES),
        SharedServers.of(Product.POSTGRES));
  }
}
