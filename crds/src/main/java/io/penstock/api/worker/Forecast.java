package io.penstock.api.worker;

import org.jspecify.annotations.Nullable;

/** What a run's counts say about the rest of it. */
record Forecast(WorkerReport.Plan plan, long rowsCommitted, long rowsRead) {
  /** A tail is skewed once its slices have each yielded this many times an earlier slice's rows. */
  private static final int SKEW = 2;

  /** At most 99, since only success makes a run whole. */
  int percentDone() {
    if (slicesLeft() == 0) {
      return 99;
    }
    return rowsExpected() == 0 ? 0 : (int) Math.min(99, 100 * rowsRead / rowsExpected());
  }

  /** Null if nothing moves, or if the rows have outrun every estimate. */
  @Nullable Long secondsRemaining(long rowsPerSecond) {
    long rowsLeft = rowsExpected() - rowsRead;
    return slicesLeft() == 0 || rowsLeft <= 0 || rowsPerSecond == 0
        ? null
        : (rowsLeft + rowsPerSecond - 1) / rowsPerSecond;
  }

  /** How many of so many threads a skewed tail has left without a slice. */
  int idleThreads(int threads) {
    boolean skewed =
        slicesLeft() > 0
            && plan.slicesDone() > 0
            && (rowsRead - rowsCommitted) / slicesLeft() > SKEW * rowsCommitted / plan.slicesDone();
    return skewed ? Math.max(0, threads - slicesLeft()) : 0;
  }

  private int slicesLeft() {
    return plan.slices() - plan.slicesDone();
  }

  /** The source's estimate, unless the slices so far show it to be low. */
  private long rowsExpected() {
    long bySlices = plan.slicesDone() == 0 ? 0 : rowsCommitted * plan.slices() / plan.slicesDone();
    return Math.max(plan.rowsEstimated(), bySlices);
  }
}
