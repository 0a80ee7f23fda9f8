package io.penstock.engine.run;

import io.penstock.engine.Digests;

/**
 * One try at a run, shared by all its workers. A higher number of the same owner supersedes a
 * lower.
 */
public record Attempt(String owner, int number) {

  /** The attempt's token in the ledger, which also marks its sessions on both servers. */
  public String tag() {
    return "penstock-" + Digests.of(owner + "/" + number).substring(0, 20);
  }
}
