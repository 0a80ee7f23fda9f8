package io.penstock.databases.binlog;

import static io.penstock.databases.binlog.Fields.expect;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One column as a table map describes it: how long its values are, and how each becomes the text
 * that a query would give.
 */
final class ColumnCodec {
  static final int OLD_TIMESTAMP = 7;
  static final int DATE = 10;
  static final int OLD_TIME = 11;
  static final int OLD_DATETIME = 12;
  static final int DECIMAL = 246;
  private static final int FLOAT = 4;
  private static final int DOUBLE = 5;
  private static final int YEAR = 13;
  private static final int VARCHAR = 15;
  private static final int BIT = 16;
  private static final int TIMESTAMP = 17;
  private static final int DATETIME = 18;
  private static final int TIME = 19;
  private static final int VECTOR = 242;
  private static final int JSON = 245;
  private static final int ENUM = 247;
  private static final int SET = 248;
  private static final int BLOB = 252;
  private static final int CHAR = 254;
  private static final int GEOMETRY = 255;
  private static final Map<Integer, Integer> INTEGER_BYTES = Map.of(1, 1, 2, 2, 9, 3, 3, 4, 8, 8);

  /** Prints the value that has the next so many bytes. */
  @FunctionalInterface
  interface Printer {
    void print(ByteBuffer in, int length, Bytes out);
  }

  private final int type;

  /** The bytes of each value, or else those of the length before it. */
  private final int size;

  private final boolean sized;
  private final int digits;
  private final int scale;

  private ColumnCodec(int type, int size, boolean sized, int digits, int scale) {
    this.type = type;
    this.size = size;
    this.sized = sized;
    this.digits = digits;
    this.scale = scale;
  }

  /** Takes a type's own bytes from a table map's metadata. */
  static ColumnCodec read(int type, ByteBuffer meta) {
    return switch (type) {
      case 1, 2, 3, 8, 9 -> fixed(type, requireNonNull(INTEGER_BYTES.get(type)));
      case YEAR -> fixed(type, 1);
      case DATE -> fixed(type, 3);
      case FLOAT, DOUBLE -> {
        expect(meta.get() == (type == FLOAT ? 4 : 8));
        yield fixed(type, type == FLOAT ? 4 : 8);
      }
      case BIT -> fixed(type, Integer.signum(meta.get()) + (meta.get() & 0xFF));
      case TIMESTAMP, DATETIME, TIME -> {
        int fraction = meta.get();
        expect(fraction >= 0 && fraction <= 6);
        yield new ColumnCodec(
            type, (type == TIME ? 3 : type - 13) + (fraction + 1) / 2, false, fraction, 0);
      }
      case DECIMAL -> {
        int precision = meta.get() & 0xFF;
        int decimals = meta.get() & 0xFF;
        yield new ColumnCodec(
            type, Numbers.decimalBytes(precision, decimals), false, precision, decimals);
      }
      case VARCHAR -> new ColumnCodec(type, Fields.littleEndian(meta, 2) > 255 ? 2 : 1, true, 0, 0);
      case BLOB, JSON, GEOMETRY, VECTOR -> {
        int lengthBytes = meta.get();
        expect(lengthBytes >= 1 && lengthBytes <= 4);
        yield new ColumnCodec(type, lengthBytes, true, 0, 0);
      }
      // Its first byte is its real type, with two bits of a long CHAR's length flipped in.
      case CHAR -> {
        int real = meta.get() & 0xFF;
        int bytes = (meta.get() & 0xFF) | ((real & 0x30) ^ 0x30) << 4;
        yield real == ENUM || real == SET
            ? fixed(real, bytes)
            : new ColumnCodec(type, bytes > 255 ? 2 : 1, true, bytes, 0);
      }
      default -> throw new IllegalArgumentException();
    };
  }

  /** Reads as far as the next value's first byte, and returns its length. */
  int length(ByteBuffer in) {
    long length = sized ? Fields.littleEndian(in, size) : size;
    expect(length <= in.remaining());
    return (int) length;
  }

