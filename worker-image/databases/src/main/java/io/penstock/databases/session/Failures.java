package io.penstock.databases.session;

import io.penstock.databases.session.Sessions.UnsuitableServer;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Words a database's errors for users. */
record Failures(Errors errors, Server server) {

  Failure connecting(SQLException error) {
    String start = "cannot connect to the " + server.role() + ", " + server + ": ";
    String words = errors.message(error);
    Errors.Kind kind = errors.kindOf(error);
    if (error instanceof UnsuitableServer) {
      return Failure.permanent(Reason.ConnectionFailed, start + error.getMessage());
    }
    if (kind == Errors.Kind.TLS_NOT_OFFERED) {
      return Failure.permanent(
          Reason.ConnectionFailed,
          String.format(
              "%sthe server does not offer TLS, and tls.mode is %s; switch TLS on in the server, or"
                  + " set tls.mode: Disable in the Datastore (in a URL, ?sslmode=disable) if the"
                  + " network is trusted",
              start, server.tls()));
    }
    Throwable root = error;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      root = cause;
      if (cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException) {
        return untrusted(start, cause.getMessage());
      }
    }
    if (error.getCause() == null && words.contains("hostnameverifier")) {
      return untrusted(start, "it is not issued to " + server.location().address().host());
    }
    return switch (kind) {
      case LOGIN ->
          Failure.permanent(
              Reason.ConnectionFailed,
              start + words + "; check the user name and password in its Secret, and its tls.mode");
      case PERMISSION ->
          Failure.permanent(
              Reason.ConnectionFailed,
              start + words + "; check the database's name, and that the login may use it");
      case MISSING ->
          Failure.permanent(
              Reason.ConnectionFailed,
              start + words + "; create the database, or correct its name");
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
   * @param known whether a text that the server quotes is no row's value
   */
  Failure of(String doing, Predicate<String> known, SQLException error) {
    String start = doing + " on " + server + " failed: ";
    String words = mayShow(known, error) ? errors.message(error) : withheld(error);
    Optional<String> remedy = errors.remedy(error);
    return switch (errors.kindOf(error)) {
      case CONNECTION_LOST ->
          new Failure(
              Reason.ConnectionFailed,
              Failure.Kind.INTERRUPTED,
              start + "the connection was lost (" + words + ")" + advice(remedy));
      case CONFLICT ->
          new Failure(
              Reason.LockConflict,
              Failure.Kind.INTERRUPTED,
              start + words + "; " + remedy.orElse("look for other sessions that use these rows"));
      case UNAVAILABLE, TOO_MANY_CONNECTIONS ->
          new Failure(Reason.SqlFailed, Failure.Kind.TRANSIENT, start + words + advice(remedy));
      // The next attempt connects anew, and so reaches the new primary after a failover.
      case READ_ONLY ->
          server.role() == Role.SOURCE
              ? Failure.permanent(Reason.SqlFailed, start + words + "; a source is only read")
              : new Failure(
                  Reason.SqlFailed,
                  Failure.Kind.TRANSIENT,
                  start
                      + words
                      + "; the destination is read-only, so name its primary or wait for its"
                      + " failover to end");
      case PERMISSION, LOGIN ->
          Failure.permanent(
              Reason.PermissionDenied,
              start + words + "; check the name, and grant the login that right, on every row");
      case MISSING -> Failure.mismatch(start + words);
      case PACKET_TOO_LARGE ->
          Failure.permanent(
              Reason.RowTooLarge,
              start + "a row is larger than the server's max_allowed_packet; raise that");
      case DATA, TLS_NOT_OFFERED, NEEDS_AUTOCOMMIT, OTHER ->
          Failure.permanent(Reason.SqlFailed, start + words + advice(remedy));
    };
  }

  private static String advice(Optional<String> remedy) {
    return remedy.map(words -> "; " + words).orElse("");
  }

  private boolean mayShow(Predicate<String> known, SQLException error) {
    String words = errors.message(error);
    int first = StringUtils.indexOfAny(words, "'\"");
    int last = Math.max(words.lastIndexOf('\''), words.lastIndexOf('"'));
    return switch (errors.wordingOf(error)) {
      case SAFE -> true;
      case QUOTING -> known.test(first < last ? words.substring(first + 1, last) : words);
      case FREE -> false;
    };
  }

  private static Optional<String> ofTheNetwork(Throwable root) {
    if (root instanceof UnknownHostException) {
      return Optional.of("the host name is unknown");
    }
    return root instanceof IOException ? Optional.ofNullable(root.getMessage()) : Optional.empty();
  }

  private String withheld(SQLException error) {
    Errors.Complaint complaint = errors.complaint(error, List.of());
    String code = error.getErrorCode() == 0 ? "" : ", error " + error.getErrorCode();
    return (complaint == null ? "an error" : complaint.cause())
        + " (SQLSTATE "
        + error.getSQLState()
        + code
        + "); the server's message is left out because it may quote a row, and its log has it";
  }

  private Failure untrusted(String start, @Nullable String why) {
    return Failure.permanent(
        Reason.ConnectionFailed,
        String.format(
            "%stls.mode is %s and the server's certificate cannot be verified (%s); name its"
                + " authority in tls.ca and use the host name that it is issued to, or lower"
                + " tls.mode",
            start, server.tls(), why));
  }
}
