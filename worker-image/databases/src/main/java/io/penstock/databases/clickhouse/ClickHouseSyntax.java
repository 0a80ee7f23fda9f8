package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.commons.lang3.StringUtils;

/** ClickHouse's SQL. */
final class ClickHouseSyntax implements Syntax {
  @Override
  public String quote(String name) {
    return '`' + name.replace("\\", "\\\\").replace("`", "\\`") + '`';
  }

  @Override
  public String textLiteral(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  @Override
  public String allRows(TableInfo table) {
    return quote(table.name()) + (table.storage() == TableInfo.Storage.MERGING ? " FINAL" : "");
  }

  @Override
  public String createSchema(String name) {
    return "CREATE DATABASE IF NOT EXISTS " + quote(name);
  }

  @Override
  public boolean schemasAreDatabases() {
    return true;
  }

  /** A bare fraction, or a number beyond 64 bits, would be compared as a double. */
  @Override
  public String keyLiteral(String canonical, ValueType type) {
    if (type instanceof ValueType.Timestamp time) {
      return "toDateTime64("
          + textLiteral(StringUtils.substringBefore(canonical, '+'))
          + ", "
          + time.precision()
          + ", 'UTC')";
    }
    if (type instanceof ValueType.Int range) {
      BigInteger number = new BigInteger(canonical);
      return number.bitLength() < Long.SIZE
          ? number.toString()
          : (range.min().signum() < 0 ? "toInt256('" : "toUInt256('") + number + "')";
    }
    if (type instanceof ValueType.Decimal decimal) {
      return "toDecimal256('"
          + new BigDecimal(canonical).toPlainString()
          + "', "
          + decimal.scale()
          + ")";
    }
    return type instanceof ValueType.Binary
        ? "unhex(" + textLiteral(canonical.substring(2)) + ")"
        : textLiteral(canonical);
  }

  @Override
  public boolean hasTrustedOrder(ValueType type, boolean indexed) {
    return type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Date
        || type instanceof ValueType.Timestamp
        || type instanceof ValueType.Text
        || type instanceof ValueType.Uuid;
  }

  @Override
  public String forReading(String expression, Column column) {
    ValueType type = column.type();
    ClickHouseTypes.checkHasText(column);
    return (type instanceof ValueType.Timestamp
            ? "toString(%1$s, 'UTC')"
            : type instanceof ValueType.Bool
                ? "substring(toString(%1$s), 1, 1)"
                : type instanceof ValueType.Floating
                    ? "multiIf(isNaN(%1$s), 'NaN', isInfinite(%1$s), if(%1$s > 0, 'Infinity',"
                        + " '-Infinity'), toString(%1$s))"
                    : type instanceof ValueType.Binary
                        ? "concat('\\\\x', lower(hex(%1$s)))"
                        : type instanceof ValueType.Opaque ? "toString(%1$s)" : "%1$s")
        .formatted(expression);
  }

  @Override
  public String random() {
    return "randCanonical()";
  }
}
