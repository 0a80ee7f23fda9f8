package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.DateTimeFields;
import io.penstock.engine.value.ValueType;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * Spells rows of the engine's text as binary COPY has them, which takes less time here than parsing
 * takes the server. It knows only the usual types, and their usual values. One thread uses it.
 */
final class BinaryEncoder {
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long EPOCH_MICROS = TimeUnit.DAYS.toMicros(EPOCH_DAY);
  private static final int DATE_LENGTH = 10;
  private static final int UUID_LENGTH = 36;
  private static final int DIGITS_OF_A_LONG = 18;
  private static final int LONGEST_NUMBER = 80;
  private static final int DIGITS_A_GROUP = 4;
  private static final int NEGATIVE = 0x4000;

  /** A longer row is not worth a second copy in memory. */
  private static final int LONGEST_ROW = 256 << 10;

  private enum Kind {
    BOOLEAN,
    SMALLINT,
    INTEGER,
    BIGINT,
    REAL,
    DOUBLE,
    NUMERIC,
    DATE,
    TIMESTAMP,
    UUID,
    BYTEA,
    TEXT,
    JSONB
  }

  private final Kind[] kinds;
  private final DateTimeFields moment = new DateTimeFields();
  private ByteBuffer out = ByteBuffer.allocate(0);

  private BinaryEncoder(Kind[] kinds) {
    this.kinds = kinds;
  }

  /** Nothing unless it knows all of their types. */
  static Optional<BinaryEncoder> of(List<Column> columns) {
    Kind[] kinds =
        columns.stream().map(BinaryEncoder::kindOf).flatMap(Optional::stream).toArray(Kind[]::new);
    return kinds.length == columns.size()
        ? Optional.of(new BinaryEncoder(kinds))
        : Optional.empty();
  }

  private static Optional<Kind> kindOf(Column column) {
    String declared = column.declaredType();
    int size = declared.indexOf('(');
    return Optional.ofNullable(
        switch (size < 0
            ? declared
            : declared.substring(0, size) + declared.substring(declared.indexOf(')', size) + 1)) {
          case "boolean" -> Kind.BOOLEAN;
          case "smallint" -> Kind.SMALLINT;
          case "integer" -> Kind.INTEGER;
          case "bigint" -> Kind.BIGINT;
          case "real" -> Kind.REAL;
          case "double precision" -> Kind.DOUBLE;
          case "numeric" -> Kind.NUMERIC;
          case "date" -> Kind.DATE;
          case "timestamp without time zone", "timestamp with time zone" -> Kind.TIMESTAMP;
          case "uuid" -> Kind.UUID;
          case "bytea" -> Kind.BYTEA;
          case "text", "character varying", "character", "json" -> Kind.TEXT;
          case "jsonb" -> Kind.JSONB;
          default -> column.type() instanceof ValueType.Choice ? Kind.TEXT : null;
        });
  }

  /** The rows that have been added, up to its position. */
  ByteBuffer buffer() {
    return out;
  }

  /** Returns false, and adds nothing, unless all of the row's values are usual. */
  boolean add(Batch rows, int row) {
    int length = rows.start(row + 1, 0) - rows.start(row, 0);
    if (length > LONGEST_ROW) {
      return false;
    }
    // A length and the fixed part of a number are the most that any value grows by.
    int most = length + Short.BYTES + 2 * Long.BYTES * kinds.length;
    if (out.remaining() < most) {
      out = ByteBuffer.allocate(2 * out.capacity() + most).put(out.flip());
    }
    int rowStart = out.position();
    out.putShort((short) kinds.length);
    for (int column = 0; column < kinds.length; column++) {
      int start = out.putInt(-1).position();
      if (!rows.isNull(row, column)) {
        if (!put(
            kinds[column], rows.text().array(), rows.start(row, column), rows.end(row, column))) {
          out.position(rowStart);
          return false;
        }
        out.putInt(start - Integer.BYTES, out.position() - start);
      }
    }
    return true;
  }

  private boolean put(Kind kind, byte[] data, int from, int to) {
    return switch (kind) {
      case BOOLEAN -> {
        out.put((byte) (data[from] == 't' ? 1 : 0));
        yield to - from == 1 && (data[from] == 't' || data[from] == 'f');
      }
      case SMALLINT, INTEGER, BIGINT -> putInteger(kind, data, from, to);
      case REAL, DOUBLE -> putFloating(kind, data, from, to);
      case NUMERIC -> putNumeric(data, from, to);
      case DATE, TIMESTAMP -> putMoment(kind, data, from, to);
      case UUID ->
          to - from == UUID_LENGTH
              && putHex(data, from, from + 8)
              && putGroup(data, from + 8, 4)
              && putGroup(data, from + 13, 4)
              && putGroup(data, from + 18, 4)
              && putGroup(data, from + 23, 12);
      case BYTEA ->
          to - from >= RowText.BINARY_PREFIX
              && data[from] == '\\'
              && data[from + 1] == '\\'
              && data[from + 2] == 'x'
              && putHex(data, from + RowText.BINARY_PREFIX, to);
      case TEXT, JSONB -> putText(kind, data, from, to);
    };
  }

