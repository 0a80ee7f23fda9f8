package io.penstock.engine.run;

import io.penstock.job.Counts;

/** The slices that are done, of a run or of one of its tables. */
public record Committed(int slices, Counts counts) {
  public static final Committed NONE = new Committed(0, Counts.ZERO);

  public Committed plus(Committed other) {
    return new Committed(slices + other.slices, counts.plus(other.counts));
  }

  public Committed minus(Committed other) {
    return new Committed(slices - other.slices, counts.minus(other.counts));
  }
}
