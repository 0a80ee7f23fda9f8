package io.penstock.engine.run;

import io.penstock.job.Counts;

/** The committed slices of one of a plan's tables. */
public record TableCounts(int slicesDone, long written, long dirty, long skipped) {
  public static TableCounts of(int slicesDone, Counts counts) {
    return new TableCounts(slicesDone, counts.written(), counts.dirty(), counts.skipped());
  }

  public boolean allDirty() {
    return dirty > 0 && written + skipped == 0;
  }
}
