package io.penstock.databases.binlog;

import static io.penstock.databases.binlog.Fields.expect;

import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Prints MySQL's binary JSON as the server does. */
final class BinaryJson {
  private static final int DEEPEST = 101;
  private static final int LITERAL = 4;
  private static final int INT32 = 7;

  private final byte[] data;
  private final int end;
  private final Spellings.JsonStyle style;
  private final Bytes out = new Bytes();

  private BinaryJson(byte[] data, int end, Spellings.JsonStyle style) {
    this.style = style;
    this.data = data;
    this.end = end;
  }

  /** An empty value is what a NULL becomes in a column that allows none. */
  static void print(byte[] data, int from, int to, Spellings.JsonStyle style, Bytes text) {
    BinaryJson json = new BinaryJson(data, to, style);
    if (from == to) {
      json.out.append("null");
    } else {
      json.value(data[from], from + 1, 0);
    }
    RowText.appendEscaped(text, json.out.array(), 0, json.out.length());
  }

  private void value(int type, long at, int depth) {
    expect(at <= end && depth <= DEEPEST);
    ByteBuffer in = Fields.of(data, (int) at, end);
    switch (type) {
      case 0, 1, 2, 3 -> container(in, type < 2, type % 2 == 0 ? 2 : 4, depth);
      case LITERAL -> out.append(List.of("null", "true", "false").get(in.get()));
      case 5 -> out.appendNumber(in.getShort());
      case 6 -> out.appendNumber(Fields.littleEndian(in, 2));
      case INT32 -> out.appendNumber(in.getInt());
      case 8 -> out.appendNumber(Fields.littleEndian(in, 4));
      case 9 -> out.appendNumber(in.getLong());
      case 10 -> out.append(Long.toUnsignedString(in.getLong()));
      case 11 -> floating(in.getDouble());
      case 12 -> string(in, length(in));
      case 15 -> opaque(in.get() & 0xFF, in);
      default -> throw new IllegalArgumentException();
    }
  }

  /**
   * A count and a size, the entries of any keys, those of the values, and then what they point to.
   * Small values stand in their entries.
   */
  private void container(ByteBuffer in, boolean object, int width, int depth) {
    int base = in.position();
    long count = Fields.littleEndian(in, width);
    expect(Fields.littleEndian(in, width) <= end - base);
    ByteBuffer keys = Fields.of(data, Fields.skip(in, object ? count * (width + 2) : 0), end);
    out.append(object ? '{' : '[');
    for (long index = 0; index < count; index++) {
      if (index > 0) {
        out.append(", ");
      }
      if (object) {
        long key = base + Fields.littleEndian(keys, width);
        expect(key <= end);
        string(Fields.of(data, (int) key, end), Fields.littleEndian(keys, 2));
        out.append(": ");
      }
      int type = in.get();
      int entry = in.position();
      long offset = Fields.littleEndian(in, width);
      boolean inline = type >= LITERAL && type < (width == 2 ? INT32 : INT32 + 2);
      expect(inline || base + offset >= in.position());
      value(type, inline ? entry : base + offset, depth + 1);
    }
    out.append(object ? '}' : ']');
  }

  private void floating(double value) {
    Bytes digits = new Bytes();
    Numbers.floating(value, digits);
    out.append(
        digits
            + (StringUtils.containsAny(digits.toString(), '.', 'e')
                ? ""
                : style.afterAWholeDouble()));
  }

  private void string(ByteBuffer in, long length) {
    int from = Fields.skip(in, length);
    out.append('"');
    for (int index = from; index < from + length; index++) {
      int next = data[index] & 0xFF;
      int named = "\"\\\b\f\n\r\t".indexOf(next);
      if (named >= 0) {
        out.append("\\" + "\"\\bfnrt".charAt(named));
      } else if (next < ' ') {
        out.append("\\u00");
        out.appendHex(data, index, index + 1);
      } else {
        out.append(next);
      }
    }
    out.append('"');
  }

  /** A value of one of the server's own types. */
  private void opaque(int type, ByteBuffer in) {
    long length = length(in);
    if (type == ColumnCodec.DECIMAL) {
      int precision = in.get() & 0xFF;
      int scale = in.get() & 0xFF;
      expect(length == 2L + Numbers.decimalBytes(precision, scale));
      Numbers.decimal(in, precision, scale, out);
      return;
    }
    out.append('"');
    switch (type) {
      case ColumnCodec.DATE -> {
        long packed = in.getLong() >>> 41;
        Numbers.date((packed >> 5) / 13, (packed >> 5) % 13, packed & 31, out);
      }
      case ColumnCodec.OLD_TIME -> Numbers.time(in.getLong(), 6, out);
      case ColumnCodec.OLD_TIMESTAMP, ColumnCodec.OLD_DATETIME -> {
        long packed = in.getLong();
        Numbers.dateTime(packed >> 24, packed & 0xFFFFFF, 6, out);
      }
      default -> {
        int from = Fields.skip(in, length);
        out.append(
            "base64:type"
                + type
                + ":"
                + Base64.getMimeEncoder(76, new byte[] {'\n'})
                    .encodeToString(Arrays.copyOfRange(data, from, in.position()))
                    .replace("\n", style.lineBreak()));
      }
    }
    out.append('"');
  }

  /** Seven bits to a byte. */
  private static long length(ByteBuffer in) {
    long length = 0;
    for (int shift = 0; ; shift += 7) {
      expect(shift < Integer.SIZE);
      byte next = in.get();
      length |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return length;
      }
    }
  }
}
