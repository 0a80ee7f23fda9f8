package io.penstock.engine.runtime;

import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.job.Counts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A worker's figures at one moment.
 *
 * @param uncommitted its own counts that the record does not have
 * @param moved all that it has read, committed or not, which only grows
 * @param tables the counts of the plan's tables as it last read them; none before that
 */
public record WorkerProgress(
    @Nullable RunRecord record,
    @Nullable RunPlan plan,
    Counts uncommitted,
    int threadsRunning,
    Moved moved,
    long bytesPerSecond,
    long rowsPerSecond,
    @Nullable Instant lastProgress,
    List<Committed> tables,
    List<String> failedTables,
    Map<String, TableTime> tableTimes) {
  /** From the start of the first slice that this worker took of a table to the end of its last. */
  public record TableTime(Duration elapsed, boolean underWay) {}

  public record Moved(long rows, long bytes, long throttledNanos) {}
}
