package io.penstock.playground;

import static io.penstock.playground.RealCluster.MYSQL;
import static io.penstock.playground.RealCluster.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.api.Phase;
import io.penstock.api.SyncJobStatus;
import io.penstock.testing.harness.BusyBank;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One snapshot across pods, on a real cluster. */
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class BusySourceTest {
  @Execution(ExecutionMode.SAME_THREAD)
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDistributedJobOnABusySourceLosesAPodAndStillBalances(boolean fromPostgres)
      throws SQLException {
    try (Tenant tenant =
            fromPostgres
                ? RealCluster.tenant(POSTGRES, MYSQL)
                : RealCluster.tenant(MYSQL, POSTGRES);
        BusyBank unused = new BusyBank(tenant.source);
        Connection holder = tenant.destination.server().connect(tenant.destination.name());
        Statement statement = holder.createStatement()) {
      BusyBank.createTables(tenant.destination);
      // However long the operator takes to miss the pod, the run waits for this key.
      holder.setAutoCommit(false);
      statement.execute("INSERT INTO clock VALUES (1, 0)");
      tenant.create(
          Tenant.manifest(
              "SyncJob",
              "bank",
              "source: {datastore: from, tables: {}}, destination:"
                  + " {datastore: to}, "
                  + ClusterTest.DISTRIBUTED.formatted(200)));
      // The status may be some seconds behind.
      await()
          .atMost(Duration.ofMinutes(4))
          .until(
              () ->
                  Stream.of("accounts", "orders", "items")
                      .anyMatch(table -> tenant.destination.count(table) > 0));
      RealCluster.client().resource(tenant.pods().get(0)).delete();
      tenant.awaitStatus("bank", status -> status.attempt() == 2);
      holder.rollback();
      SyncJobStatus done = tenant.awaitState("bank", Phase.Succeeded, "Completed");
      assertThat(done.message()).contains("it resumed");
      assertThat(done.snapshot()).isNotNull();
      BusyBank.assertOneState(tenant.destination::rows);
    }
  }
}
