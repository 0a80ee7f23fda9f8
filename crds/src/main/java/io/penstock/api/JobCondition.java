package io.penstock.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A standard Kubernetes condition. */
public record JobCondition(
    @JsonPropertyDescription("The condition's name.") String type,
    @JsonPropertyDescription("True or False.") String status,
    @JsonPropertyDescription("Why, as a stable word.") String reason,
    @JsonPropertyDescription("Why, in words.") String message,
    @JsonPropertyDescription("The generation that it describes.") long observedGeneration,
    @JsonPropertyDescription("When its status last changed.") String lastTransitionTime) {

  /**
   * The conditions that follow from a status. Flux and Helm read Reconciling, Stalled and Ready,
   * and take a resource with none of them for healthy.
   */
  public static List<JobCondition> of(SyncJobStatus job, Instant now) {
    boolean succeeded = job.phase() == Phase.Succeeded;
    boolean failed = job.phase() == Phase.Failed;
    return List.of(
        next(job, "Admitted", job.grant() != null || succeeded, now),
        next(job, "Ready", succeeded, now),
        next(job, "Reconciling", !job.finished() && job.phase() != Phase.Suspended, now),
        next(job, "Stalled", failed, now),
        next(job, "Complete", succeeded, now),
        next(job, "Failed", failed, now));
  }

  private static JobCondition next(SyncJobStatus job, String type, boolean holds, Instant now) {
    String status = holds ? "True" : "False";
    String since =
        requireNonNullElse(job.conditions(), List.<JobCondition>of()).stream()
            .filter(old -> old.type.equals(type) && old.status.equals(status))
            .map(JobCondition::lastTransitionTime)
            .findFirst()
            .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
    boolean explains = holds || type.equals("Ready") || type.equals("Admitted");
    return new JobCondition(
        type,
        status,
        requireNonNull(job.reason()),
        explains ? requireNonNull(job.message()) : "",
        job.observedGeneration(),
        since);
  }
}
