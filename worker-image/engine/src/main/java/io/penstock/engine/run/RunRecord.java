package io.penstock.engine.run;

import io.penstock.job.Counts;
import io.penstock.job.Reason;
import org.jspecify.annotations.Nullable;

/**
 * A run as its ledger has it.
 *
 * @param counts of committed slices only
 * @param finishedBy the owner of the attempt that completed the run
 * @param failure what a worker of the current attempt recorded to stop its peers
 */
public record RunRecord(
    String runKey,
    @Nullable RunPlan plan,
    int slices,
    int slicesDone,
    Counts counts,
    @Nullable String finishedBy,
    @Nullable Verdict failure) {

  /** A failure, with the dirty rows that caused it and were rolled back. */
  public record Verdict(Reason reason, String message, long dirty) {}

  public boolean copied() {
    return plan != null && slicesDone == slices;
  }
}
