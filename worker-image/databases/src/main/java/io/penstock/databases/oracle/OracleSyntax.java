package io.penstock.databases.oracle;

import io.penstock.databases.jdbc.JdbcSyntax;
import io.penstock.databases.jdbc.Vendor;
import io.penstock.engine.value.ValueType;
import org.apache.commons.lang3.StringUtils;

/** Oracle's SQL. */
final class OracleSyntax extends JdbcSyntax {
  private static final int WHOLE_SECONDS = "2026-01-31 10:00:00".length();

  OracleSyntax(Vendor vendor) {
    super(vendor);
  }

  /** Against a TIMESTAMP, a DATE column would be converted, and its index passed over. */
  @Override
  public String keyLiteral(String canonical, ValueType type) {
    if (type instanceof ValueType.Timestamp time) {
      String local = StringUtils.substringBefore(canonical, '+');
      return time.precision() == 0 && !time.zoned()
          ? "TO_DATE("
              + textLiteral(StringUtils.left(local, WHOLE_SECONDS))
              + ", 'YYYY-MM-DD HH24:MI:SS')"
          : "TIMESTAMP " + textLiteral(local + (time.zoned() ? " +00:00" : ""));
    }
    return type instanceof ValueType.Binary
        ? "HEXTORAW(" + textLiteral(canonical.substring(2)) + ")"
        : super.keyLiteral(canonical, type);
  }

  @Override
  public String random() {
    return "DBMS_RANDOM.VALUE";
  }
}
