package io.penstock.job;

/** What becomes of a row whose key is already in the destination. */
public enum Mode {
  Insert,
  Ignore,
  Upsert,
  Replace,
  Overwrite,
  Mirror;

  public boolean usesConflictKey() {
    return this == Ignore || updates();
  }

  public boolean updates() {
    return this == Upsert || this == Replace || this == Mirror;
  }

  /** Whether the rows that the source lacks go. */
  public boolean deletes() {
    return this == Overwrite || this == Mirror;
  }
}
