package io.penstock.engine.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * One try at a run, shared by all its workers. A higher number of the same owner supersedes a
 * lower.
 */
public record Attempt(String owner, int number) {

  /** The attempt's token in the ledger, which also marks its sessions on both servers. */
  public String tag() {
    return "penstock-"
        + UUID.nameUUIDFromBytes((owner + "/" + number).getBytes(UTF_8))
            .toString()
            .replace("-", "")
            .substring(0, 20);
  }
}
