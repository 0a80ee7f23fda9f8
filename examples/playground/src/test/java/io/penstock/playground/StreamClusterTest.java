package io.penstock.playground;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.api.Phase;
import io.penstock.api.SyncJobStatus;
import io.penstock.testing.Database;
import io.penstock.testing.harness.BusyBank;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A real-time job on a real cluster, between two servers that it restarts. */
@Tag("cluster")
@Isolated
class StreamClusterTest {
  private static final String JOB = "bank";

  @Test
  void aStreamOutlivesItsPodTheOperatorAndBothDatabasesAndItsSlotGoesWithIt() {
    try (Tenant tenant = RealCluster.tenant("PENSTOCK_E2E_POSTGRES_LOG", RealCluster.MYSQL)) {
      BusyBank.createTables(tenant.destination);
      try (BusyBank unused = new BusyBank(tenant.source)) {
        tenant.create(
            Tenant.manifest(
                "SyncJob",
                JOB,
                "source: {datastore: from, tables: {}, changes: {}}, destination: {datastore: to},"
                    + " verify: Checksum, worker: {cpu: 200m}, channel: {concurrency: 8,"
                    + " distributed: true, writers: 2}"));
        SyncJobStatus streaming = awaitChanges(tenant);
        assertThat(List.of(streaming.grant().reads(), streaming.grant().threads()))
            .containsExactly(2, 2);
        RealCluster.kubectl(
            "wait", "--for=condition=Ready", "-n", tenant.namespace, "syncjob/" + JOB);

        RealCluster.client().resource(RealCluster.leader()).delete();
        RealCluster.kubectl(
            "delete", "pod", "-n", tenant.namespace, streaming.workers().get(0).pod());
        tenant.awaitStatus(JOB, status -> status.attempt() > streaming.attempt());
        awaitChanges(tenant);
        restart(tenant.destination);
        awaitChanges(tenant);
      }
      restart(tenant.source);
      tenant.source.execute("UPDATE clock SET id = 2");
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> tenant.destination.count("clock WHERE id = 2") == 1);

      tenant.set(JOB, "/spec/source/changes/stopWhenCaughtUp", "true");

      assertThat(tenant.awaitState(JOB, Phase.Succeeded, "Completed").message())
          .contains("verified all rows");
      BusyBank.assertOneState(tenant.destination::rows);
      assertThat(tenant.destination.rows("SELECT * FROM accounts ORDER BY 1"))
          .isEqualTo(tenant.source.rows("SELECT * FROM accounts ORDER BY 1"));
      RealCluster.kubectl("delete", "syncjob", JOB, "-n", tenant.namespace, "--cascade=foreground");
      assertThat(
              tenant.source.count("pg_publication")
                  + tenant.source.count("pg_replication_slots WHERE database = current_database()"))
          .isZero();
    }
  }

  private static SyncJobStatus awaitChanges(Tenant tenant) {
    long before = tenant.source.number("SELECT changes FROM clock");
    await()
        .atMost(Duration.ofMinutes(4))
        .until(() -> tenant.destination.count("clock WHERE changes > " + before) == 1);
    return tenant.awaitState(JOB, Phase.Running, "Streaming");
  }

  private static void restart(Database database) {
    RealCluster.run(
        "", RealCluster.setting("PENSTOCK_E2E_RESTART"), database.server().product().field());
    database.disconnect();
  }
}
