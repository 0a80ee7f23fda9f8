package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ConnectionQuotaStatus(
    @JsonPropertyDescription("The generation that the operator last applied.")
        long observedGeneration,
    @JsonPropertyDescription("Read connections granted now.") int readInUse,
    @JsonPropertyDescription("Write connections granted now.") int writeInUse,
    @JsonPropertyDescription("How many jobs that need this quota are waiting.") int waiting,
    @JsonPropertyDescription("The jobs that hold connections; the first 50.") List<Share> holders,
    @JsonPropertyDescription("The waiting jobs in order; the first 50.") List<Share> queue) {

  public record Share(
      @JsonPropertyDescription("The job, as namespace/name.") String job,
      @JsonPropertyDescription("Read connections held or asked for.") int reads,
      @JsonPropertyDescription("Write connections held or asked for.") int writes) {}
}
