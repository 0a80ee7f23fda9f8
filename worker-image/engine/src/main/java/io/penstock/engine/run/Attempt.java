package io.penstock.engine.run;

import io.penstock.job.Digests;
import java.util.UUID;

/**
 * One try at a run, shared by all its workers. A higher number of the same owner supersedes a
 * lower.
 *
 * @param tag its fencing token in the ledger, which also marks its sessions on both servers
 */
public record Attempt(String owner, int number, String tag) {
  private static final String COMMAND = "command-";

  public Attempt(String owner, int number) {
    this(owner, number, "penstock-" + Digests.of(owner + "/" + number).substring(0, 20));
  }

  /** An owner for the attempts of one command. */
  public static String newCommand() {
    return COMMAND + UUID.randomUUID();
  }

  /** A command gives way to whoever takes its run over, where a SyncJob takes it back. */
  public boolean givesWay() {
    return owner.startsWith(COMMAND);
  }
}
