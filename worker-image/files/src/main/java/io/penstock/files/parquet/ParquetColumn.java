package io.penstock.files.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.JsonText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet type for a source column, and how its values are put into that.
 *
 * @param limit null if the type keeps all values
 */
record ParquetColumn(Type type, BiConsumer<String, RecordConsumer> writer, @Nullable Limit limit) {
  /** What Spark makes of a decimal with no size. */
  static final ValueType UNSIZED_DECIMAL = new ValueType.Decimal(38, 18, false);

  private static final Limit ORDINARY_DATES =
      new Limit(
          ParquetColumn::isOrdinaryDate,
          "dates are the real ones of the years 1 to 9999; for zero dates set"
              + " conversions.zeroDates: SetNull");
  private static final int DIGITS_OF_AN_INT = 9;
  private static final int MOST_DIGITS = 38;
  private static final int DIGITS_OF_A_LONG = 18;
  private static final int DECIMAL_BYTES = 16;
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?");
  private static final Pattern DATE_TIME =
      Pattern.compile("(?!0000)\\d{4}-\\d\\d-\\d\\d( [\\d:]{8}(\\.\\d{1,6})?(\\+00)?)?");

  /** Which values a type keeps, and the same in words, with a remedy. */
  record Limit(Predicate<String> holds, String words) {}

  static ParquetColumn of(Column column) {
    ValueType type = column.type();
    String name = column.name();
    if (type instanceof ValueType.Bool) {
      return new ParquetColumn(
          Types.optional(BOOLEAN).named(name),
          (value, out) -> out.addBoolean(value.equals("true")),
          null);
    }
    if (type instanceof ValueType.Int || type instanceof ValueType.Year) {
      return integer(
          name, type instanceof ValueType.Int range ? range : ValueType.Int.of(Short.SIZE, false));
    }
    if (type instanceof ValueType.Decimal decimal
        && decimal.precision() > 0
        && decimal.precision() <= MOST_DIGITS
        && decimal.scale() >= 0
        && decimal.scale() <= decimal.precision()) {
      return decimal(name, decimal.precision(), decimal.scale());
    }
    if (type instanceof ValueType.Floating floating) {
      return floating.single()
          ? new ParquetColumn(
              Types.optional(FLOAT).named(name),
              (value, out) -> out.addFloat(Float.parseFloat(value)),
              null)
          : new ParquetColumn(
              Types.optional(DOUBLE).named(name),
              (value, out) -> out.addDouble(Double.parseDouble(value)),
              null);
    }
    if (type instanceof ValueType.Date) {
      return new ParquetColumn(
          Types.optional(INT32).as(LogicalTypeAnnotation.dateType()).named(name),
          (value, out) -> out.addInteger((int) date(value).toEpochDay()),
          ORDINARY_DATES);
    }
    if (type instanceof ValueType.Timestamp timestamp) {
      return new ParquetColumn(
          Types.optional(INT64)
              .as(LogicalTypeAnnotation.timestampType(timestamp.zoned(), MICROS))
              .named(name),
          (value, out) ->
              out.addLong(
                  TimeUnit.DAYS.toMicros(date(value).toEpochDay())
                      + micros(value.substring(11).replace("+00", ""))),
          ORDINARY_DATES);
    }
    if (type instanceof ValueType.Time time && !time.zoned() && !time.elapsed()) {
      return new ParquetColumn(
          Types.optional(INT64).as(LogicalTypeAnnotation.timeType(false, MICROS)).named(name),
          (value, out) -> out.addLong(micros(value)),
          new Limit(TIME_OF_DAY.asMatchPredicate(), "times end before 24:00; mend the value"));
    }
    if (type instanceof ValueType.Binary) {
      return new ParquetColumn(
          Types.optional(BINARY).named(name),
          (value, out) ->
              out.addBinary(
                  Binary.fromConstantByteArray(HexFormat.of().parseHex(value, 2, value.length()))),
          null);
    }
    return new ParquetColumn(
        Types.optional(BINARY)
            .as(
                type instanceof ValueType.Json
                    ? LogicalTypeAnnotation.jsonType()
                    : LogicalTypeAnnotation.stringType())
            .named(name),
        (value, out) -> out.addBinary(Binary.fromString(value)),
        type.equals(new ValueType.Json(ValueType.JsonStorage.VERBATIM))
            ? new Limit(
                value -> !JsonText.escapesHalfAPair(value),
                "JSON cannot escape half a character; mend the value")
            : null);
  }

