package io.penstock.databases.sqlserver;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.jdbc.JdbcSyntax;
import io.penstock.databases.jdbc.Vendor;
import io.penstock.engine.value.ValueType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Transact-SQL. */
final class SqlServerSyntax extends JdbcSyntax {
  private static final Pattern TIME =
      Pattern.compile("(\\S+) (\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d+))?.*");

  SqlServerSyntax(Vendor vendor) {
    super(vendor);
  }

  @Override
  public String quote(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  /** The server drops a backslash together with a line break that follows it. */
  @Override
  public String textLiteral(String text) {
    return "N" + super.textLiteral(text).replaceAll("\\\\(?=\\r?\\n)", "\\\\' + N'");
  }

  @Override
  public String limit(String query, long rows) {
    return query.replaceFirst("^SELECT (DISTINCT )?", "$0TOP " + rows + " ");
  }

  /**
   * Only with a T does a time mean the same in every language, and a datetime takes no fourth
   * digit.
   */
  @Override
  public String keyLiteral(String canonical, ValueType type) {
    Matcher parts = TIME.matcher(canonical);
    if (type instanceof ValueType.Timestamp time && parts.matches()) {
      String fraction = StringUtils.left(requireNonNullElse(parts.group(3), ""), time.precision());
      return "'"
          + parts.group(1)
          + "T"
          + parts.group(2)
          + (fraction.isEmpty() ? "" : "." + fraction)
          + (time.zoned() ? "Z'" : "'");
    }
    return type instanceof ValueType.Binary
        ? "0x" + canonical.substring(2)
        : super.keyLiteral(canonical, type);
  }

  /** A plain RAND() has one value for the whole query. */
  @Override
  public String random() {
    return "RAND(CHECKSUM(NEWID()))";
  }

  @Override
  public String withoutWaiting(String columns, String table, String condition) {
    return super.withoutWaiting(columns, table + " WITH (READPAST, READCOMMITTEDLOCK)", condition);
  }
}
