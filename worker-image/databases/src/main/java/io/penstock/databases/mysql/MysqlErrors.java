package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNullElse;

import com.mysql.cj.exceptions.UnableToConnectException;
import com.mysql.cj.jdbc.exceptions.PacketTooBigException;
import io.penstock.databases.session.Errors;
import io.penstock.engine.value.Cause;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads errors and warnings by their numbers, since many share a SQLSTATE. */
final class MysqlErrors implements Errors {
  /** The state that a warning about a row is thrown with. */
  static final String WARNING_STATE = "22000";

  /**
   * SIGNAL can give any number to any text, so only the server's own sentences are known to be
   * safe.
   */
  private static final Pattern NEVER_QUOTING =
      Pattern.compile(
          String.join(
              "|",
              "[A-Z ,]+ command denied to user ",
              "Access denied",
              "Table '[^']*' (doesn't exist|already exists)$",
              "Unknown (column|table|database|collation) '",
              "You have an error in your SQL syntax",
              "Deadlock found when",
              "Lock wait timeout exceeded",
              "Query execution was interrupted",
              "Connection was killed$",
              "Server shutdown in progress$",
              "Table definition has changed",
              "Record has changed since last read",
              "The table '[^']*' is full$",
              "Disk (is )?full",
              "Out of (sort )?memory",
              "The (MySQL|MariaDB) server is running with the ",
              "Running in read-only mode$",
              "Cannot execute statement",
              "Duplicate (column|key) name '",
              "Can't DROP ",
              "Cannot (truncate|drop) ",
              "(FUNCTION|PROCEDURE) \\S+ does not exist$",
              "Illegal mix of collations",
              "Column '[^']*' in [\\w ]+ is ambiguous$",
              "Invalid use of group function$",
              "View '[^']*' references invalid",
              "(Row size too large|Too many columns|Specified key was too long|Identifier name ')",
              "Unable to create or change a table without a primary key",
              "Statement violates GTID consistency",
              "Can't update table '"));

  private static final Pattern CONSTRAINT =
      Pattern.compile("(?s).*(?:for key|CONSTRAINT|Check constraint) [`']([^`']+)[`'].*");

  @Override
  public Kind kindOf(SQLException error) {
    if (error instanceof PacketTooBigException) {
      return Kind.PACKET_TOO_LARGE;
    }
    if (error.getCause() instanceof UnableToConnectException
        && message(error).contains("SSL Connection required")) {
      return Kind.TLS_NOT_OFFERED;
    }
    String state = requireNonNullElse(error.getSQLState(), "");
    return switch (error.getErrorCode()) {
      case 1153, 1301 -> Kind.PACKET_TOO_LARGE;
      case 1205, 1213, 1020, 1317, 1412, 3058 -> Kind.CONFLICT;
      case 1053, 1927, 4031, 3169 -> Kind.CONNECTION_LOST;
      case 1021, 1030, 1037, 1041, 1114 -> Kind.UNAVAILABLE;
      case 1040, 1203, 1226 -> Kind.TOO_MANY_CONNECTIONS;
      case 1290, 1792, 1836 -> Kind.READ_ONLY;
      // A proxy's "unknown command" has the state of a lost connection.
      case 1047 -> Kind.OTHER;
      case 1045, 1130, 1698, 1820, 1862, 3118, 3159, 4151 -> Kind.LOGIN;
      case 1044, 1095, 1142, 1143, 1227, 1370 -> Kind.PERMISSION;
      case 1049, 1054, 1072, 1146 -> Kind.MISSING;
      case 1179, 1568, 1679, 1694 -> Kind.NEEDS_AUTOCOMMIT;
      case 1118,
          1261,
          1262,
          1265,
          1300,
          1366,
          1367,
          1369,
          1411,
          1526,
          1644,
          1977,
          3037,
          3157,
          3643,
          3819,
          3854,
          4025,
          6138 ->
          Kind.DATA;
      default -> {
        if (state.startsWith("08")) {
          yield Kind.CONNECTION_LOST;
        }
        yield (state.startsWith("22") || state.startsWith("23")) && error.getErrorCode() != 1052
            ? Kind.DATA
            : Kind.OTHER;
      }
    };
  }

  @Override
  public String message(SQLException error) {
    return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
  }

  @Override
  public Wording wordingOf(SQLException error) {
    if (error.getErrorCode() == 0 || NEVER_QUOTING.matcher(message(error)).lookingAt()) {
      return Wording.SAFE;
    }
    // A statement that reads no row runs no trigger, so only an unhandled SIGNAL can be a
    // function's.
    return error.getErrorCode() == 1644 ? Wording.FREE : Wording.QUOTING;
  }

  @Override
  public Optional<String> remedy(SQLException error) {
    return Optional.ofNullable(
        switch (error.getErrorCode()) {
          case 1665 -> "set the server's binlog_format to ROW or MIXED";
          case 1197 -> "raise the server's max_binlog_cache_size";
          case 3100, 3231 ->
              "the transaction may be too large for Group Replication; raise the server's"
                  + " group_replication_transaction_size_limit";
          default -> null;
        });
  }

  @Override
  public @Nullable Complaint complaint(SQLException error, List<String> columns) {
    if (kindOf(error) != Kind.DATA) {
      return null;
    }
    Cause cause =
        switch (error.getErrorCode()) {
          case 1062, 1586 -> Cause.DuplicateKey;
          case 1216, 1217, 1451, 1452 -> Cause.ForeignKey;
          case 1048, 1263 -> Cause.NullNotAllowed;
          case 3819, 4025, 1526 -> Cause.CheckConstraint;
          case 1406, 1118 -> Cause.TooLong;
          case 1264, 1690 -> Cause.OutOfRange;
          case 1644 -> Cause.RefusedByTrigger;
          default -> Cause.InvalidValue;
        };
    // The names are only in the message, which the session pins to English.
    String message = String.valueOf(error.getMessage());
    Matcher constraint = CONSTRAINT.matcher(message);
    if (constraint.matches()) {
      String name = constraint.group(1);
      return new Complaint(cause, null, name.substring(name.indexOf('.') + 1), message);
    }
    String named =
        message.substring(Math.max(0, message.toLowerCase(Locale.ROOT).lastIndexOf("column ")));
    String column =
        columns.stream()
            .filter(
                name ->
                    Pattern.compile("[`'.]" + Pattern.quote(name) + "[`'](?!\\.[`'])")
                        .matcher(named)
                        .find())
            .findFirst()
            .orElse(null);
    return new Complaint(cause, column, null, message);
  }
}
