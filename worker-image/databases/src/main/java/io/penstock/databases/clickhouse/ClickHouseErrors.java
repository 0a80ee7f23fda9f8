package io.penstock.databases.clickhouse;

import io.penstock.databases.session.Errors;
import io.penstock.engine.value.Cause;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads errors by ClickHouse's own codes. */
final class ClickHouseErrors implements Errors {
  static final int UNKNOWN_TABLE = 60;
  private static final int VIOLATED_CONSTRAINT = 469;

  @Override
  public Kind kindOf(SQLException error) {
    if (error.getCause() instanceof SSLException
        && message(error).contains("unrecognized SSL message")) {
      return Kind.TLS_NOT_OFFERED;
    }
    return switch (error.getErrorCode()) {
      case 0 ->
          "28000".equals(error.getSQLState())
              ? Kind.LOGIN
              : "08006".equals(error.getSQLState()) ? Kind.CONNECTION_LOST : Kind.OTHER;
      case 209, 210 -> Kind.CONNECTION_LOST;
      case 192, 193, 194, 195, 516 -> Kind.LOGIN;
      case 164, 452, 497 -> Kind.PERMISSION;
      case 16, 47, UNKNOWN_TABLE, 81 -> Kind.MISSING;
      case 394, 473 -> Kind.CONFLICT;
      case 202, 241, 243, 252 -> Kind.UNAVAILABLE;
      case 6, 26, 27, 38, 41, 69, 72, 117, 130, 131, 349, 376, VIOLATED_CONSTRAINT, 675, 676, 691 ->
          Kind.DATA;
      default -> Kind.OTHER;
    };
  }

  /** The rest may repeat the statement, with its keys. */
  @Override
  public String message(SQLException error) {
    return StringUtils.substringBefore(
        String.valueOf(error.getMessage()).lines().findFirst().orElse(""), " in scope ");
  }

  @Override
  public Wording wordingOf(SQLException error) {
    return Set.of(Kind.DATA, Kind.OTHER).contains(kindOf(error)) ? Wording.QUOTING : Wording.SAFE;
  }

  @Override
  public Optional<String> remedy(SQLException error) {
    return Optional.of(
            "the table's columns, keys or indexes have changed during the run; set a new runKey")
        .filter(words -> error.getErrorCode() == 122);
  }

  @Override
  public @Nullable Complaint complaint(SQLException error, List<String> columns) {
    return kindOf(error) == Kind.DATA
        ? new Complaint(
            error.getErrorCode() == VIOLATED_CONSTRAINT
                ? Cause.CheckConstraint
                : Cause.InvalidValue,
            null,
            null,
            message(error))
        : null;
  }
}
