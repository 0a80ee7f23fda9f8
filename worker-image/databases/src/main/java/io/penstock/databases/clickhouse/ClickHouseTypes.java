package io.penstock.databases.clickhouse;

import io.penstock.engine.Failure;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** What ClickHouse's types hold, and which of them holds a source's values. */
final class ClickHouseTypes {
  private static final Pattern WRAPPED =
      Pattern.compile(
          "(?:LowCardinality|Nullable|SimpleAggregateFunction\\(\\w+,)[( ](.*)\\)", Pattern.DOTALL);
  private static final Pattern PARTS =
      Pattern.compile("([A-Za-z]+)(\\d*)(?:\\((\\d*)(?:, (\\d+))?.*)?", Pattern.DOTALL);
  private static final Pattern LABEL = Pattern.compile("'((?:[^'\\\\]|\\\\.)*+)' = -?\\d+");

  /** The first and last day that a type holds whole. */
  record Days(String first, String last) {}

  private ClickHouseTypes() {}

  static Column column(String name, String declared) {
    return new Column(
        name,
        typeOf(baseOf(declared)),
        declared,
        declared.matches("(?s)(LowCardinality\\(|SimpleAggregateFunction\\(\\w+, )?Nullable\\(.*"));
  }

  static String baseOf(String declared) {
    Matcher inner = WRAPPED.matcher(declared);
    return inner.matches() ? baseOf(inner.group(1)) : declared;
  }

  /** The server moves any other day to the nearest of these. */
  static Optional<Days> daysOf(Column column) {
    String base = baseOf(column.declaredType());
    if (base.startsWith("Date32") || base.startsWith("DateTime64")) {
      return Optional.of(
          new Days("1900-01-01", base.startsWith("DateTime64(9") ? "2262-04-10" : "2299-12-31"));
    }
    return Optional.of(new Days("1970-01-01", base.equals("Date") ? "2149-06-06" : "2106-02-06"))
        .filter(days -> base.startsWith("Date"));
  }

  /** The server pads any shorter value. */
  static OptionalLong fixedBytesOf(Column column) {
    String base = baseOf(column.declaredType());
    return base.startsWith("FixedString(")
        ? OptionalLong.of(Long.parseLong(base.replaceAll("\\D", "")))
        : OptionalLong.empty();
  }

  static void checkHasText(Column column) {
    if (column.declaredType().matches("(?s).*\\bAggregateFunction\\(.*")) {
      throw Failure.mismatch(
          "column \""
              + column.name()
              + "\" holds the states of an aggregate, which have no text; leave it out of"
              + " spec.columns, or read it with an expression such as finalizeAggregation");
    }
  }

  static String nameFor(ValueType type) {
    if (type instanceof ValueType.Int range) {
      boolean unsigned = range.min().signum() >= 0;
      int bits = Math.max(range.min().bitLength(), range.max().bitLength()) + (unsigned ? 0 : 1);
      return (unsigned ? "UInt" : "Int") + Math.max(Byte.SIZE, Integer.highestOneBit(2 * bits - 1));
    }
    if (type instanceof ValueType.Decimal decimal) {
      int scale = Math.max(0, decimal.scale());
      int digits = Math.max(0, decimal.precision() - decimal.scale()) + scale;
      return decimal.precision() == 0
          ? "Decimal(38, 18)"
          : digits > 76 ? "String" : "Decimal(" + digits + ", " + scale + ")";
    }
    if (type instanceof ValueType.Floating floating) {
      return floating.single() ? "Float32" : "Float64";
    }
    if (type instanceof ValueType.Timestamp time) {
      return "DateTime64(" + time.precision() + ", 'UTC')";
    }
    return Map.<Class<?>, String>of(
            ValueType.Bool.class,
            "Bool",
            ValueType.Year.class,
            "UInt16",
            ValueType.Date.class,
            "Date32",
            ValueType.Uuid.class,
            "UUID")
        .getOrDefault(type.getClass(), "String");
  }

  private static ValueType typeOf(String base) {
    Matcher parts = PARTS.matcher(base);
    if (!parts.matches()) {
      return new ValueType.Opaque(base);
    }
    return switch (parts.group(1)) {
      case "Int", "UInt" ->
          ValueType.Int.of(Integer.parseInt(parts.group(2)), base.startsWith("U"));
      case "Decimal" ->
          new ValueType.Decimal(
              Integer.parseInt(parts.group(3)), Integer.parseInt(parts.group(4)), false);
      case "Float" -> new ValueType.Floating(parts.group(2).equals("32"), -1, true);
      case "Bool" -> new ValueType.Bool();
      case "UUID" -> new ValueType.Uuid();
      case "String", "FixedString" -> ValueType.ANY_STRING;
      case "Date" -> new ValueType.Date(ValueType.Calendar.COMMON_ERA);
      case "DateTime" ->
          new ValueType.Timestamp(
              parts.group(2).isEmpty() ? 0 : Integer.parseInt(parts.group(3)),
              true,
              ValueType.Calendar.COMMON_ERA);
      case "Enum" ->
          new ValueType.Choice(
              LABEL
                  .matcher(base)
                  .results()
                  .map(label -> StringEscapeUtils.unescapeJava(label.group(1)))
                  .toList(),
              false);
      default -> new ValueType.Opaque(base);
    };
  }
}
