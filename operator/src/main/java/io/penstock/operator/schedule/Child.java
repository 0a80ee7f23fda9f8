package io.penstock.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import org.jspecify.annotations.Nullable;

/**
 * A SyncJob that a schedule has started.
 *
 * @param result null while it runs, waits or is being deleted
 */
record Child(String name, @Nullable Phase result, @Nullable String completionTime, String message) {
  static Child of(SyncJob job) {
    SyncJobStatus status = requireNonNullElse(job.getStatus(), SyncJobStatus.UNSEEN);
    boolean settled =
        status.finished()
            && status.grant() == null
            && status.observedGeneration()
                == requireNonNullElse(job.getMetadata().getGeneration(), 1L);
    return settled
        ? new Child(
            job.getMetadata().getName(),
            status.phase(),
            status.completionTime(),
            status.reason() + ": " + status.message())
        : new Child(job.getMetadata().getName(), null, null, "");
  }
}
