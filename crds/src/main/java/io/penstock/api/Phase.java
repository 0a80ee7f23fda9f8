package io.penstock.api;

/** Where a SyncJob stands. */
public enum Phase {
  Pending,
  Running,
  Stopping,
  Suspended,
  Succeeded,
  Failed
}