  private boolean putInteger(Kind kind, byte[] data, int from, int to) {
    int start = data[from] == '-' ? from + 1 : from;
    if (start >= to || to - start > DIGITS_OF_A_LONG || endOfDigits(data, start, to) < to) {
      return false;
    }
    long value = 0;
    for (int index = start; index < to; index++) {
      value = 10 * value + data[index] - '0';
    }
    value = start > from ? -value : value;
    switch (kind) {
      case SMALLINT -> out.putShort((short) value);
      case INTEGER -> out.putInt((int) value);
      default -> out.putLong(value);
    }
    return kind == Kind.BIGINT || value == (kind == Kind.INTEGER ? (int) value : (short) value);
  }

  /** The server has its own rules for what overflows or underflows, and for other spellings. */
  private boolean putFloating(Kind kind, byte[] data, int from, int to) {
    int mantissaEnd = from;
    while (mantissaEnd < to && (data[mantissaEnd] | ' ') != 'e') {
      mantissaEnd++;
    }
    int exponent =
        mantissaEnd
            + (data[Math.min(to, mantissaEnd + 1)] == '-'
                    || data[Math.min(to, mantissaEnd + 1)] == '+'
                ? 2
                : 1);
    if (pointOf(data, from, mantissaEnd) < 0
        || (mantissaEnd < to && (exponent >= to || endOfDigits(data, exponent, to) < to))) {
      return false;
    }
    String text = new String(data, from, to - from, ISO_8859_1);
    if (kind == Kind.DOUBLE) {
      double value = NumberInput.parseDouble(text, true);
      out.putDouble(value);
      return Double.isFinite(value) && (Math.abs(value) >= Double.MIN_NORMAL || mantissaEnd == to);
    }
    float value = NumberInput.parseFloat(text, true);
    out.putFloat(value);
    return Float.isFinite(value) && (Math.abs(value) >= Float.MIN_NORMAL || text.matches("[-0.]+"));
  }

  /**
   * Groups of four digits, counted from the point. The server drops those of zeros at either end.
   */
  private boolean putNumeric(byte[] data, int from, int to) {
    int point = pointOf(data, from, to);
    if (point < 0) {
      return false;
    }
    int start = data[from] == '-' ? from + 1 : from;
    int scale = Math.max(0, to - point - 1);
    int whole = (point - start + DIGITS_A_GROUP - 1) / DIGITS_A_GROUP;
    int groups = whole + (scale + DIGITS_A_GROUP - 1) / DIGITS_A_GROUP;
    out.putShort((short) groups)
        .putShort((short) (whole - 1))
        .putShort((short) (start > from ? NEGATIVE : 0))
        .putShort((short) scale);
    for (int group = 0; group < groups; group++) {
      int first = point + (group - whole) * DIGITS_A_GROUP + (group < whole ? 0 : 1);
      int value = 0;
      for (int index = first; index < first + DIGITS_A_GROUP; index++) {
        value = 10 * value + (index < start || index >= to ? 0 : data[index] - '0');
      }
      out.putShort((short) value);
    }
    return true;
  }

  /** The session's zone is UTC. */
  private boolean putMoment(Kind kind, byte[] data, int from, int to) {
    if (!moment.parseOrdinary(data, from, to)) {
      return false;
    }
    if (kind == Kind.DATE) {
      out.putInt((int) (moment.epochDay() - EPOCH_DAY));
    } else {
      out.putLong(moment.epochMicros() - EPOCH_MICROS);
    }
    return kind == Kind.TIMESTAMP || to - from == DATE_LENGTH;
  }

  private boolean putText(Kind kind, byte[] data, int from, int to) {
    if (kind == Kind.JSONB) {
      // The version of its format.
      out.put((byte) 1);
    }
    if (ByteSearch.find(data, from, to, 0, '\\') == to) {
      out.put(data, from, to - from);
    } else {
      out.put(RowText.unescape(data, from, to));
    }
    return true;
  }

  private boolean putGroup(byte[] data, int dash, int digits) {
    return data[dash] == '-' && putHex(data, dash + 1, dash + 1 + digits);
  }

  private boolean putHex(byte[] data, int from, int to) {
    for (int index = from; index < to; index += 2) {
      if (index + 1 == to
          || !HexFormat.isHexDigit(data[index])
          || !HexFormat.isHexDigit(data[index + 1])) {
        return false;
      }
      out.put(
          (byte)
              (HexFormat.fromHexDigit(data[index]) << 4 | HexFormat.fromHexDigit(data[index + 1])));
    }
    return true;
  }

  /** Where a plain number such as -12.5 has its point, or else its end; -1 for anything else. */
  private static int pointOf(byte[] data, int from, int to) {
    int start = data[from] == '-' ? from + 1 : from;
    int point = endOfDigits(data, start, to);
    boolean plain =
        point > start
            && to - from <= LONGEST_NUMBER
            && (point == to || (data[point] == '.' && endOfDigits(data, point + 1, to) == to));
    return plain ? point : -1;
  }

  private static int endOfDigits(byte[] data, int from, int to) {
    int index = from;
    while (index < to && data[index] >= '0' && data[index] <= '9') {
      index++;
    }
    return index;
  }
}
