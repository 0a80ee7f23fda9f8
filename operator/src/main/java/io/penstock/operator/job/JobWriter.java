package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.JobCondition;
import io.penstock.api.Phase;
import io.penstock.api.Reasons;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.Wire;
import io.penstock.operator.admission.JobKey;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer of a job's status and finalizer. Each write holds only if the job is as it was
 * read.
 */
final class JobWriter {
  private static final Logger LOG = LoggerFactory.getLogger(JobWriter.class);
  private static final String FINALIZER = "penstock.io/connections";
  private static final int LONGEST_EVENT = 1000;

  private final KubernetesClient client;
  private final InstantSource clock;

  JobWriter(KubernetesClient client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
  }

  static SyncJobStatus statusOf(SyncJob job) {
    return requireNonNullElse(job.getStatus(), SyncJobStatus.UNSEEN);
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
    if (job.hasFinalizer(FINALIZER) == wanted) {
      return job;
    }
    List<String> finalizers =
        Stream.concat(
                job.getFinalizers().stream().filter(name -> !name.equals(FINALIZER)),
                wanted ? Stream.of(FINALIZER) : Stream.empty())
            .toList();
    // A patch of the metadata alone, since writing the spec back would add defaults that GitOps
    // sees as drift.
    List<Map<String, Object>> patch =
        List.of(
            Map.of(
                "op",
                "replace",
                "path",
                "/metadata/resourceVersion",
                "value",
                job.getMetadata().getResourceVersion()),
            Map.of("op", "add", "path", "/metadata/finalizers", "value", finalizers));
    return requireNonNullElse(
        client.resource(job).patch(PatchContext.of(PatchType.JSON), Wire.write(patch)), job);
  }

  private void announce(SyncJob job, SyncJobStatus status) {
    ObjectMeta meta = job.getMetadata();
    String message = requireNonNull(status.message());
    LOG.info("{}: {} ({}): {}", JobKey.of(job), status.phase(), status.reason(), message);
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    boolean trouble =
        status.phase() == Phase.Failed
            || Reasons.DATASTORE_NOT_FOUND.equals(status.reason())
            || (!status.finished() && JobView.memoOf(status).retryTime() != null);
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(meta.getNamespace())
            .withName("syncjob-" + meta.getUid() + "." + meta.getResourceVersion())
            .endMetadata()
            .withInvolvedObject(
                new ObjectReferenceBuilder()
                    .withApiVersion(job.getApiVersion())
                    .withKind(job.getKind())
                    .withNamespace(meta.getNamespace())
                    .withName(meta.getName())
                    .withUid(meta.getUid())
                    .build())
            .withType(trouble ? "Warning" : "Normal")
            .withReason(status.reason())
            .withMessage(message.substring(0, Math.min(LONGEST_EVENT, message.length())))
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .withNewSource()
            .withComponent("penstock")
            .endSource()
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.debug("no event for {}: {}", JobKey.of(job), e.getMessage());
    }
  }
}
