package io.penstock.cli.run;

import io.penstock.api.SyncJobSpec;

/** A job from the command line's files, ready to connect. */
public record LocalJob(SyncJobSpec spec, Wiring wiring) {

  public String name() {
    return wiring.job().name();
  }
}
