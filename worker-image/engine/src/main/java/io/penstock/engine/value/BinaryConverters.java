package io.penstock.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Uuid;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converters into bytes, bits and UUIDs. */
final class BinaryConverters {
  private static final Pattern BIT_STRING = Pattern.compile("[01]*");
  private static final String PLAIN_UUID = new UUID(0, 0).toString();
  private static final Pattern UUID_TEXT =
      Pattern.compile(
          "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");

  private BinaryConverters() {}

  static @Nullable Converter toBinary(ValueType from, Binary to) {
    if (to.structured() && !(from instanceof Binary)) {
      return null;
    }
    long most = from instanceof Binary binary ? binary.maxBytes() : ValueType.UNLIMITED;
    if (!to.fixed() && most <= to.maxBytes()) {
      return bytesOf(from);
    }
    return bytesOf(from)
        .then(
            (data, start, end, out) -> {
              int bytes = (end - start - RowText.BINARY_PREFIX) / 2;
              checkSize(bytes, to.maxBytes());
              if (to.fixed() && bytes < to.maxBytes()) {
                throw BadValue.invalid(to.maxBytes() + " bytes long, so the column would pad it");
              }
              return false;
            });
  }

  static void checkSize(long bytes, long most) throws BadValue {
    if (bytes > most) {
      throw new BadValue(
          Cause.TooLong, "the value has " + bytes + " bytes and the column holds " + most);
    }
  }

  static @Nullable Converter toBits(ValueType from, Bits to) {
    if (!Converters.isText(from) && !Converters.isNumber(from) && !(from instanceof Binary)) {
      return null;
    }
    boolean numeric =
        from instanceof Bits bits ? bits.numeric() : Converters.isNumber(from) || to.numeric();
    return (data, start, end, out) -> {
      String bits = bitsOf(from, data, start, end);
      int significant = bits.contains("1") ? bits.length() - bits.indexOf('1') : 0;
      if ((numeric ? significant : bits.length()) > to.width()) {
        throw BadValue.outOfRange();
      }
      int width = (int) (to.fixed() ? to.width() : Math.min(bits.length(), to.width()));
      if (numeric ? bits.isEmpty() : bits.length() != width) {
        throw BadValue.invalid(to.width() + " bits long");
      }
      out.append("0".repeat(width - significant) + bits.substring(bits.length() - significant));
      return true;
    };
  }

  static @Nullable Converter toUuid(ValueType from) {
    if (!Converters.isText(from) && !(from instanceof Binary)) {
      return null;
    }
    int prefix = from instanceof Binary ? RowText.BINARY_PREFIX : 0;
    return (data, start, end, out) -> {
      if (prefix == 0 && isPlainUuid(data, start, end)) {
        return false;
      }
      Matcher groups =
          UUID_TEXT.matcher(new String(data, start + prefix, end - start - prefix, ISO_8859_1));
      if (!groups.matches()) {
        throw BadValue.invalid("a UUID");
      }
      out.append(groups.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT));
      return true;
    };
  }

  private static boolean isPlainUuid(byte[] data, int from, int to) {
    boolean plain = to - from == PLAIN_UUID.length();
    for (int index = from; plain && index < to; index++) {
      byte next = data[index];
      plain =
          PLAIN_UUID.charAt(index - from) == '-'
              ? next == '-'
              : (next >= '0' && next <= '9') || (next >= 'a' && next <= 'f');
    }
    return plain;
  }

  private static Converter bytesOf(ValueType from) {
    if (from instanceof Binary) {
      return Converter.NONE;
    }
    return TextConverters.render(from)
        .then(
            (Converter.Respelling)
                (data, start, end, out) -> {
                  byte[] value;
                  if (from instanceof Uuid) {
                    value =
                        HexFormat.of().parseHex(RowText.text(data, start, end).replace("-", ""));
                  } else if (from instanceof Bits) {
                    value = pack(data, start, end);
                  } else {
                    value = RowText.unescape(data, start, end);
                  }
                  RowText.appendBinary(out, value, 0, value.length);
                  return true;
                });
  }

  private static byte[] pack(byte[] data, int from, int to) {
    byte[] packed = new byte[(to - from + 7) / 8];
    for (int bit = 0; bit < to - from; bit++) {
      packed[packed.length - 1 - bit / 8] |= (byte) ((data[to - 1 - bit] & 1) << (bit % 8));
    }
    return packed;
  }

  private static String bitsOf(ValueType from, byte[] data, int start, int end) throws BadValue {
    if (from instanceof Binary) {
      StringBuilder bits = new StringBuilder();
      for (byte each : RowText.binary(data, start, end)) {
        bits.append(Integer.toBinaryString(0x100 | (each & 0xFF)), 1, 9);
      }
      return bits.toString();
    }
    String text = RowText.text(data, start, end);
    if (from instanceof Bits || Converters.isText(from)) {
      if (!BIT_STRING.matcher(text).matches()) {
        throw BadValue.invalid("a string of 0s and 1s");
      }
      return text;
    }
    BigDecimal number = NumberConverters.parse(from, text).stripTrailingZeros();
    if (number.signum() < 0 || number.scale() > 0) {
      throw BadValue.outOfRange();
    }
    return number.toBigInteger().toString(2);
  }
}
