package io.penstock.engine.run;

import io.penstock.job.Digests;

/**
 * One try at a run, shared by all its workers. A higher number of the same owner supersedes a
 * lower.
 *
 * @param tag its fencing token in the ledger, which also marks its sessions on both servers
 */
public record Attempt(String owner, int number, String tag) {
  public Attempt(String owner, int number) {
    this(owner, number, "penstock-" + Digests.of(owner + "/" + number).substring(0, 20));
  }
}
