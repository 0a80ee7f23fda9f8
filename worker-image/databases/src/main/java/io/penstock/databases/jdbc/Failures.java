package io.penstock.databases.jdbc;

import io.penstock.databases.Server;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Words a database's errors for users. */
final class Failures {
  private Failures() {}

  static Failure connecting(Errors errors, Server server, Role role, SQLException error) {
    String start = "cannot connect to the " + role + ", " + server + ": ";
    String words = errors.message(error);
    Errors.Kind kind = errors.kindOf(error);
    if (kind == Errors.Kind.TLS_NOT_OFFERED) {
      return Failure.permanent(
          Reason.ConnectionFailed,
          start
              + "the server does not offer TLS, and tls.mode is "
              + server.tls()
              + "; switch TLS on in the server, or set tls.mode: Disable in the Datastore if the"
              + " network is trusted");
    }
    Throwable root = error;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      root = cause;
      if (cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException) {
        return untrusted(start, server, cause.getMessage());
      }
    }
    if (error.getCause() == null && words.contains("hostnameverifier")) {
      return untrusted(start, server, "it is not issued to " + server.host());
    }
    return switch (kind) {
      case LOGIN, PERMISSION, MISSING ->
          Failure.permanent(
              Reason.ConnectionFailed,
              start
                  + words
                  + "; check the user name and password in its Secret, its database and its"
                  + " tls.mode");
      default ->
          new Failure(
              Reason.ConnectionFailed,
              Failure.Kind.TRANSIENT,
              start
                  + ofTheNetwork(root).orElse(words)
                  + "; check its host and port, that they are of this product, and that the server"
                  + " is up and takes more connections");
    };
  }

  /**
   * Words the failure of a statement.
   *
   * @param sawRows whether the server's words about data could quote a row
   */
  static Failure of(
      Errors errors, Server server, String doing, boolean sawRows, SQLException error) {
    String start = doing + " on " + server + " failed: ";
    String words = errors.message(error);
    return switch (errors.kindOf(error)) {
      case CONNECTION_LOST ->
          new Failure(
              Reason.ConnectionFailed,
              Failure.Kind.INTERRUPTED,
              start + "the connection was lost (" + words + ")");
      case CONFLICT ->
          new Failure(
              Reason.LockConflict,
              Failure.Kind.INTERRUPTED,
              start + words + "; look for other sessions that use these rows");
      case UNAVAILABLE -> new Failure(Reason.SqlFailed, Failure.Kind.TRANSIENT, start + words);
      case PERMISSION, LOGIN ->
          Failure.permanent(
              Reason.PermissionDenied, start + words + "; grant the login access to every row");
      case MISSING -> Failure.mismatch(start + words);
      case PACKET_TOO_LARGE ->
          Failure.permanent(
              Reason.RowTooLarge,
              start + "a row is larger than the server's max_allowed_packet; raise that");
      case DATA ->
          Failure.permanent(Reason.SqlFailed, start + (sawRows ? withheld(errors, error) : words));
      case TLS_NOT_OFFERED, NEEDS_AUTOCOMMIT, OTHER ->
          Failure.permanent(Reason.SqlFailed, start + words);
    };
  }

  private static Optional<String> ofTheNetwork(Throwable root) {
    if (root instanceof UnknownHostException) {
      return Optional.of("the host name is unknown");
    }
    return root instanceof IOException ? Optional.ofNullable(root.getMessage()) : Optional.empty();
  }

  private static String withheld(Errors errors, SQLException error) {
    Errors.Complaint complaint = errors.complaint(error, List.of());
    String code = error.getErrorCode() == 0 ? "" : ", error " + error.getErrorCode();
    return (complaint == null ? "bad data" : complaint.cause())
        + " (SQLSTATE "
        + error.getSQLState()
        + code
        + "); the server's message is left out because it may quote a row";
  }

  private static Failure untrusted(String start, Server server, @Nullable String why) {
    return Failure.permanent(
        Reason.ConnectionFailed,
        start
            + "tls.mode is "
            + server.tls()
            + " and the server's certificate cannot be verified ("
            + why
            + "); name its authority in tls.ca and use the host name that it is issued to, or lower"
            + " tls.mode");
  }
}
