package io.penstock.engine.value;

import io.penstock.engine.rows.Bytes;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * A date and time taken apart without allocating. Unlike java.time, it also holds zero and
 * impossible dates.
 */
public final class DateTimeFields {
  /** As in ISO 8601, where 0 is 1 BC. */
  int year;

  int month;
  int day;
  int hour;
  int minute;
  int second;
  int nano;
  boolean beforeChrist;
  boolean hasOffset;
  int offsetSeconds;

  private byte[] data = new byte[0];
  private int position;
  private int end;

  /**
   * Reads {@code 2024-01-31[ 10:00[:00[.5]][+02[:00]|Z]][ BC]}, also with a T before the time, or
   * {@code 20240131}.
   */
  void parse(byte[] text, int from, int to) throws BadValue {
    data = text;
    position = from;
    beforeChrist =
        to - from > 3 && text[to - 1] == 'C' && text[to - 2] == 'B' && text[to - 3] == ' ';
    end = beforeChrist ? to - 3 : to;
    boolean compact = end - from == 8 && text[from + 4] != '-';
    year = digits(4, compact ? 4 : 7);
    month = compact ? digits(2, 2) : twoDigitsAfter('-');
    day = compact ? digits(2, 2) : twoDigitsAfter('-');
    hour = 0;
    minute = 0;
    second = 0;
    nano = 0;
    hasOffset = false;
    offsetSeconds = 0;
    if (skip(' ') || skip('T')) {
      parseTime();
    }
    if (position != end
        || month > 12
        || day > 31
        || hour > 23
        || minute > 59
        || second > 59
        || (beforeChrist && year == 0)) {
      throw invalid();
    }
    if (beforeChrist) {
      year = 1 - year;
    }
  }

  /**
   * Parses a value, and returns whether it is a real date of the years 1 to 9999, in UTC if in any
   * zone, and in whole microseconds.
   */
  public boolean parseOrdinary(byte[] text, int from, int to) {
    try {
      parse(text, from, to);
      return isRealDate() && year > 0 && year <= 9999 && offsetSeconds == 0 && nano % 1000 == 0;
    } catch (BadValue e) {
      return false;
    }
  }

  /** A real date or time, in UTC if it has an offset; null if it is none. */
  public @Nullable LocalDateTime parseReal(byte[] text, int from, int to) {
    try {
      parse(text, from, to);
      return isRealDate() ? toLocal().minusSeconds(offsetSeconds) : null;
    } catch (BadValue e) {
      return null;
    }
  }

  public long epochDay() {
    return LocalDate.of(year, month, day).toEpochDay();
  }

  public long epochMicros() {
    return (epochDay() * 86_400 + hour * 3600L + minute * 60L + second) * 1_000_000 + nano / 1000;
  }

  boolean hasZeroPart() {
    return month == 0 || day == 0;
  }

  boolean isMidnight() {
    return (hour | minute | second | nano) == 0;
  }

  boolean isRealDate() {
    return !hasZeroPart()
        && (year != 0 || beforeChrist)
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  LocalDateTime toLocal() {
    return LocalDateTime.of(year, month, day, hour, minute, second, nano);
  }

  void set(LocalDateTime time) {
    year = time.getYear();
    month = time.getMonthValue();
    day = time.getDayOfMonth();
    hour = time.getHour();
    minute = time.getMinute();
    second = time.getSecond();
    nano = time.getNano();
    beforeChrist = year <= 0;
  }

  void write(Bytes out, boolean withTime) {
    out.appendDigits(beforeChrist ? 1 - year : year, 4);
    writePart(out, '-', month);
    writePart(out, '-', day);
    if (withTime) {
      writePart(out, ' ', hour);
      writePart(out, ':', minute);
      writePart(out, ':', second);
      if (nano != 0) {
        out.append('.');
        boolean micros = nano % 1000 == 0;
        out.appendDigits(micros ? nano / 1000 : nano, micros ? 6 : 9);
      }
    }
    if (beforeChrist) {
      out.append(" BC");
    }
  }

  private static void writePart(Bytes out, char separator, int value) {
    out.append(separator);
    out.appendDigits(value, 2);
  }

  private void parseTime() throws BadValue {
    hour = digits(2, 2);
    minute = twoDigitsAfter(':');
    if (skip(':')) {
      second = digits(2, 2);
      if (skip('.')) {
        int start = position;
        nano = digits(1, 9);
        for (int count = position - start; count < 9; count++) {
          nano *= 10;
        }
      }
    }
    boolean behind = skip('-');
    if (behind || skip('+')) {
      int hours = digits(2, 2);
      int minutes = skip(':') || position < end ? digits(2, 2) : 0;
      int seconds = skip(':') ? digits(2, 2) : 0;
      if (hours > 17 || minutes > 59 || seconds > 59) {
        throw invalid();
      }
      offsetSeconds = (behind ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
      hasOffset = true;
    } else {
      hasOffset = skip('Z');
    }
  }

  private boolean skip(char expected) {
    boolean there = position < end && data[position] == expected;
    if (there) {
      position++;
    }
    return there;
  }

  private int twoDigitsAfter(char separator) throws BadValue {
    if (!skip(separator)) {
      throw invalid();
    }
    return digits(2, 2);
  }

  private int digits(int fewest, int most) throws BadValue {
    int start = position;
    int limit = Math.min(end, start + most);
    int index = start;
    int value = 0;
    while (index < limit && data[index] >= '0' && data[index] <= '9') {
      value = value * 10 + data[index++] - '0';
    }
    if (index - start < fewest) {
      throw invalid();
    }
    position = index;
    return value;
  }

  static BadValue invalid() {
    return BadValue.invalid("a date such as 2024-01-31 or 2024-01-31 10:00:00");
  }
}
