package io.penstock.engine.run;

import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.RunRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A worker's figures at one moment.
 *
 * @param uncommitted its own counts that the record does not have
 * @param moved all that it has read, committed or not, which only grows
 */
public record Snapshot(
    @Nullable RunRecord record,
    Counts uncommitted,
    int threadsRunning,
    Moved moved,
    long bytesPerSecond,
    long rowsPerSecond,
    @Nullable Instant lastProgress) {

  public record Moved(long rows, long bytes, long throttledNanos) {}
}
