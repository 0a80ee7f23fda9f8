package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What the operator must remember about a run between its attempts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RunMemo(
    @JsonPropertyDescription("A digest of what the latest attempt copies.")
        @Nullable String fingerprint,
    @JsonPropertyDescription("A digest of the latest attempt's settings.")
        @Nullable String settings,
    @JsonPropertyDescription("Whether the run has a plan in its ledger.") boolean planned,
    @JsonPropertyDescription(
            "The value of the annotation penstock.io/retry that was last acted on.")
        @Nullable String retry,
    @JsonPropertyDescription("Transient failures in a row with no progress.") int failures,
    @JsonPropertyDescription("The slices done at the last such failure.") int slicesAtFailure,
    @JsonPropertyDescription("When the back-off after it ends.") @Nullable String retryTime,
    @JsonPropertyDescription("The time that earlier attempts count against deadlineMinutes.")
        long activeSeconds) {

  public static RunMemo fresh(@Nullable String retry) {
    return new RunMemo(null, null, false, retry, 0, 0, null, 0);
  }

  public RunMemo attempting(String newFingerprint, @Nullable String newSettings) {
    return new RunMemo(
        newFingerprint,
        newSettings,
        planned,
        retry,
        failures,
        slicesAtFailure,
        null,
        activeSeconds);
  }

  public RunMemo withSettings(@Nullable String newSettings) {
    return new RunMemo(
        fingerprint,
        newSettings,
        planned,
        retry,
        failures,
        slicesAtFailure,
        retryTime,
        activeSeconds);
  }

  public RunMemo withPlan() {
    return new RunMemo(
        fingerprint, settings, true, retry, failures, slicesAtFailure, retryTime, activeSeconds);
  }

  public RunMemo withRetry(@Nullable String newRetry) {
    return new RunMemo(
        fingerprint,
        settings,
        planned,
        newRetry,
        failures,
        slicesAtFailure,
        retryTime,
        activeSeconds);
  }

  /** A failed run goes on with its retries and its deadline renewed. */
  public RunMemo renewed() {
    return new RunMemo(fingerprint, settings, planned, retry, 0, 0, null, 0);
  }

  /** Counts a transient failure. Progress since the last one starts the count again. */
  public RunMemo failed(int slicesDone, Instant now) {
    int count = slicesDone > slicesAtFailure ? 1 : failures + 1;
    long pause = Math.min(300, 2 * (long) Math.pow(3, Math.min(count - 1, 5)));
    String until = now.plusSeconds(pause).truncatedTo(ChronoUnit.MILLIS).toString();
    return new RunMemo(
        fingerprint, settings, planned, retry, count, slicesDone, until, activeSeconds);
  }

  public RunMemo afterWorking(Duration time) {
    return new RunMemo(
        fingerprint,
        settings,
        planned,
        retry,
        failures,
        slicesAtFailure,
        retryTime,
        activeSeconds + time.toSeconds());
  }
}
