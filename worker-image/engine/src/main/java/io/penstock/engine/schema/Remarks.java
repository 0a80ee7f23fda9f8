package io.penstock.engine.schema;

import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.util.List;

/**
 * What a look at a destination has found.
 *
 * @param privileges those that the job needs and its login lacks
 * @param obstacles why else a run cannot work, each with its remedy
 * @param notes what a user should know before a run
 */
public record Remarks(List<String> privileges, List<String> obstacles, List<String> notes) {
  public static final Remarks NONE = new Remarks(List.of(), List.of());

  public Remarks(List<String> obstacles, List<String> notes) {
    this(List.of(), obstacles, notes);
  }

  /** Fails if anything stands in the way. */
  public void enforce() {
    if (!privileges.isEmpty()) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          "the destination's login needs to be granted " + String.join(", and ", privileges));
    }
    if (!obstacles.isEmpty()) {
      throw Failure.mismatch(obstacles.get(0));
    }
  }
}
