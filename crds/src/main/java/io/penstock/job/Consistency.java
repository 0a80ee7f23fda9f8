package io.penstock.job;

/** Which state of a source a run copies. */
public enum Consistency {
  /** That of one moment. */
  Snapshot,
  /** For each slice, that of the moment when it is read. */
  PerSlice
}
