package io.penstock.files.parquet;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.TimeText;
import io.penstock.files.format.Field;
import io.penstock.files.format.RecordBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** What a Parquet column holds, and how its values become the engine's text. */
record ParquetValues(Field field, Copier copier) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  /** Puts a column's current value, which is not NULL, into a field of a record. */
  @FunctionalInterface
  interface Copier {
    void copy(Cell column, RecordBuffer record, int field);
  }

  /** That of any column. A list, map or struct is JSON. */
  static Field fieldOf(Type type) {
    return !NestedValues.isNested(type)
        ? of(type, WrittenCalendar.ISO).field
        : field(
            type.getName(),
            NestedValues.canRead(type, 0) ? Field.Kind.JSON : Field.Kind.UNSUPPORTED);
  }

  /** Those of a primitive type. */
  static ParquetValues of(Type type, WrittenCalendar calendar) {
    String name = type.getName();

    PrimitiveTypeName physical = type.asPrimitiveType().getPrimitiveTypeName();
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    ToLongFunction<Cell> whole =
        physical == PrimitiveTypeName.INT32 ? Cell::getInteger : Cell::getLong;
    if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      Field field = new Field(name, Field.Kind.DECIMAL, decimal.getPrecision(), decimal.getScale());
      boolean inBytes = physical != PrimitiveTypeName.INT32 && physical != PrimitiveTypeName.INT64;
      return inBytes
          ? text(
              field,
              column ->
                  new BigDecimal(new BigInteger(column.getBinary().getBytes()), decimal.getScale())
                      .toPlainString())
          : number(field, whole);
    }
    if (logical instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
      return spelled(
          field(name, Field.Kind.DATE),
          (column, out) -> TimeText.append(out, calendar.date(column.getInteger())));
    }
    if (logical instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
      return text(
          new Field(name, Field.Kind.TIME, digits(time.getUnit()), 0),
          column -> {
            Duration sinceMidnight =
                Duration.of(whole.applyAsLong(column), ChronoUnit.valueOf(time.getUnit().name()));
            return sinceMidnight.equals(Duration.ofDays(1))
                ? "24:00:00"
                : DateTimeFormatter.ISO_LOCAL_TIME.format(
                    LocalTime.ofNanoOfDay(sinceMidnight.toNanos()));
          });
    }
    if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp) {
      return timestamp(
          name,
          timestamp.isAdjustedToUTC(),
          digits(timestamp.getUnit()),
          column -> {
            Instant counted =
                Instant.EPOCH.plus(
                    column.getLong(), ChronoUnit.valueOf(timestamp.getUnit().name()));
            return timestamp.isAdjustedToUTC() ? calendar.instant(counted, false) : counted;
          });
    }
    if (logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
        && !integer.isSigned()) {
      return physical == PrimitiveTypeName.INT32
          ? text(
              field(name, Field.Kind.INTEGER),
              column -> Integer.toUnsignedString(column.getInteger()))
          : text(
              field(name, Field.Kind.UNSIGNED), column -> Long.toUnsignedString(column.getLong()));
    }
    if (logical instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
      return text(
          field(name, Field.Kind.UUID),
          column -> {
            ByteBuffer halves = ByteBuffer.wrap(column.getBinary().getBytes());
            return new UUID(halves.getLong(), halves.getLong()).toString();
          });
    }
    boolean json = logical instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
    if (json
        || logical instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
        || logical instanceof LogicalTypeAnnotation.EnumLogicalTypeAnnotation) {
      return new ParquetValues(
          field(name, json ? Field.Kind.JSON : Field.Kind.TEXT),
          (column, record, field) -> record.setUtf8(field, column.getBinary().getBytes()));
    }
    if (logical instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation) {
      return text(
          field(name, Field.Kind.FLOAT),
          column -> NumberOutput.toString(half(column.getBinary().get2BytesLittleEndian()), true));
    }
    if (logical instanceof LogicalTypeAnnotation.IntervalLogicalTypeAnnotation) {
      return text(
          field(name, Field.Kind.TEXT),
          column -> {
            ByteBuffer parts =
                ByteBuffer.wrap(column.getBinary().getBytes()).order(ByteOrder.LITTLE_ENDIAN);
            String days =
                Integer.toUnsignedString(parts.getInt())
                    + " mons "
                    + Integer.toUnsignedString(parts.getInt())
                    + " days ";
            Duration time = Duration.ofMillis(Integer.toUnsignedLong(parts.getInt()));
            return days
                + String.format(
                    Locale.ROOT,
                    "%02d:%02d:%02d.%03d",
                    time.toHours(),
                    time.toMinutesPart(),
                    time.toSecondsPart(),
                    time.toMillisPart());
          });
    }
    // Any other type, such as a geometry, is its bytes. The unknown one has only NULLs.
    ParquetValues plain = plain(name, physical, whole, calendar);
    return logical instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation
        ? new ParquetValues(Field.untyped(name), plain.copier)
        : plain;
  }

  private static float half(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float size =
        exponent == 0x1F
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb(
                (float) (exponent == 0 ? fraction : fraction + 0x400), Math.max(exponent, 1) - 25);
    return bits < 0 ? -size : size;
  }

  private static ParquetValues plain(
      String name,
      PrimitiveTypeName physical,
      ToLongFunction<Cell> whole,
      WrittenCalendar calendar) {
    return switch (physical) {
      case BOOLEAN ->
          text(field(name, Field.Kind.BOOLEAN), column -> column.getBoolean() ? "t" : "f");
      case INT32, INT64 -> number(field(name, Field.Kind.INTEGER), whole);
      case FLOAT ->
          text(
              field(name, Field.Kind.FLOAT),
              column -> NumberOutput.toString(column.getFloat(), true));
      case DOUBLE ->
          text(
              field(name, Field.Kind.DOUBLE),
              column -> NumberOutput.toString(column.getDouble(), true));
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          new ParquetValues(
              field(name, Field.Kind.BINARY),
              (column, record, field) -> record.setBytes(field, column.getBinary().getBytes()));
      case INT96 ->
          timestamp(
              name,
              true,
              9,
              column -> {
                NanoTime time = NanoTime.fromBinary(column.getBinary());
                return calendar.instant(
                    Instant.EPOCH
                        .plus(time.getJulianDay() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
                        .plusNanos(time.getTimeOfDayNanos()),
                    true);
              });
    };
  }

  private static ParquetValues timestamp(
      String name, boolean zoned, int precision, Function<Cell, Instant> read) {
    return spelled(
        new Field(name, zoned ? Field.Kind.INSTANT : Field.Kind.TIMESTAMP, precision, 0),
        (column, out) -> {
          Instant instant = read.apply(column);
          TimeText.append(
              out,
              LocalDateTime.ofEpochSecond(
                  instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC),
              zoned);
        });
  }

  private static ParquetValues number(Field described, ToLongFunction<Cell> unscaled) {
    int scale = described.scale();
    long one = BigInteger.TEN.pow(scale).longValueExact();
    return spelled(
        described,
        (column, out) -> {
          long value = unscaled.applyAsLong(column);
          if (value < 0 && value > -one) {
            out.append('-');
          }
          out.appendNumber(value / one);
          if (scale > 0) {
            out.append('.');
            out.appendDigits(Math.abs(value % one), scale);
          }
        });
  }

  private static int digits(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 3;
      case MICROS -> 6;
      case NANOS -> 9;
    };
  }

  private static ParquetValues text(Field described, Function<Cell, String> spell) {
    return new ParquetValues(
        described, (column, record, field) -> record.set(field, spell.apply(column)));
  }

  private static ParquetValues spelled(Field described, BiConsumer<Cell, Bytes> spelling) {
    return new ParquetValues(
        described, (column, record, field) -> record.set(field, column, spelling));
  }

  private static Field field(String name, Field.Kind kind) {
    return new Field(name, kind, 0, 0);
  }
}
