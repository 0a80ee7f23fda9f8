package io.penstock.playground.scale;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.resolve.Wire;
import io.penstock.api.worker.WorkerReport;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Map;

/** Plays the kubelet's part for pods that no node takes, so that many jobs cost no workers. */
public record SimulatedPods(KubernetesClient client) {
  /** The part of a SyncJob's spec that keeps its pods off every node. */
  public static final String UNPLACEABLE =
      "worker: {nodeSelector: {penstock.io/simulated: 'true'}}";

  /** Shows a pod's worker as running. */
  public void start(Pod pod) {
    report(pod, "Running", new ContainerStateBuilder().withNewRunning().endRunning().build());
  }

  /** Ends a pod as a worker does that has finished its run. */
  public void succeed(Pod pod) {
    succeed(pod, "Succeeded");
  }

  /** The pod's phase stays Running where it has a sidecar. */
  public void succeed(Pod pod, String phase) {
    Counts none = Counts.ofRows(0, 0, 0);
    WorkerReport result =
        new WorkerReport(
            WorkerReport.State.SUCCEEDED,
            Reason.Completed,
            "wrote 0 rows",
            "",
            new WorkerReport.Plan(12, 12, 0, null),
            none,
            none,
            WorkerReport.Load.NONE,
            null,
            WorkerReport.Details.NONE);
    report(
        pod,
        phase,
        new ContainerStateBuilder()
            .withNewTerminated()
            .withExitCode(0)
            .withMessage(Wire.write(result))
            .endTerminated()
            .build());
  }

  private void report(Pod pod, String phase, ContainerState state) {
    Container worker = pod.getSpec().getContainers().get(0);
    PodStatus status =
        new PodStatusBuilder()
            .withPhase(phase)
            .addNewContainerStatus()
            .withName(worker.getName())
            .withImage(worker.getImage())
            .withState(state)
            .endContainerStatus()
            .build();
    client
        .resource(pod)
        .subresource("status")
        .patch(
            PatchContext.of(PatchType.JSON),
            Wire.write(List.of(Map.of("op", "add", "path", "/status", "value", status))));
  }
}
