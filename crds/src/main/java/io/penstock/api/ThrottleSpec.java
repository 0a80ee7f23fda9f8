package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ThrottleSpec(
    @Min(1) @Max(MOST_MBPS) @JsonPropertyDescription("MB (2^20 bytes) of values read a second.")
        @Nullable Double mbps,
    @Default("Total")
        @JsonPropertyDescription(
            "Total: mbps is the whole job's. PerSlice: each thread gets mbps / concurrency rounded"
                + " up to whole MB, which can add up to more than mbps.")
        @Nullable Policy policy,
    @Min(1) @JsonPropertyDescription("Rows read a second, by the whole job.")
        @Nullable Long rowsPerSecond,
    @Min(1)
        @JsonPropertyDescription(
            "Bytes a second for each thread. It wins over the chart's cluster-wide value.")
        @Nullable Long bytesPerThread,
    @Size(max = MOST_WINDOWS)
        @JsonPropertyDescription(
            "Times at which another mbps applies. Where windows overlap, the lowest applies.")
        @Nullable List<Window> windows) {
  public static final int MOST_MBPS = 1_000_000;
  public static final int MOST_WINDOWS = 64;
  public static final String TIME_PATTERN = "^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$";

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Window(
      @Size(max = 7)
          @JsonPropertyDescription("The days on which the window opens; every day if unset.")
          @Nullable List<Day> days,
      @Required @Pattern(TIME_PATTERN) @JsonPropertyDescription("When it opens, as HH:MM.")
          @Nullable String from,
      @Required
          @Pattern(TIME_PATTERN)
          @JsonPropertyDescription(
              "When it closes, as HH:MM; on the next day unless this is after from.")
          @Nullable String to,
      @Default(DatastoreSpec.DEFAULT_TIME_ZONE)
          @JsonPropertyDescription("The zone of days, from and to.")
          @Nullable String timeZone,
      @Required @Min(1) @Max(MOST_MBPS) @JsonPropertyDescription("The rate while it is open.")
          @Nullable Double mbps) {}

  public enum Policy {
    Total,
    PerSlice
  }

  public enum Day {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun
  }
}
