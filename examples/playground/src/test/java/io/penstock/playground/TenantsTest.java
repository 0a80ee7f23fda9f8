package io.penstock.playground;

import static io.penstock.playground.RealCluster.POSTGRES;
import static io.penstock.playground.RealCluster.kubectl;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.api.Phase;
import io.penstock.api.SyncJobStatus;
import io.penstock.playground.scale.SimulatedPods;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What only a real API server, scheduler and kubelet do to a tenant's job. */
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class TenantsTest {
  @Test
  void aNamespaceThatASelectorLeavesOutIsServedOnceItHasTheLabel() {
    try (Tenant tenant = RealCluster.tenant(POSTGRES, POSTGRES)) {
      tenant.create(
          Tenant.manifest(
                  "Datastore",
                  "walled",
                  "postgres: {host: walled.invalid, database: d, credentials: {secretName:"
                      + " from-login}}")
              + Tenant.manifest(
                  "ConnectionQuota",
                  tenant.namespace,
                  "endpoints: ['walled.invalid:5432'], namespaceSelector: {matchLabels: {team:"
                      + " data}}"));
      try {
        tenant.create(
            Tenant.job("t", SimulatedPods.UNPLACEABLE)
                .replace("datastore: from", "datastore: walled"));
        assertThat(tenant.awaitState("t", Phase.Pending, "NamespaceNotAllowed").grant()).isNull();

        kubectl("label", "namespace", tenant.namespace, "team=data");
        tenant.awaitStatus("t", status -> status.workers() != null);
      } finally {
        kubectl("delete", "connectionquota", tenant.namespace);
      }
    }
  }

  @Test
  void aJobWaitsWithNoGrantForAResourceQuotaAndAClaimAndRunsUnderALimitRange() {
    try (Tenant tenant = RealCluster.tenant(POSTGRES, POSTGRES)) {
      tenant.table("t", 10);
      kubectl("create", "quota", "none", "-n", tenant.namespace, "--hard=pods=0");
      tenant.create(
          "{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, default: {cpu: 500m}}]}}"
              .replaceFirst("^", "---\n"));
      tenant.create(Tenant.job("t", ""));
      SyncJobStatus refused = tenant.awaitState("t", Phase.Pending, "CannotStart");
      assertThat(refused.message()).contains("quota");
      assertThat(refused.grant()).isNull();

      kubectl("delete", "quota", "none", "-n", tenant.namespace);
      tenant.create(
          Tenant.manifest("Datastore", "lost", "volume: {claimName: lost}")
              + Tenant.manifest(
                  "SyncJob",
                  "out",
                  "source: {datastore: from, table: t}, destination: {datastore: lost, files:"
                      + " {path: t}}"));
      assertThat(tenant.awaitState("out", Phase.Pending, "CannotStart").message())
          .contains("persistentvolumeclaim");
      assertThat(tenant.awaitCopied("t").duration()).matches("(\\d+m)?(\\d+s)?");
    }
  }
}
