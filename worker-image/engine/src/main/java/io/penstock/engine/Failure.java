package io.penstock.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.slf4j.LoggerFactory;

/**
 * The one way a run fails. Its message names the cause and the remedy, and holds no row value or
 * password.
 */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What trying again can achieve. */
  public enum Kind {
    /** Nothing, until someone changes something. */
    PERMANENT,
    /** A later attempt may succeed. */
    TRANSIENT,
    /** Only the transaction is lost, so the worker may simply start it again. */
    INTERRUPTED
  }

  private final Reason reason;
  private final Kind kind;

  public Failure(Reason reason, Kind kind, String message) {
    super(message);
    this.reason = reason;
    this.kind = kind;
  }

  public static Failure permanent(Reason reason, String message) {
    return new Failure(reason, Kind.PERMANENT, message);
  }

  public static Failure mismatch(String message) {
    return permanent(Reason.SchemaMismatch, message);
  }

  public static Failure stopped() {
    return new Failure(
        Reason.Stopped, Kind.TRANSIENT, "the worker was stopped; the run can be resumed");
  }

  /**
   * An unforeseen exception may quote a row in its message, so only its class and place are shown.
   */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    String type = thrown.getClass().getName();
    LoggerFactory.getLogger(Failure.class)
        .error("{} at {}", type, Arrays.toString(thrown.getStackTrace()));
    return permanent(
        Reason.InternalError, "unexpected " + type + "; please report it with the worker's log");
  }

  public Reason reason() {
    return reason;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
