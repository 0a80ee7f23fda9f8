package io.penstock.files.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import com.fasterxml.jackson.core.io.NumberInput;
import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.DateTimeFields;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.JsonText;
import io.penstock.files.format.RecordBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet type for a source column, and how its values are put into that. One thread uses it.
 *
 * @param limit null if the type keeps all values
 */
record ParquetColumn(Type type, Writer writer, @Nullable Limit limit) {
  /** What Spark makes of a decimal with no size. */
  static final ValueType UNSIZED_DECIMAL = new ValueType.Decimal(38, 18, false);

  /** The definition level of a value that is not NULL. */
  private static final int PRESENT = 1;

  private static final int MOST_DIGITS = 38;
  private static final int DIGITS_OF_AN_INT = 9;
  private static final int DIGITS_OF_A_LONG = 18;
  private static final int DECIMAL_BYTES = 16;
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?");

  /** Takes a value that is not NULL, in the engine's text. */
  interface Writer {
    void write(byte[] data, int from, int to, ColumnWriter out);
  }

  /** Which values a type keeps, and the same in words, with a remedy. */
  record Limit(RecordBuffer.BytesPredicate holds, String words) {}

  static ParquetColumn of(Column column) {
    ValueType type = column.type();
    String name = column.name();
    if (type instanceof ValueType.Bool) {
      return new ParquetColumn(
          Types.optional(BOOLEAN).named(name),
          (data, from, to, out) -> out.write(data[from] == 't', 0, PRESENT),
          null);
    }
    if ((type instanceof ValueType.Int whole && whole.digits() <= MOST_DIGITS)
        || type instanceof ValueType.Year) {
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
              (data, from, to, out) ->
                  out.write(NumberInput.parseFloat(ascii(data, from, to), true), 0, PRESENT),
              null)
          : new ParquetColumn(
              Types.optional(DOUBLE).named(name),
              (data, from, to, out) ->
                  out.write(NumberInput.parseDouble(ascii(data, from, to), true), 0, PRESENT),
              null);
    }
    if (type instanceof ValueType.Date || type instanceof ValueType.Timestamp) {
      return moment(name, type);
    }
    if (type instanceof ValueType.Time time && !time.zoned() && !time.elapsed()) {
      return new ParquetColumn(
          Types.optional(INT64).as(LogicalTypeAnnotation.timeType(false, MICROS)).named(name),
          (data, from, to, out) ->
              out.write(
                  TimeUnit.NANOSECONDS.toMicros(
                      LocalTime.parse(ascii(data, from, to)).toNanoOfDay()),
                  0,
                  PRESENT),
          new Limit(
              (data, from, to) -> TIME_OF_DAY.matcher(ascii(data, from, to)).matches(),
              "times end before 24:00; mend the value"));
    }
    if (type instanceof ValueType.Binary) {
      return new ParquetColumn(
          Types.optional(BINARY).named(name),
          (data, from, to, out) ->
              out.write(Binary.fromConstantByteArray(RowText.binary(data, from, to)), 0, PRESENT),
          null);
    }
    return new ParquetColumn(
        Types.optional(BINARY)
            .as(
                type instanceof ValueType.Json
                    ? LogicalTypeAnnotation.jsonType()
                    : LogicalTypeAnnotation.stringType())
            .named(name),
        (data, from, to, out) ->
            out.write(
                ByteSearch.find(data, from, to, 0, '\\') == to
                    ? Binary.fromReusedByteArray(data, from, to - from)
                    : Binary.fromConstantByteArray(RowText.unescape(data, from, to)),
                0,
                PRESENT),
        type.equals(new ValueType.Json(ValueType.JsonStorage.VERBATIM))
            ? new Limit(
                (data, from, to) -> !JsonText.escapesHalfAPair(RowText.text(data, from, to)),
                "JSON cannot escape half a character; mend the value")
            : null);
  }

  private static ParquetColumn integer(String name, ValueType.Int range) {
    int bits = Math.max(range.min().bitLength(), range.max().bitLength()) + 1;
    if (bits <= Integer.SIZE) {
      return new ParquetColumn(
          Types.optional(INT32).named(name),
          (data, from, to, out) -> out.write((int) unscaled(data, from, to, 0), 0, PRESENT),
          null);
    }
    // Many readers have no unsigned integers.
    return bits <= Long.SIZE
        ? new ParquetColumn(
            Types.optional(INT64).named(name),
            (data, from, to, out) -> out.write(unscaled(data, from, to, 0), 0, PRESENT),
            null)
        : decimal(name, range.digits(), 0);
  }

  private static ParquetColumn decimal(String name, int precision, int scale) {
    LogicalTypeAnnotation logical = LogicalTypeAnnotation.decimalType(scale, precision);
    Limit digits =
        new Limit(
            (data, from, to) -> fits(data, from, to, precision - scale, scale),
            String.format(
                "decimal(%s,%s) holds no more digits, no NaN and no infinity; for a longer fraction"
                    + " set conversions.excessPrecision: Round",
                precision, scale));
    if (precision <= DIGITS_OF_AN_INT) {
      return new ParquetColumn(
          Types.optional(INT32).as(logical).named(name),
          (data, from, to, out) -> out.write((int) unscaled(data, from, to, scale), 0, PRESENT),
          digits);
    }
    if (precision <= DIGITS_OF_A_LONG) {
      return new ParquetColumn(
          Types.optional(INT64).as(logical).named(name),
          (data, from, to, out) -> out.write(unscaled(data, from, to, scale), 0, PRESENT),
          digits);
    }
    return new ParquetColumn(
        Types.optional(FIXED_LEN_BYTE_ARRAY).length(DECIMAL_BYTES).as(logical).named(name),
        (data, from, to, out) -> {
          BigInteger number =
              new BigDecimal(ascii(data, from, to))
                  .setScale(scale, RoundingMode.UNNECESSARY)
                  .unscaledValue();
          out.write(
              Binary.fromConstantByteArray(
                  ByteBuffer.allocate(DECIMAL_BYTES)
                      .putLong(number.shiftRight(Long.SIZE).longValue())
                      .putLong(number.longValue())
                      .array()),
              0,
              PRESENT);
        },
        digits);
  }

  /** Readers disagree on other years. */
  private static ParquetColumn moment(String name, ValueType type) {
    DateTimeFields fields = new DateTimeFields();
    Limit ordinary =
        new Limit(
            fields::parseOrdinary,
            "dates are the real ones of the years 1 to 9999, to the microsecond; set"
                + " conversions.zeroDates: SetNull or excessPrecision: Round");
    if (type instanceof ValueType.Timestamp timestamp) {
      return new ParquetColumn(
          Types.optional(INT64)
              .as(LogicalTypeAnnotation.timestampType(timestamp.zoned(), MICROS))
              .named(name),
          (data, from, to, out) -> {
            fields.parseOrdinary(data, from, to);
            out.write(fields.epochMicros(), 0, PRESENT);
          },
          ordinary);
    }
    return new ParquetColumn(
        Types.optional(INT32).as(LogicalTypeAnnotation.dateType()).named(name),
        (data, from, to, out) -> {
          fields.parseOrdinary(data, from, to);
          out.write((int) fields.epochDay(), 0, PRESENT);
        },
        ordinary);
  }

  /**
   * Whether it is a number of plain digits, of which no more than so many count on each side of the
   * point.
   */
  private static boolean fits(byte[] data, int from, int to, int wholeDigits, int scale) {
    int point = ByteSearch.find(data, from, to, 0, '.');
    for (int index = data[from] == '-' ? from + 1 : from; index < to; index++) {
      boolean hasAPlace = index >= point - wholeDigits && index <= point + scale;
      if (index != point && (data[index] < '0' || data[index] > (hasAPlace ? '9' : '0'))) {
        return false;
      }
    }
    return true;
  }

  /** A number that fits, times ten to the power of a scale. */
  private static long unscaled(byte[] data, int from, int to, int scale) {
    boolean negative = data[from] == '-';
    int index = negative ? from + 1 : from;
    long value = 0;
    while (index < to && data[index] != '.') {
      value = value * 10 + data[index++] - '0';
    }
    for (int place = index + 1; place <= index + scale; place++) {
      value = value * 10 + (place < to ? data[place] - '0' : 0);
    }
    return negative ? -value : value;
  }

  private static String ascii(byte[] data, int from, int to) {
    return new String(data, from, to - from, ISO_8859_1);
  }
}
