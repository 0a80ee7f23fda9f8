package io.penstock.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.job.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * The one way a run fails. Its message names the cause and the remedy, and holds no row value or
 * password.
 */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MOST_TABLES_NAMED = 10;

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

  private final transient List<String> tables;

  public Failure(Reason reason, Kind kind, String message) {
    this(reason, kind, message, List.of());
  }

  private Failure(Reason reason, Kind kind, String message, List<String> tables) {
    super(message);
    this.tables = tables;
    this.reason = reason;
    this.kind = kind;
  }

  public static Failure permanent(Reason reason, String message) {
    return new Failure(reason, Kind.PERMANENT, message);
  }

  public static Failure mismatch(String message) {
    return permanent(Reason.SchemaMismatch, message);
  }

  /** The failures of some of a run's tables, by name, as one that has the first's reason. */
  public static Failure ofTables(Map<String, Failure> failures) {
    List<String> names = List.copyOf(failures.keySet());
    Failure first = failures.values().iterator().next();
    String others =
        names.size() == 1
            ? ""
            : names.size()
                + " tables fail ("
                + names.stream().limit(MOST_TABLES_NAMED).collect(joining(", "))
                + (names.size() > MOST_TABLES_NAMED ? " and more" : "")
                + "). First, ";
    return new Failure(
        first.reason,
        first.kind,
        others + "table " + names.get(0) + ": " + first.getMessage(),
        names);
  }

  public static Failure superseded() {
    return new Failure(
        Reason.Superseded,
        Kind.TRANSIENT,
        "another attempt has taken this run over; make sure that only one job or command runs it");
  }

  public static Failure destinationChanged(String finding) {
    return permanent(
        Reason.DestinationChanged, finding + "; set a new runKey to copy everything again");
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

  public Failure inTables(List<String> names) {
    return new Failure(reason, kind, getMessage(), names);
  }

  /** The tables that it is about, if the run has several. */
  public List<String> tables() {
    return tables;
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

  /**
   * Takes a step for each table. Where there are several, it goes on past a failure so as to name
   * all that fail.
   */
  public static <A, T> List<T> forEach(
      List<A> tables, Function<A, String> name, Function<A, T> step) {
    List<T> results = new ArrayList<>();
    Map<String, Failure> failures = new LinkedHashMap<>();
    for (A table : tables) {
      try {
        results.add(step.apply(table));
      } catch (Failure e) {
        if (tables.size() == 1
            || e.kind() != Kind.PERMANENT
            || e.reason() == Reason.ConnectionFailed) {
          throw e;
        }
        failures.put(name.apply(table), e);
      }
    }
    if (!failures.isEmpty()) {
      throw ofTables(failures);
    }
    return results;
  }

  public static Failure specChanged(String what) {
    return permanent(
        Reason.SpecChanged,
        what
            + " has changed since this run was planned; undo the edit to carry on, or set a new"
            + " runKey to start a new run");
  }
}
