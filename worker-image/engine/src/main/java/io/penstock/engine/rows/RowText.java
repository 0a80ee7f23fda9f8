package io.penstock.engine.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * The canonical form of a value: PostgreSQL's COPY text in UTF-8, which MySQL's LOAD DATA reads
 * too.
 *
 * <p>Only backslash, tab, newline and carriage return are escaped, and NULL is {@code \N}. Binary
 * values are {@code \\x} and hex digits, bits are 0s and 1s, booleans are t and f, and a zoned time
 * without an offset is in UTC.
 */
public final class RowText {
  /** The length of the escaped {@code \x} that starts a binary value. */
  public static final int BINARY_PREFIX = 3;

  private RowText() {}

  public static boolean isNull(byte[] data, int from, int to) {
    return to - from == 2 && data[from] == '\\' && data[from + 1] == 'N';
  }

  public static void appendNull(Bytes out) {
    out.append('\\');
    out.append('N');
  }

  public static void appendBinary(Bytes out, byte[] value, int from, int to) {
    out.append('\\');
    out.append('\\');
    out.append('x');
    out.appendHex(value, from, to);
  }

  public static void appendEscaped(Bytes out, String value) {
    byte[] encoded = value.getBytes(UTF_8);
    appendEscaped(out, encoded, 0, encoded.length);
  }

  public static void appendEscaped(Bytes out, byte[] value, int from, int to) {
    out.reserve(to - from);
    int copied = from;
    for (int index = nextUnusual(value, from, to);
        index < to;
        index = nextUnusual(value, index + 1, to)) {
      byte next = value[index];
      if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
        out.append(value, copied, index);
        out.append('\\');
        out.append(
            switch (next) {
              case '\t' -> 't';
              case '\n' -> 'n';
              case '\r' -> 'r';
              default -> '\\';
            });
        copied = index + 1;
      }
    }
    out.append(value, copied, to);
  }

  /** Returns the value's length in UTF-8, negated if it holds half a surrogate pair. */
  public static int appendEscaped(Bytes out, char[] value, int from, int to) {
    out.reserve(to - from);
    byte[] target = out.array();
    int position = out.length();
    int index = from;
    for (; index < to; index++) {
      char next = value[index];
      if (next > '~' || next < ' ' || next == '\\') {
        break;
      }
      target[position++] = (byte) next;
    }
    out.truncate(position);
    if (index == to) {
      return to - from;
    }
    String rest = new String(value, index, to - index);
    boolean whole = isWellFormed(value, index, to);
    byte[] encoded = whole ? rest.getBytes(UTF_8) : Undecodable.encodeHalves(rest);
    appendEscaped(out, encoded, 0, encoded.length);
    return (whole ? 1 : -1) * (index - from + encoded.length);
  }

  private static boolean isWellFormed(char[] value, int from, int to) {
    for (int index = from; index < to; index++) {
      if (Character.isSurrogate(value[index])
          && !(index + 1 < to && Character.isSurrogatePair(value[index], value[++index]))) {
        return false;
      }
    }
    return true;
  }

  /** The next backslash or control character up to the carriage return, or else the end. */
  public static int nextUnusual(byte[] data, int from, int to) {
    return ByteSearch.find(data, from, to, '\r' + 1, '\\');
  }

  /** The bytes of a value that is not NULL. */
  public static byte[] unescape(byte[] data, int from, int to) {
    byte[] value = new byte[to - from];
    int length = 0;
    for (int index = from; index < to; index++) {
      byte next = data[index];
      if (next == '\\') {
        next =
            switch (data[++index]) {
              case 't' -> '\t';
              case 'n' -> '\n';
              case 'r' -> '\r';
              default -> data[index];
            };
      }
      value[length++] = next;
    }
    return length == value.length ? value : Arrays.copyOf(value, length);
  }

  /** The text of a value that is not NULL. */
  public static String text(byte[] data, int from, int to) {
    return text(data, from, to, UTF_8);
  }

  public static String text(byte[] data, int from, int to, Charset readAs) {
    return ByteSearch.find(data, from, to, 0, '\\') == to
        ? new String(data, from, to - from, readAs)
        : new String(unescape(data, from, to), readAs);
  }

  /** The bytes that a binary value stands for. */
  public static byte[] binary(byte[] data, int from, int to) {
    return HexFormat.of()
        .parseHex(new String(data, from + BINARY_PREFIX, to - from - BINARY_PREFIX, ISO_8859_1));
  }
}
