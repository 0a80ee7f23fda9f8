package io.penstock.files.store;

import java.io.IOException;

/**
 * A store that will not be reached by trying again: a wrong login, certificate, host key or
 * address. The message names the remedy.
 */
public final class Refused extends IOException {
  private static final long serialVersionUID = 1L;

  public Refused(String message) {
    super(message);
  }
}
