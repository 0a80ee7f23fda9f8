package io.penstock.databases.session;

import io.penstock.engine.value.Cause;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a database's errors by their codes. */
public interface Errors {

  enum Kind {
    /** A row's data. The message may quote it. */
    DATA,
    CONNECTION_LOST,
    /** A deadlock, a lock timeout or a cancelled statement. */
    CONFLICT,
    /** The server is out of something. */
    UNAVAILABLE,
    /** The server, the database or the login has as many connections as it may. */
    TOO_MANY_CONNECTIONS,
    READ_ONLY,
    LOGIN,
    TLS_NOT_OFFERED,
    PERMISSION,
    /** An unknown table, column or schema. */
    MISSING,
    PACKET_TOO_LARGE,
    /** The statement cannot run inside a transaction. */
    NEEDS_AUTOCOMMIT,
    OTHER
  }

  Kind kindOf(SQLException error);

  /** The server's words, without the details that it adds. */
  String message(SQLException error);

  /** How far those words can be trusted not to hold a row's value. */
  Wording wordingOf(SQLException error);

  enum Wording {
    /** They name only what the statement or the catalog does. */
    SAFE,
    /** They may quote a value. */
    QUOTING,
    /** A trigger or function chose them, so any part may be a value. */
    FREE
  }

  /** What to change in the server, for the few errors whose own words do not say. */
  Optional<String> remedy(SQLException error);

  /** What the server refused in a row, or null if the error is not about data. */
  @Nullable Complaint complaint(SQLException error, List<String> columns);

  /** A refusal as the server words it. It names a column, a constraint, or neither. */
  record Complaint(
      Cause cause, @Nullable String column, @Nullable String constraint, String detail) {}
}
