package io.penstock.job;

/** How closely the two ends are compared. */
public enum Verify {
  None,
  Count,
  Checksum
}
