package io.penstock.databases.session;

import java.sql.SQLException;

/** A server that answers, and that Penstock cannot work with. The message names the remedy. */
public final class UnsuitableServer extends SQLException {
  private static final long serialVersionUID = 1L;

  public UnsuitableServer(String message) {
    super(message);
  }

  public static UnsuitableServer tooOld(String found, String lowest, Role role) {
    return new UnsuitableServer(
        String.format(
            "the server is %s, which is too old: a %s needs %s or later; upgrade it",
            found, role, lowest));
  }
}
