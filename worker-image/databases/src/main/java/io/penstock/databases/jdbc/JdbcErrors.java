package io.penstock.databases.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.session.Errors;
import io.penstock.engine.value.Cause;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads errors by the standard's states, and by a vendor's codes where those say more. */
public record JdbcErrors(Vendor vendor) implements Errors {
  private static final Set<String> MISSING =
      Set.of(
          "42S02", "42S03", "42S04", "42S22", "42X04", "42X05", "42Y07", "42703", "42704", "42P01");
  private static final Set<Kind> NEVER_QUOTING =
      Set.of(Kind.CONNECTION_LOST, Kind.LOGIN, Kind.PERMISSION, Kind.MISSING);

  @Override
  public Kind kindOf(SQLException thrown) {
    SQLException error = causeOf(thrown);
    String state = requireNonNullElse(error.getSQLState(), "");
    Kind known = vendor.kinds().get(error.getErrorCode());
    if (known != null) {
      return known;
    }
    if (vendor.causes().containsKey(error.getErrorCode())
        || state.startsWith("22")
        || state.startsWith("23")) {
      return Kind.DATA;
    }
    if (state.startsWith("28")
        || (state.equals("08004") && message(error).contains("authentication"))) {
      return Kind.LOGIN;
    }
    if (state.startsWith("08")
        || error instanceof SQLNonTransientConnectionException
        || error instanceof SQLRecoverableException) {
      return Kind.CONNECTION_LOST;
    }
    if (state.startsWith("40")) {
      return Kind.CONFLICT;
    }
    if (state.matches("4250[0-9]")) {
      return Kind.PERMISSION;
    }
    return MISSING.contains(state)
        ? Kind.MISSING
        : state.startsWith("25") ? Kind.READ_ONLY : Kind.OTHER;
  }

  /** H2 adds the statement, which may hold keys. */
  @Override
  public String message(SQLException error) {
    return StringUtils.substringBefore(
        String.valueOf(causeOf(error).getMessage()).lines().findFirst().orElse(""),
        "; SQL statement");
  }

  @Override
  public Wording wordingOf(SQLException error) {
    return NEVER_QUOTING.contains(kindOf(error)) ? Wording.SAFE : Wording.QUOTING;
  }

  @Override
  public Optional<String> remedy(SQLException error) {
    return Optional.empty();
  }

  @Override
  public @Nullable Complaint complaint(SQLException thrown, List<String> columns) {
    if (kindOf(thrown) != Kind.DATA) {
      return null;
    }
    SQLException error = causeOf(thrown);
    Cause standard =
        switch (requireNonNullElse(error.getSQLState(), "")) {
          case "23505" -> Cause.DuplicateKey;
          case "23503", "23506" -> Cause.ForeignKey;
          case "23502" -> Cause.NullNotAllowed;
          case "23513", "23514" -> Cause.CheckConstraint;
          case "22001" -> Cause.TooLong;
          case "22003", "22004", "22008" -> Cause.OutOfRange;
          default -> Cause.InvalidValue;
        };
    return new Complaint(
        vendor.causes().getOrDefault(error.getErrorCode(), standard), null, null, message(error));
  }

  private static SQLException causeOf(SQLException error) {
    return error instanceof BatchUpdateException && error.getNextException() != null
        ? error.getNextException()
        : error;
  }
}
