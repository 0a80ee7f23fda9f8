package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ConnectionQuotaSpec(
    @Required
        @Size(min = 1, max = 64)
        @JsonPropertyDescription(
            "Every host:port of one server. The quota applies to each job, in any namespace, whose"
                + " Datastore is at one of them.")
        @Nullable List<String> endpoints,
    @Default("" + DEFAULT_READS)
        @Min(0)
        @Max(MOST_READS)
        @JsonPropertyDescription(
            "The most connections that jobs hold to read from the server. 0 holds every new job"
                + " that would read.")
        @Nullable Integer maxReadConnections,
    @Default("" + DEFAULT_WRITES)
        @Min(0)
        @Max(MOST_WRITES)
        @JsonPropertyDescription(
            "The most connections that jobs hold to write to the server. 0 holds every new job that"
                + " would write.")
        @Nullable Integer maxWriteConnections,
    @Min(1)
        @Max(MOST_READS)
        @JsonPropertyDescription(
            "The most reads, and the most writes, that the jobs of one namespace hold.")
        @Nullable Integer maxPerNamespace,
    @Min(1)
        @Max(ThrottleSpec.MOST_MBPS)
        @JsonPropertyDescription(
            "The most MB a second that all jobs together read from the server. Each read connection"
                + " gets an equal part.")
        @Nullable Double maxReadMbps,
    @JsonPropertyDescription("The namespaces whose jobs may use the server; all if unset.")
        @Nullable NamespaceSelector namespaceSelector,
    @JsonPropertyDescription(
            "FIFO, if unset: jobs start in the order of their arrival. FairShare: namespaces take"
                + " turns.")
        @Nullable Order order) {

  public enum Order {
    FIFO,
    FairShare
  }

  public static final int DEFAULT_READS = 15;
  public static final int DEFAULT_WRITES = 3;
  public static final int MOST_READS = 100_000;
  public static final int MOST_WRITES = 32;
  public static final String ENDPOINT_PATTERN =
      "^([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+\\]):[1-9][0-9]{0,4}$";
}
