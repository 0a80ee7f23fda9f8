package io.penstock.playground;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.testing.stores.S3Server;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Files and incremental runs in the worker image, on a real cluster. `make e2e` runs these. */
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class ConnectorsTest {
  @Test
  @EnabledIfEnvironmentVariable(
      named = S3Server.VARIABLE,
      matches = ".+",
      disabledReason = "left out: " + S3Server.VARIABLE + " names no server")
  void parquetGoesToS3AndComesBackThroughSeveralPods() throws IOException {
    try (Tenant tenant = RealCluster.tenant(RealCluster.MYSQL, RealCluster.POSTGRES)) {
      tenant.table("t", 20_000);
      ScratchFolder bucket =
          S3Server.ofEnvironment().findFirst().orElseThrow().folder(tenant.namespace);
      tenant.create(
          bucket.manifest("bucket")
              + Tenant.manifest(
                  "SyncJob",
                  "out",
                  "source: {datastore: from, table: t}, destination: {datastore: bucket, files:"
                      + " {path: t, format: Parquet, compression: Zstd, partitionBy: [part]}},"
                      + " columns: [{name: id}, {name: v}, {name: part, expression: 'id % 8'}]"));
      tenant.awaitState("out", Phase.Succeeded, "Completed");
      assertThat(bucket.dataFiles("t")).hasSize(8);

      tenant.create(
          Tenant.manifest(
              "SyncJob",
              "t",
              "source: {datastore: bucket, files: {path: t}}, columns: [{name: id}, {name: v}],"
                  + " destination: {datastore: to, table: t}, verify: Checksum, worker: {cpu:"
                  + " 200m}, channel: {concurrency: 8, distributed: true, throttle: {rowsPerSecond:"
                  + " 4000}}"));
      assertThat(tenant.awaitCopied("t").workers()).hasSize(2);
    }
  }

  @Test
  void aScheduleCarriesItsMarkFromOneRunToTheNext() {
    try (Tenant tenant = RealCluster.tenant(RealCluster.MYSQL, RealCluster.POSTGRES)) {
      tenant.table("t", 1000);
      tenant.destination.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
      tenant.create(
          Tenant.schedule("t", "* * * * *", "")
              .replace("table: t}", "table: t, incremental: {column: id}}"));
      assertThat(awaitMark(tenant, "1000").progress().rowsRead()).isEqualTo(1000);
      tenant.source.execute("INSERT INTO t VALUES (1001, 'a'), (1002, 'b')");
      assertThat(awaitMark(tenant, "1002").progress().rowsRead()).isBetween(2L, 3L);
      assertThat(tenant.destination.checksum("t", "id", "v"))
          .isEqualTo(tenant.source.checksum("t", "id", "v"));
    }
  }

  /** Its message comes from the connector, so the image has the plugin and can run it. */
  @Test
  void anHBaseJobLooksForItsCluster() {
    try (Tenant tenant = RealCluster.tenant(RealCluster.MYSQL, RealCluster.POSTGRES)) {
      tenant.table("t", 1);
      tenant.create(
          Tenant.manifest(
                  "Datastore",
                  "cells",
                  "hbase: {zookeeperQuorum: '127.0.0.1:1'}, connectRetries: 0")
              + Tenant.manifest(
                  "SyncJob",
                  "t",
                  "source: {datastore: from, table: t}, destination: {datastore: cells},"
                      + " retries: 0"));

      assertThat(tenant.awaitState("t", Phase.Failed, "ConnectionFailed").message())
          .contains("check the quorum");
    }
  }

  private static SyncJobStatus awaitMark(Tenant tenant, String value) {
    return await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                tenant.jobs().stream()
                    .map(SyncJob::getStatus)
                    .filter(
                        status ->
                            status != null
                                && status.marks() != null
                                && status.marks().get(0).value().equals(value))
                    .min(Comparator.comparing(SyncJobStatus::startTime)),
            Optional::isPresent)
        .orElseThrow();
  }
}
