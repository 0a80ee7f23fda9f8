package io.penstock.engine.run;

/** How closely the two ends are compared. */
public enum VerifyLevel {
  COUNT,
  CHECKSUM
}
