package io.penstock.engine.slice;

import io.penstock.job.Job;
import io.penstock.job.Output;
import io.penstock.job.RateLimits;

/**
 * How many slices a table gets. A slice is what a crash loses, so it is kept small in bytes and in
 * time.
 *
 * @param bytesPerSecond the slowest rate that one of the threads may be held to
 * @param share the table's part of all that the run copies
 * @param forFiles whether large tables get fewer and larger slices, whose files then need no
 *     joining
 */
public record SliceSizing(
    int threads, double bytesPerSecond, double rowsPerSecond, double share, boolean forFiles) {
  /** One more slice may be added, for NULL keys. */
  public static final int MOST_SLICES = 9_999;

  private static final int SLICES_PER_THREAD = 4;
  private static final double MOST_BYTES = 64 << 20;
  private static final double MOST_BYTES_FOR_FILES = 256 << 20;
  private static final double LEAST_BYTES_FOR_FILES = 48 << 20;
  private static final double MOST_SECONDS = 10;

  public static SliceSizing of(Job job, int threads) {
    RateLimits rates = job.channel().rates();
    return new SliceSizing(
        threads,
        rates.slowestThread(threads),
        rates.rows() / threads,
        1,
        job.destination() instanceof Output.Files);
  }

  /** The sizing of one among some tables or shards. Where no size is known, all count alike. */
  public SliceSizing forPart(long bytes, long allBytes, int parts) {
    return new SliceSizing(
        threads,
        bytesPerSecond,
        rowsPerSecond,
        share * (allBytes == 0 ? 1.0 / parts : (double) bytes / (double) allBytes),
        forFiles);
  }

  /** The fewest slices that keep all threads busy to the end. */
  public int fewest() {
    return (int) Math.max(1, Math.round(SLICES_PER_THREAD * threads * share));
  }

  public int slices(long rows, long bytes) {
    double bySize =
        (double) bytes
            / Math.min(forFiles ? MOST_BYTES_FOR_FILES : MOST_BYTES, MOST_SECONDS * bytesPerSecond);
    double byRows = (double) rows / (MOST_SECONDS * rowsPerSecond);
    long least =
        forFiles && bytes > MOST_BYTES_FOR_FILES
            ? Math.min(fewest(), Math.max(threads, (long) (bytes / LEAST_BYTES_FOR_FILES)))
            : fewest();
    long wanted = Math.max(least, (long) Math.ceil(Math.max(bySize, byRows)));
    return (int) Math.max(1, Math.min(Math.min(wanted, rows), MOST_SLICES));
  }
}
