package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;

import io.penstock.api.Reasons;

/** A manifest that cannot work. The message names the field and the remedy. */
public final class InvalidSpecException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;

  public InvalidSpecException(String message) {
    this(Reasons.INVALID_SPEC, message);
  }

  public InvalidSpecException(String reason, String message) {
    super(message);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
