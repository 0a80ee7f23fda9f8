package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;

import io.penstock.job.Reason;

/** A manifest that cannot work. The message names the field and the remedy. */
public final class InvalidSpecException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Reason reason;

  public InvalidSpecException(String message) {
    this(Reason.InvalidSpec, message);
  }

  public InvalidSpecException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
