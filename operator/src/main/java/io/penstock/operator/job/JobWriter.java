package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.penstock.api.JobCondition;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.job.Reason;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.support.Events;
import io.penstock.operator.support.Finalizers;
import java.time.InstantSource;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The one writer of a job's status and finalizer. Each write holds only if the job is as it was
 * read.
 */
record JobWriter(KubernetesClient client, Access access, InstantSource clock) {

  static final String FINALIZER = "penstock.io/connections";

  static SyncJobStatus statusOf(SyncJob job) {
    return requireNonNullElse(job.getStatus(), SyncJobStatus.UNSEEN);
  }

  static boolean hasAFinalizer(SyncJob job) {
    return Stream.of(FINALIZER, SlotCleanup.FINALIZER, IndexRestoration.FINALIZER)
        .anyMatch(job::hasFinalizer);
  }

  SyncJob write(SyncJob job, SyncJobStatus next) {
    SyncJobStatus before = statusOf(job);
    SyncJobStatus status =
        next.with(draft -> draft.conditions = JobCondition.of(next, clock.instant()));
    if (status.equals(before)) {
      return job;
    }
    SyncJob changed = new SyncJob();
    changed.setMetadata(job.getMetadata());
    changed.setSpec(job.getSpec());
    changed.setStatus(status);
    SyncJob written =
        client
            .resource(changed)
            .lockResourceVersion(job.getMetadata().getResourceVersion())
            .updateStatus();
    if (!Objects.equals(before.reason(), status.reason())
        || (status.finished() && !before.finished())) {
      announce(written, status);
    }
    return written;
  }

  /**
   * The finalizer is there only while a grant may be, so that other jobs can be deleted without the
   * operator.
   */
  SyncJob setFinalizer(SyncJob job, boolean wanted) {
    return setFinalizer(job, FINALIZER, wanted);
  }

  SyncJob setFinalizer(SyncJob job, String finalizer, boolean wanted) {
    if (wanted && !job.hasFinalizer(finalizer)) {
      access.holdFor(JobKey.of(job));
    }
    return Finalizers.set(client, job, finalizer, wanted);
  }

  void warn(SyncJob job, String reason, String message) {
    new Events(client, clock).record(job, true, reason, message);
  }

  private void announce(SyncJob job, SyncJobStatus status) {
    boolean trouble =
        status.phase() == Phase.Failed
            || status.is(Reason.DatastoreNotFound)
            || (!status.finished() && JobView.memoOf(status).retryTime() != null);
    new Events(client, clock)
        .record(job, trouble, requireNonNull(status.reason()), requireNonNull(status.message()));
  }
}
