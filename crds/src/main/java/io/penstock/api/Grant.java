package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/**
 * What one attempt may use. It is stored before any pod appears, and quota use is the sum of
 * grants.
 */
public record Grant(
    @JsonPropertyDescription("The connections held on each endpoint.") int threads,
    @JsonPropertyDescription("The threads of each pod.") List<Integer> workerThreads,
    @JsonPropertyDescription("The servers read.") List<String> readEndpoints,
    @JsonPropertyDescription("The servers written.") List<String> writeEndpoints,
    @JsonPropertyDescription("The ConnectionQuotas that applied at admission.") List<String> quotas,
    @JsonPropertyDescription("When it was given.") String time) {

  /**
   * The grant that a plan of so many slices can still use: no pod runs more threads than there are
   * slices.
   */
  public Grant shrunkTo(int slices) {
    int usable = workerThreads.stream().mapToInt(each -> Math.min(each, Math.max(1, slices))).sum();
    return new Grant(
        Math.min(threads, usable), workerThreads, readEndpoints, writeEndpoints, quotas, time);
  }
}
