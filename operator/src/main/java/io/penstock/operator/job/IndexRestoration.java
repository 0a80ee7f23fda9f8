package io.penstock.operator.job;

import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.worker.WorkerReport;
import io.penstock.job.Job;
import io.penstock.job.Output;
import io.penstock.job.Stage;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.JobKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Has a pod build the indexes that a job has dropped, once it has failed, is suspended or is
 * deleted.
 */
final class IndexRestoration {
  static final String FINALIZER = "penstock.io/indexes";

  private static final Duration WHILE_BUILDING = Duration.ofSeconds(5);

  private final Admission admission;
  private final AttemptPods pods;
  private final JobWriter writer;

  /** A job may be edited, or lose its Datastores, before its indexes are back. */
  private final Map<JobKey, Job> asAdmitted = new ConcurrentHashMap<>();

  /** For each job whose pod has been asked for, when to give up on it. */
  private final Map<JobKey, Instant> deadlines = new ConcurrentHashMap<>();

  IndexRestoration(Admission admission, AttemptPods pods, JobWriter writer) {
    this.admission = admission;
    this.pods = pods;
    this.writer = writer;
  }

  /** To be called before a job's pods may drop an index. */
  SyncJob guard(SyncJob job, Job resolved) {
    if (!resolved.destination().has(Output.Option.DEFER_INDEXES)) {
      return job;
    }
    asAdmitted.put(JobKey.of(job), resolved);
    return writer.setFinalizer(job, FINALIZER, true);
  }

  void forget(JobKey job) {
    asAdmitted.remove(job);
    deadlines.remove(job);
  }

  /**
   * Takes one step for a job that has the finalizer and no grant, and returns when to take the
   * next. With nothing, the job goes its {@code next} way, which waits only for a pod that is
   * building.
   */
  Optional<Duration> step(SyncJob job, JobView view, Lifecycle.Next next) {
    JobKey key = JobKey.of(job);
    SyncJobStatus status = JobWriter.statusOf(job);
    if (status.phase() == Phase.Succeeded) {
      return finish(job);
    }
    CleanupPod pod =
        new CleanupPod(
            admission,
            pods,
            job,
            new WorkerPods(job.getMetadata(), status.attempt(), Stage.Restore));
    PodState state = pod.state(view.now());
    boolean running = state.standing() == PodState.Standing.RUNNING;
    boolean rests =
        (status.phase() == Phase.Failed || status.phase() == Phase.Suspended)
            && next.status().equals(status);
    if (!running && !rests && !view.deleting()) {
      if (deadlines.remove(key) != null || state.pod() != null) {
        pod.remove();
      }
      return Optional.empty();
    }
    Job resolved = asAdmitted.getOrDefault(key, view.resolved());
    if (!deadlines.containsKey(key)) {
      // The workers' connections are free by now.
      admission.withdraw(key);
    }
    boolean overdue =
        view.hasPassed(
            deadlines.computeIfAbsent(key, same -> view.now().plus(CleanupPod.PATIENCE)));
    if (!state.reported(WorkerReport.State.SUCCEEDED)) {
      if (running || (resolved != null && !overdue && !state.reported(WorkerReport.State.FAILED))) {
        return Optional.of(carryOn(pod, view, resolved, state));
      }
      writer.warn(
          job,
          "IndexesLeft",
          "indexes that the load has dropped may still be missing; the next run builds them, and so"
              + " does `penstock clean` with the job's manifests");
    }
    pod.remove();
    return finish(job);
  }

  /** Only a deletion does not wait for its quota for good. */
  private Duration carryOn(CleanupPod pod, JobView view, @Nullable Job resolved, PodState state) {
    if (state.hasEnded()) {
      pods.remove(pod.attempt());
      return CleanupPod.RETRY_PAUSE;
    }
    if (resolved != null && !pod.start(view, resolved, state) && !view.deleting()) {
      deadlines.put(JobKey.of(pod.job()), view.now().plus(CleanupPod.PATIENCE));
      return CleanupPod.RETRY_PAUSE;
    }
    return state.standing() == PodState.Standing.RUNNING ? WHILE_BUILDING : CleanupPod.POLL;
  }

  private Optional<Duration> finish(SyncJob job) {
    forget(JobKey.of(job));
    writer.setFinalizer(job, FINALIZER, false);
    return Optional.of(Pauses.AT_ONCE);
  }
}
