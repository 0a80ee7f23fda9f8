package io.penstock.databases.binlog;

import static io.penstock.databases.binlog.Fields.expect;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.penstock.engine.rows.Bytes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Prints numbers and times from their binary forms, as the server prints them. */
final class Numbers {
  private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
  private static final int GROUP = 9;
  private static final int PLAIN_DIGITS = 15;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(10).toArray();

  private Numbers() {}

  /** The fewest digits that give the value back. */
  static void floating(double value, Bytes out) {
    expect(Double.isFinite(value));
    String shortest = NumberOutput.toString(value, true);
    if (shortest.indexOf('E') < 0) {
      out.append(shortest.endsWith(".0") ? shortest.substring(0, shortest.length() - 2) : shortest);
      return;
    }
    BigDecimal exact = new BigDecimal(shortest).stripTrailingZeros();
    BigDecimal oneDigit = exact.round(new MathContext(1));
    BigDecimal number =
        exact.precision() == 2 && oneDigit.doubleValue() == value ? oneDigit : exact;
    int point = number.precision() - number.scale();
    boolean plain = point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || number.scale() > 0);
    out.append(
        plain
            ? number.toPlainString()
            : number.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1));
  }

  static int decimalBytes(int precision, int scale) {
    expect(precision > 0 && scale <= precision);
    return IntStream.of(precision - scale, scale)
        .map(digits -> digits / GROUP * 4 + BYTES_FOR_DIGITS[digits % GROUP])
        .sum();
  }

  /**
   * Groups of nine digits, big-endian, with the first bit flipped, and all bits if it is negative.
   */
  static void decimal(ByteBuffer in, int precision, int scale, Bytes out) {
    expect(in.hasRemaining());
    int first = in.position();
    long negative = in.get(first) >= 0 ? -1 : 0;
    if (negative != 0) {
      out.append('-');
    }
    int start = out.length();
    for (int left = precision - scale; left > 0; ) {
      int digits = (left - 1) % GROUP + 1;
      long group = group(in, digits, negative, first);
      if (group > 0 || out.length() > start) {
        out.appendDigits(group, out.length() > start ? digits : 1);
      }
      left -= digits;
    }
    if (out.length() == start) {
      out.append('0');
    }
    if (scale > 0) {
      out.append('.');
    }
    for (int left = scale; left > 0; left -= GROUP) {
      out.appendDigits(group(in, Math.min(GROUP, left), negative, first), Math.min(GROUP, left));
    }
  }

  private static long group(ByteBuffer in, int digits, long negative, int first) {
    int bits = 8 * BYTES_FOR_DIGITS[digits];
    long sign = in.position() == first ? 1L << (bits - 1) : 0;
    long group = (Fields.bigEndian(in, bits / 8) ^ sign ^ negative) & ((1L << bits) - 1);
    expect(group < POWERS[digits]);
    return group;
  }

  static void date(long year, long month, long day, Bytes out) {
    out.appendDigits(year, 4);
    out.append('-');
    out.appendDigits(month, 2);
    out.append('-');
    out.appendDigits(day, 2);
  }

  /** From 17 bits of year and month, 5 of day, and 17 of time. */
  static void dateTime(long packed, long micros, int digits, Bytes out) {
    expect(packed >= 0);
    date((packed >> 22) / 13, (packed >> 22) % 13, packed >> 17 & 31, out);
    out.append(' ');
    time((packed & 0x1FFFF) << 24 | micros, digits, out);
  }

  /** The zero date is 0 seconds. */
  static void timestamp(long seconds, long micros, int digits, Bytes out) {
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    long day = (time.getYear() * 13L + time.getMonthValue()) << 5 | time.getDayOfMonth();
    dateTime(
        seconds == 0 && micros == 0
            ? 0
            : day << 17
                | (long) time.getHour() << 12
                | (long) time.getMinute() << 6
                | time.getSecond(),
        micros,
        digits,
        out);
  }

  /** From a signed number of hours, 6 bits of minutes, 6 of seconds and 24 of microseconds. */
  static void time(long packed, int digits, Bytes out) {
    long size = Math.abs(packed);
    if (packed < 0) {
      out.append('-');
    }
    out.appendDigits(size >>> 36, 2);
    out.append(':');
    out.appendDigits(size >> 30 & 63, 2);
    out.append(':');
    out.appendDigits(size >> 24 & 63, 2);
    if (digits > 0) {
      out.append('.');
      out.appendDigits((size & 0xFFFFFF) / POWERS[6 - digits], digits);
    }
  }

  /** The microseconds of a fraction that is kept in one byte for each two digits. */
  static long micros(long fraction, int digits) {
    return fraction * POWERS[6 - (digits + 1) / 2 * 2];
  }
}
