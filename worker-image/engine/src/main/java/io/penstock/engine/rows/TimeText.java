package io.penstock.engine.rows;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;

/** Spells dates and times as {@link RowText} has them, with no zeros at the end of a fraction. */
public final class TimeText {
  private TimeText() {}

  public static void append(Bytes out, LocalDate date) {
    appendDay(out, date);
    appendEra(out, date);
  }

  /** A zoned one is in UTC. */
  public static void append(Bytes out, LocalDateTime time, boolean zoned) {
    appendDay(out, time.toLocalDate());
    out.append(' ');
    append(out, time.toLocalTime());
    if (zoned) {
      appendPart(out, '+', 0);
    }
    appendEra(out, time.toLocalDate());
  }

  public static void append(Bytes out, LocalTime time) {
    out.appendDigits(time.getHour(), 2);
    appendPart(out, ':', time.getMinute());
    appendPart(out, ':', time.getSecond());
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    if (nanos > 0) {
      out.append('.');
      out.appendDigits(nanos, 9);
      while (out.array()[out.length() - 1] == '0') {
        out.truncate(out.length() - 1);
      }
    }
  }

  private static void appendDay(Bytes out, LocalDate date) {
    out.appendDigits(date.getYear() < 1 ? 1L - date.getYear() : date.getYear(), 4);
    appendPart(out, '-', date.getMonthValue());
    appendPart(out, '-', date.getDayOfMonth());
  }

  private static void appendPart(Bytes out, char separator, int part) {
    out.append(separator);
    out.appendDigits(part, 2);
  }

  private static void appendEra(Bytes out, LocalDate date) {
    if (date.getYear() < 1) {
      out.append(" BC");
    }
  }
}
