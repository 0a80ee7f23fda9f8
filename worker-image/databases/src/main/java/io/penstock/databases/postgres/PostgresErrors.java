package io.penstock.databases.postgres;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.session.Errors;
import io.penstock.engine.value.Cause;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads errors by SQLSTATE. */
final class PostgresErrors implements Errors {
  /**
   * The server's functions that pass on the words of a procedural language or of another server.
   */
  private static final Pattern RELAYING =
      Pattern.compile("exec_stmt_(raise|assert)|PLy_.*|plperl_.*|.*tcl_.*|dblink_.*|pgfdw_.*");

  /** About the connection, the transaction, resources, or an object that is in the way. */
  private static final Pattern NEVER_QUOTING =
      Pattern.compile("(08|25|28|2B|2D|3D|40|53|55|57|58)...|42(P07|P10|P16|701|710|809)");

  private static final Pattern CHECKING_RIGHTS =
      Pattern.compile("aclcheck_error.*|check_enable_rls");

  @Override
  public Kind kindOf(SQLException error) {
    String state = state(error);
    return switch (state) {
      // The driver also gives this state when the server asks for a password and there is none.
      case "08004" -> message(error).contains("SSL") ? Kind.TLS_NOT_OFFERED : Kind.LOGIN;
      case "57P01", "57P02", "57P04", "57P05", "25P03", "25P04" -> Kind.CONNECTION_LOST;
      case "55P03", "57014" -> Kind.CONFLICT;
      case "57P03" -> Kind.UNAVAILABLE;
      case "53300" -> Kind.TOO_MANY_CONNECTIONS;
      case "25006" -> Kind.READ_ONLY;
      case "42501" -> Kind.PERMISSION;
      case "42P01", "42703", "3F000", "3D000" -> Kind.MISSING;
      case "25001", "2D000", "55P04" -> Kind.NEEDS_AUTOCOMMIT;
      default ->
          switch (state.substring(0, 2)) {
            case "08" -> Kind.CONNECTION_LOST;
            case "40" -> Kind.CONFLICT;
            case "53", "58" -> Kind.UNAVAILABLE;
            case "28" -> Kind.LOGIN;
            case "21", "22", "23", "44", "P0" -> Kind.DATA;
            default -> kindByOrigin(error);
          };
    };
  }

  @Override
  public String message(SQLException error) {
    ServerErrorMessage server = fromServer(error);
    if (server == null) {
      return String.valueOf(error.getMessage());
    }
    boolean hinted = server.getHint() != null && state(error).startsWith("42");
    return server.getMessage() + (hinted ? " (" + server.getHint() + ")" : "");
  }

  @Override
  public Wording wordingOf(SQLException error) {
    ServerErrorMessage server = fromServer(error);
    if (server == null) {
      return Wording.SAFE;
    }
    String routine = String.valueOf(server.getRoutine());
    if (RELAYING.matcher(routine).matches()) {
      return Wording.FREE;
    }
    boolean pointsIntoTheStatement = server.getPosition() > 0 && kindOf(error) != Kind.DATA;
    return pointsIntoTheStatement
            || NEVER_QUOTING.matcher(state(error)).matches()
            || CHECKING_RIGHTS.matcher(routine).matches()
        ? Wording.SAFE
        : Wording.QUOTING;
  }

  @Override
  public Optional<String> remedy(SQLException error) {
    ServerErrorMessage server = fromServer(error);
    // A transaction that only reads committed rows loses a conflict to nothing but recovery.
    if (server != null
        && state(error).startsWith("40")
        && String.valueOf(server.getRoutine()).matches("Process\\w*Interrupts?")) {
      return Optional.of(
          "the standby gave way to its primary's changes; set hot_standby_feedback = on or raise"
              + " max_standby_streaming_delay on it, or read from the primary");
    }
    return server != null && String.valueOf(server.getHint()).contains("max_locks_per_transaction")
        ? Optional.of(
            "raise the server's max_locks_per_transaction, or share the tables among several jobs")
        : Optional.empty();
  }

  @Override
  public @Nullable Complaint complaint(SQLException error, List<String> columns) {
    ServerErrorMessage server = fromServer(error);
    if (server == null) {
      return null;
    }
    String where = requireNonNullElse(server.getWhere(), "");
    String column =
        server.getColumn() != null && (!isRaised(error) || columns.contains(server.getColumn()))
            ? server.getColumn()
            : columns.stream()
                .filter(name -> where.contains(" " + name + ": "))
                .min(Comparator.comparingInt(name -> where.indexOf(" " + name + ": ")))
                .orElse(null);
    String state = state(error);
    // Some types' parsers report bad input as a syntax error or a limit.
    boolean parsing =
        column != null
            && kindOf(error) != Kind.PERMISSION
            && (state.startsWith("42") || state.startsWith("54"));
    if (kindOf(error) != Kind.DATA && !parsing && !state.equals("54000")) {
      return null;
    }
    Cause cause =
        switch (state) {
          case "23505", "21000" -> Cause.DuplicateKey;
          case "23503" -> Cause.ForeignKey;
          case "23502" -> Cause.NullNotAllowed;
          case "23514", "23P01" -> Cause.CheckConstraint;
          case "22001", "54000" -> Cause.TooLong;
          case "22003", "22008" -> Cause.OutOfRange;
          default -> isRaised(error) ? Cause.RefusedByTrigger : Cause.InvalidValue;
        };
    return new Complaint(
        cause, column, server.getConstraint(), String.valueOf(server.getMessage()));
  }

  private static Kind kindByOrigin(SQLException error) {
    if (isRaised(error)) {
      return Kind.DATA;
    }
    return lostSocket(error) ? Kind.CONNECTION_LOST : Kind.OTHER;
  }

  private static String state(SQLException error) {
    return requireNonNullElse(error.getSQLState(), "00000");
  }

  private static boolean isRaised(SQLException error) {
    ServerErrorMessage server = fromServer(error);
    return server != null && "exec_stmt_raise".equals(server.getRoutine());
  }

  /** The driver reports a COPY whose connection has gone as being in the wrong state. */
  private static boolean lostSocket(SQLException error) {
    return fromServer(error) == null
        && (error.getCause() instanceof IOException || state(error).equals("55000"));
  }

  private static @Nullable ServerErrorMessage fromServer(SQLException error) {
    return error instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
  }
}
