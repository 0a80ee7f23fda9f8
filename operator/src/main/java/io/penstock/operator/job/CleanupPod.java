package io.penstock.operator.job;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.penstock.api.Grant;
import io.penstock.api.SyncJob;
import io.penstock.api.WorkerSpec;
import io.penstock.job.Job;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.Decision;
import io.penstock.operator.admission.Demand;
import io.penstock.operator.admission.JobKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A pod that puts right what a job's workers have left, since the operator has no login. */
record CleanupPod(Admission admission, AttemptPods pods, SyncJob job, WorkerPods attempt) {
  static final Duration RETRY_PAUSE = Duration.ofSeconds(15);
  static final Duration POLL = Duration.ofSeconds(1);

  /** A server that is gone for good holds a job this long. */
  static final Duration PATIENCE = Duration.ofMinutes(3);

  PodState state(Instant now) {
    return pods.first(attempt, now);
  }

  /**
   * Creates it unless it is there, and returns whether the quotas have let it. It goes before the
   * jobs that came after its own.
   */
  boolean start(JobView view, Job resolved, PodState state) {
    ObjectMeta meta = job.getMetadata();
    Demand demand =
        Demand.of(
            JobKey.of(job),
            new Demand.Place(Instant.parse(meta.getCreationTimestamp()), meta.getUid()),
            null,
            resolved,
            attempt.stage());
    if (!(admission.request(demand) instanceof Decision.Granted granted)) {
      return false;
    }
    pods.createMissing(
        attempt,
        resolved,
        requireNonNullElse(view.spec().worker(), WorkerSpec.UNSET),
        new Grant(
            1,
            null,
            null,
            null,
            List.of(1),
            demand.footprint().reads(),
            demand.footprint().writes(),
            granted.quotas(),
            view.timestamp()),
        List.of(state),
        view.now());
    return true;
  }

  void remove() {
    pods.remove(attempt);
    admission.withdraw(JobKey.of(job));
  }
}
