package io.penstock.job;

/** How a connection is encrypted and checked. */
public enum TlsMode {
  VerifyFull,
  VerifyCA,
  Require,
  Prefer,
  Disable;

  public boolean verifies() {
    return this == VerifyFull || this == VerifyCA;
  }
}
