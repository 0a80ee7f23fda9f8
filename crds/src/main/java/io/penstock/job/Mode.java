package io.penstock.job;

/** What becomes of a row whose key is already in the destination. */
public enum Mode {
  Insert,
  Ignore,
  Upsert,
  Replace,
  Overwrite;

  public boolean usesConflictKey() {
    return this == Ignore || updates();
  }

  public boolean updates() {
    return this == Upsert || this == Replace;
  }
}
