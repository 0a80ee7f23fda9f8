package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.penstock.api.worker.WorkerReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one of an attempt's pods.
 *
 * @param detail why it is waiting, or how it ended without a report
 * @param report its result, or while it runs its answer to the last poll
 */
record PodState(
    String name,
    Standing standing,
    String detail,
    @Nullable Pod pod,
    @Nullable WorkerReport report) {
  /**
   * After this its node is taken for lost. The next attempt ends whatever sessions it still has.
   */
  private static final Duration LOST_AFTER = Duration.ofMinutes(1);

  private static final Set<String> STUCK_CONTAINER =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "ErrImageNeverPull",
          "InvalidImageName",
          "CreateContainerConfigError");

  private static final String UNSCHEDULABLE = "cannot be scheduled: ";

  enum Standing {
    NOT_CREATED,
    /** The API server will never accept it. */
    INVALID,
    /** The API server refuses it for now. */
    REFUSED,
    /** It cannot start until someone mends something. */
    STUCK,
    WAITING,
    RUNNING,
    EXITED,
    OUT_OF_MEMORY,
    /** Deleted, evicted or lost, through no fault of the job's. */
    EVICTED
  }

  /** {@code created} tells a pod that has gone from one that was never made. */
  static PodState of(String name, @Nullable Pod pod, boolean created, Instant now) {
    if (pod == null) {
      return new PodState(
          name,
          created ? Standing.EVICTED : Standing.NOT_CREATED,
          created ? "was deleted" : "is being created",
          null,
          null);
    }
    PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
    Optional<ContainerStatus> blocker =
        status.getInitContainerStatuses().stream().filter(PodState::holdsUpTheWorker).findFirst();
    ContainerState container = workerContainer(pod);
    ContainerStateTerminated exit = container.getTerminated();
    String deletion = pod.getMetadata().getDeletionTimestamp();
    boolean lost = deletion != null && now.isAfter(Instant.parse(deletion).plus(LOST_AFTER));
    if (exit == null && !lost && !"Failed".equals(status.getPhase())) {
      if (blocker.filter(init -> init.getState().getWaiting() != null).isPresent()) {
        return new PodState(name, Standing.STUCK, troubleOf(blocker.get()), pod, null);
      }
      String why = whyWaiting(status, container);
      // A pod that lacks only a node may keep waiting, since an autoscaler may add one for it.
      boolean stuck =
          container.getWaiting() == null
              ? why.matches("(?s).*persistentvolumeclaim \\S+ not found.*")
              : STUCK_CONTAINER.contains(String.valueOf(container.getWaiting().getReason()));
      return new PodState(
          name,
          container.getRunning() != null
              ? Standing.RUNNING
              : stuck ? Standing.STUCK : Standing.WAITING,
          why,
          pod,
          null);
    }
    WorkerReport report = exit == null ? null : WorkerReport.parse(exit.getMessage());
    boolean disrupted =
        status.getConditions().stream()
            .anyMatch(
                each ->
                    "DisruptionTarget".equals(each.getType()) && "True".equals(each.getStatus()));
    if (deletion != null || disrupted || "Evicted".equals(status.getReason())) {
      return new PodState(
          name,
          Standing.EVICTED,
          lost
              ? "was lost with its node"
              : "Evicted".equals(status.getReason())
                  ? "was evicted: " + status.getMessage()
                  : "was evicted or deleted",
          pod,
          report);
    }
    if (exit != null && "OOMKilled".equals(exit.getReason())) {
      return new PodState(name, Standing.OUT_OF_MEMORY, "ran out of memory", pod, report);
    }
    return new PodState(
        name,
        Standing.EXITED,
        exit == null
            ? blocker
                .map(PodState::troubleOf)
                .orElse("failed: " + status.getReason() + ": " + status.getMessage())
            : "exited with status " + exit.getExitCode(),
        pod,
        report);
  }

  /** Sidecars may run on, so only the worker's own container counts. */
  static ContainerState workerContainer(Pod pod) {
    return Optional.ofNullable(pod.getStatus()).stream()
        .flatMap(status -> status.getContainerStatuses().stream())
        .filter(each -> WorkerPods.CONTAINER.equals(each.getName()) && each.getState() != null)
        .map(ContainerStatus::getState)
        .findFirst()
        .orElseGet(ContainerState::new);
  }

  PodState with(Standing newStage, String newDetail) {
    return new PodState(name, newStage, newDetail, pod, report);
  }

  /** The same where a pod that was made before some time must no longer wait for a node. */
  PodState withNoNodeToCome(Instant madeBefore) {
    boolean overdue =
        standing == Standing.WAITING
            && detail.startsWith(UNSCHEDULABLE)
            && Instant.parse(requireNonNull(pod).getMetadata().getCreationTimestamp())
                .isBefore(madeBefore);
    return overdue ? with(Standing.STUCK, detail) : this;
  }

  PodState reporting(@Nullable WorkerReport newReport) {
    return new PodState(name, standing, detail, pod, newReport);
  }

  /** Whether it holds connections, or may come to. */
  boolean isAlive() {
    return standing == Standing.STUCK
        || standing == Standing.WAITING
        || standing == Standing.RUNNING;
  }

  /** Whether its kubelet has ended it for what it uses, as opposed to a drain or a deletion. */
  boolean wasEvictedByItsNode() {
    return pod != null && pod.getStatus() != null && "Evicted".equals(pod.getStatus().getReason());
  }

  boolean hasEnded() {
    return standing == Standing.EXITED
        || standing == Standing.OUT_OF_MEMORY
        || standing == Standing.EVICTED;
  }

  boolean reported(WorkerReport.State state) {
    return hasEnded() && report != null && report.state() == state;
  }

  private static boolean holdsUpTheWorker(ContainerStatus init) {
    ContainerState state = requireNonNullElse(init.getState(), new ContainerState());
    return state.getWaiting() == null
        ? state.getTerminated() != null && state.getTerminated().getExitCode() != 0
        : STUCK_CONTAINER.contains(String.valueOf(state.getWaiting().getReason()));
  }

  private static String troubleOf(ContainerStatus init) {
    ContainerStateTerminated exit = init.getState().getTerminated();
    return "has an init container, "
        + init.getName()
        + ", that "
        + (exit == null
            ? whyWaiting(new PodStatus(), init.getState())
            : "exited with status " + exit.getExitCode());
  }

  private static String whyWaiting(PodStatus status, ContainerState container) {
    ContainerStateWaiting waiting = container.getWaiting();
    if (waiting != null) {
      return "is waiting: "
          + waiting.getReason()
          + (waiting.getMessage() == null ? "" : ": " + waiting.getMessage());
    }
    return status.getConditions().stream()
        .filter(each -> "PodScheduled".equals(each.getType()) && "False".equals(each.getStatus()))
        .map(each -> UNSCHEDULABLE + each.getMessage())
        .findFirst()
        .orElse("is starting");
  }
}
