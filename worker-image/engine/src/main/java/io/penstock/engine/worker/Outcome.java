package io.penstock.engine.worker;

import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import org.jspecify.annotations.Nullable;

/** How a worker ended. With no failure kind, the run has succeeded. */
public record Outcome(Reason reason, Failure.@Nullable Kind failure, String message) {

  public static Outcome of(Failure failure) {
    return new Outcome(failure.reason(), failure.kind(), failure.getMessage());
  }

  public boolean succeeded() {
    return failure == null;
  }
}
