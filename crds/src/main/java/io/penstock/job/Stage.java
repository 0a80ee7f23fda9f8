package io.penstock.job;

/** What a pod does other than copy a batch job. Each stage holds other connections. */
public enum Stage {
  /** One worker follows the source's log, and decides when tables must be loaded. */
  Stream,
  /** The workers copy a snapshot of some tables, as a batch job does. */
  Load,
  /** One worker removes what the job has made in its source. */
  Clean,
  /** One worker builds the indexes that an unfinished load has dropped. */
  Restore;

  /**
   * The log and a connection that watches it, or a snapshot and the lock that it is taken under.
   */
  public static final int FEWEST_READS = 2;
}
