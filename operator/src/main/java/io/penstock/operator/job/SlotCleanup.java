package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;

import io.penstock.api.CronSyncJob;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.worker.WorkerReport;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Product;
import io.penstock.job.Stage;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.JobKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Has a pod drop a deleted job's replication slot and publication. */
final class SlotCleanup {
  static final String FINALIZER = "penstock.io/slot";

  private final Admission admission;
  private final AttemptPods pods;
  private final JobWriter writer;

  /** A job's Datastores are often deleted together with it. */
  private final Map<JobKey, Job> lastResolved = new ConcurrentHashMap<>();

  SlotCleanup(Admission admission, AttemptPods pods, JobWriter writer) {
    this.admission = admission;
    this.pods = pods;
    this.writer = writer;
  }

  /** To be called before a job's pods may make a slot, and whenever it is looked at afterwards. */
  SyncJob guard(SyncJob job, JobView view) {
    Job resolved = view.resolved();
    if (resolved == null
        || resolved.changes().isEmpty()
        || ((Location.Database) resolved.source().locations().get(0)).product()
            != Product.POSTGRES) {
      return job;
    }
    lastResolved.put(JobKey.of(job), resolved);
    return view.deleting() ? job : writer.setFinalizer(job, FINALIZER, true);
  }

  void forget(JobKey job) {
    lastResolved.remove(job);
  }

  /**
   * Takes one step for a deleted job whose workers have gone, and returns when to take the next.
   * The jobs and schedules are those of its namespace.
   */
  Optional<Duration> step(
      SyncJob job, JobView view, List<SyncJob> jobs, List<CronSyncJob> schedules) {
    CleanupPod pod =
        new CleanupPod(admission, pods, job, new WorkerPods(job.getMetadata(), 0, Stage.Clean));
    Job resolved = lastResolved.get(JobKey.of(job));
    if (isShared(job, jobs, schedules)) {
      return finish(job, pod);
    }
    PodState state = pod.state(view.now());
    if (state.reported(WorkerReport.State.SUCCEEDED)) {
      return finish(job, pod);
    }
    Instant deleted = Instant.parse(job.getMetadata().getDeletionTimestamp());
    if (resolved == null || view.now().isAfter(deleted.plus(CleanupPod.PATIENCE))) {
      writer.warn(
          job,
          "SlotLeft",
          "the job's replication slot could not be dropped, so its source may still keep WAL for"
              + " it; run `penstock clean --all` with the job's manifests, or drop the slot and the"
              + " publication there");
      return finish(job, pod);
    }
    if (state.hasEnded()) {
      pods.remove(pod.attempt());
      return Optional.of(CleanupPod.RETRY_PAUSE);
    }
    pod.start(view, resolved, state);
    return Optional.of(CleanupPod.POLL);
  }

  private Optional<Duration> finish(SyncJob job, CleanupPod pod) {
    pod.remove();
    writer.setFinalizer(job, FINALIZER, false);
    return Optional.empty();
  }

  /** Whether another job, or a schedule, goes on from the same position. */
  private static boolean isShared(SyncJob job, List<SyncJob> jobs, List<CronSyncJob> schedules) {
    Optional<List<String>> own = streamOf(job.getSpec(), job.getMetadata().getName());
    return own.isPresent()
        && Stream.concat(
                jobs.stream()
                    .filter(other -> !other.isMarkedForDeletion())
                    .map(other -> streamOf(other.getSpec(), other.getMetadata().getName())),
                schedules.stream()
                    .filter(cron -> !cron.isMarkedForDeletion())
                    .map(
                        cron ->
                            streamOf(
                                requireNonNull(requireNonNull(cron.getSpec().jobTemplate()).spec()),
                                cron.getMetadata().getName())))
            .anyMatch(own::equals);
  }

  private static Optional<List<String>> streamOf(SyncJobSpec spec, String name) {
    SourceSpec source = requireNonNull(spec.source());
    return source
        .streamKey(name)
        .map(
            key ->
                List.of(
                    key,
                    String.valueOf(source.datastore()),
                    String.valueOf(requireNonNull(spec.destination()).datastore())));
  }
}
