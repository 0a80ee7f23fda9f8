package io.penstock.databases.session;

import java.util.Locale;

/** Which end of a copy a connection serves. */
public enum Role {
  SOURCE,
  DESTINATION;

  /** Keeps the two ends' sessions apart when they share a server. */
  public String mark(String tag) {
    return tag + (this == SOURCE ? "-r" : "-w");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