  private static ParquetColumn integer(String name, ValueType.Int range) {
    int bits = Math.max(range.min().bitLength(), range.max().bitLength()) + 1;
    if (bits <= Integer.SIZE) {
      return new ParquetColumn(
          Types.optional(INT32).named(name),
          (value, out) -> out.addInteger(Integer.parseInt(value)),
          null);
    }
    // Many readers have no unsigned integers.
    return bits <= Long.SIZE
        ? new ParquetColumn(
            Types.optional(INT64).named(name),
            (value, out) -> out.addLong(Long.parseLong(value)),
            null)
        : decimal(name, 20, 0);
  }

  private static ParquetColumn decimal(String name, int precision, int scale) {
    LogicalTypeAnnotation logical = LogicalTypeAnnotation.decimalType(scale, precision);
    Function<String, BigInteger> unscaled =
        value -> new BigDecimal(value).setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    Limit digits =
        new Limit(
            value -> fits(value, precision - scale, scale),
            String.format(
                "decimal(%s,%s) holds no more digits, no NaN and no infinity; for a longer fraction"
                    + " set conversions.excessPrecision: Round",
                precision, scale));
    if (precision <= DIGITS_OF_AN_INT) {
      return new ParquetColumn(
          Types.optional(INT32).as(logical).named(name),
          (value, out) -> out.addInteger(unscaled.apply(value).intValueExact()),
          digits);
    }
    if (precision <= DIGITS_OF_A_LONG) {
      return new ParquetColumn(
          Types.optional(INT64).as(logical).named(name),
          (value, out) -> out.addLong(unscaled.apply(value).longValueExact()),
          digits);
    }
    return new ParquetColumn(
        Types.optional(FIXED_LEN_BYTE_ARRAY).length(DECIMAL_BYTES).as(logical).named(name),
        (value, out) -> {
          BigInteger number = unscaled.apply(value);
          out.addBinary(
              Binary.fromConstantByteArray(
                  ByteBuffer.allocate(DECIMAL_BYTES)
                      .putLong(number.shiftRight(Long.SIZE).longValue())
                      .putLong(number.longValue())
                      .array()));
        },
        digits);
  }

  private static boolean fits(String number, int wholeDigits, int scale) {
    int point = number.indexOf('.') < 0 ? number.length() : number.indexOf('.');
    return Character.isDigit(number.charAt(number.length() - 1))
        && StringUtils.stripStart(number.substring(0, point), "-0").length() <= wholeDigits
        && StringUtils.stripEnd(number.substring(point), "0").length() <= scale + 1;
  }

  /** Not a zero date, an impossible one, an infinity, or a year that readers disagree on. */
  private static boolean isOrdinaryDate(String value) {
    if (!DATE_TIME.matcher(value).matches()) {
      return false;
    }
    int month = Integer.parseInt(value, 5, 7, 10);
    return month > 0
        && YearMonth.of(Integer.parseInt(value, 0, 4, 10), month)
            .isValidDay(Integer.parseInt(value, 8, 10, 10));
  }

  private static LocalDate date(String value) {
    return LocalDate.of(
        Integer.parseInt(value, 0, 4, 10),
        Integer.parseInt(value, 5, 7, 10),
        Integer.parseInt(value, 8, 10, 10));
  }

  private static long micros(String timeOfDay) {
    return TimeUnit.NANOSECONDS.toMicros(LocalTime.parse(timeOfDay).toNanoOfDay());
  }
}
