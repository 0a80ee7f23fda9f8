package io.penstock.engine.value;

import static java.util.Objects.requireNonNull;

/** A value that would not arrive unchanged. It has no stack trace, since dirty rows may be many. */
public final class BadValue extends Exception {
  private static final long serialVersionUID = 1L;

  private final Cause why;

  /** The detail never quotes the value. */
  BadValue(Cause why, String detail) {
    super(detail, null, false, false);
    this.why = why;
  }

  static BadValue invalid(String expected) {
    return new BadValue(Cause.InvalidValue, "the value is not " + expected);
  }

  static BadValue outOfRange() {
    return new BadValue(Cause.OutOfRange, "the value is outside the range of the column's type");
  }

  public Cause why() {
    return why;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