  /** Empty if the catalog's column is of another kind. */
  Optional<Printer> printer(
      ColumnInfo column,
      Supplier<CharacterSet> characters,
      IntFunction<String> labels,
      Spellings spellings) {
    ValueType kind = column.type();
    return Optional.ofNullable(
        switch (type) {
          case 1, 2, 3, 8, 9 ->
              kind instanceof ValueType.Int range ? integer(range.min().signum() == 0) : null;
          case FLOAT, DOUBLE ->
              when(
                  kind instanceof ValueType.Floating,
                  (in, length, out) ->
                      Numbers.floating(
                          length == Float.BYTES ? in.getFloat() : in.getDouble(), out));
          case DECIMAL ->
              when(
                  kind instanceof ValueType.Decimal,
                  (in, length, out) -> Numbers.decimal(in, digits, scale, out));
          case YEAR ->
              when(
                  kind instanceof ValueType.Year,
                  (in, length, out) -> {
                    int year = in.get() & 0xFF;
                    out.appendDigits(year == 0 ? 0 : 1900 + year, 4);
                  });
          case DATE ->
              when(
                  kind instanceof ValueType.Date,
                  (in, length, out) -> {
                    long date = Fields.littleEndian(in, 3);
                    Numbers.date(date >> 9, date >> 5 & 15, date & 31, out);
                  });
          case DATETIME ->
              when(
                  kind instanceof ValueType.Timestamp,
                  (in, length, out) ->
                      Numbers.dateTime(
                          Fields.bigEndian(in, 5) - (1L << 39), micros(in), digits, out));
          case TIMESTAMP ->
              when(
                  kind instanceof ValueType.Timestamp,
                  (in, length, out) ->
                      Numbers.timestamp(Fields.bigEndian(in, 4), micros(in), digits, out));
          case TIME -> when(kind instanceof ValueType.Time, this::time);
          case BIT -> kind instanceof ValueType.Bits bits ? bits((int) bits.width()) : null;
          case ENUM, SET ->
              kind instanceof ValueType.Choice choice && choice.many() == (type == SET)
                  ? choice(labels)
                  : null;
          case JSON -> kind instanceof ValueType.Json ? json(spellings.json()) : null;
          default -> kind instanceof ValueType.Text ? text(characters.get()) : bytes(kind);
        });
  }

  private static ColumnCodec fixed(int type, int size) {
    expect(size <= Long.BYTES);
    return new ColumnCodec(type, size, false, 0, 0);
  }

  private static @Nullable Printer when(boolean fits, Printer printer) {
    return fits ? printer : null;
  }

  private static Printer integer(boolean unsigned) {
    return (in, length, out) -> {
      long value = Fields.littleEndian(in, length);
      int spare = Long.SIZE - 8 * length;
      if (unsigned && value < 0) {
        out.append(Long.toUnsignedString(value));
      } else {
        out.appendNumber(unsigned ? value : value << spare >> spare);
      }
    };
  }

  private long micros(ByteBuffer in) {
    return Numbers.micros(Fields.bigEndian(in, (digits + 1) / 2), digits);
  }

  /** With its fraction it is one number, offset by half its range. */
  private void time(ByteBuffer in, int length, Bytes out) {
    long signed = Fields.bigEndian(in, length) - (1L << (8 * length - 1));
    int fractionBits = 8 * (length - 3);
    long whole = Math.abs(signed);
    Numbers.time(
        Long.signum(signed)
            * (whole >> fractionBits << 24
                | Numbers.micros(whole & ((1L << fractionBits) - 1), digits)),
        digits,
        out);
  }

  private static Printer bits(int width) {
    return (in, length, out) -> {
      long value = Fields.bigEndian(in, length);
      for (int bit = width - 1; bit >= 0; bit--) {
        out.append('0' + (int) (value >>> bit & 1));
      }
    };
  }

  private Printer choice(IntFunction<String> labels) {
    return (in, length, out) -> {
      long value = Fields.littleEndian(in, length);
      RowText.appendEscaped(
          out,
          type == ENUM
              ? (value == 0 ? "" : labels.apply((int) value))
              : BitSet.valueOf(new long[] {value}).stream()
                  .mapToObj(bit -> labels.apply(bit + 1))
                  .collect(joining(",")));
    };
  }

  private static Printer json(Spellings.JsonStyle style) {
    return (in, length, out) ->
        BinaryJson.print(Fields.array(in), Fields.skip(in, length), in.position(), style, out);
  }

  private static Printer text(CharacterSet characters) {
    return (in, length, out) ->
        characters.append(Fields.array(in), Fields.skip(in, length), in.position(), out);
  }

  /** The log leaves out the zero bytes at the end of a fixed length. */
  private @Nullable Printer bytes(ValueType kind) {
    Function<byte[], String> spelling =
        kind instanceof ValueType.Uuid && digits == 16
            ? Addresses::uuid
            : kind instanceof ValueType.Opaque && (digits == 4 || digits == 16)
                ? Addresses::inet
                : null;
    if (spelling == null && !(kind instanceof ValueType.Binary)) {
      return null;
    }
    return (in, length, out) -> {
      byte[] value = new byte[Math.max(length, digits)];
      in.get(value, 0, length);
      if (spelling == null) {
        RowText.appendBinary(out, value, 0, value.length);
      } else {
        out.append(spelling.apply(value));
      }
    };
  }
}
