package io.penstock.files.parquet;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;

/**
 * The calendar that a file's writer counted days in. Spark 2 and Hive used the Julian one before
 * October 1582, and so does Spark 3 in its legacy mode.
 *
 * @param zone the one in which the writer took its instants apart
 */
record WrittenCalendar(boolean hybrid, boolean hybridInt96, ZoneId zone) {
  static final WrittenCalendar ISO = new WrittenCalendar(false, false, ZoneOffset.UTC);

  private static final String SPARK = "org.apache.spark.";
  private static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);

  /** Before this, Java's two libraries also disagree on the zones' offsets. */
  private static final Instant FIRST_AGREED_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

  static WrittenCalendar of(Map<String, String> metadata) {
    String spark = metadata.getOrDefault(SPARK + "version", "9");
    boolean hive = "false".equals(metadata.get("writer.date.proleptic"));
    return new WrittenCalendar(
        hive || spark.matches("[012]\\..*") || metadata.containsKey(SPARK + "legacyDateTime"),
        spark.matches("([012]|3\\.0)\\..*") || metadata.containsKey(SPARK + "legacyINT96"),
        TimeZone.getTimeZone(metadata.getOrDefault(SPARK + "timeZone", "UTC")).toZoneId());
  }

  LocalDate date(int day) {
    LocalDate counted = LocalDate.ofEpochDay(day);
    return hybrid && counted.isBefore(FIRST_GREGORIAN_DAY)
        ? relabel(counted.atStartOfDay(ZoneOffset.UTC).toInstant(), ZoneOffset.UTC).toLocalDate()
        : counted;
  }

  Instant instant(Instant counted, boolean int96) {
    return (int96 ? hybridInt96 : hybrid) && counted.isBefore(FIRST_AGREED_INSTANT)
        ? relabel(counted, zone).atZone(zone).toInstant()
        : counted;
  }

  /**
   * The same year, month, day and time. A leap day that only the Julian calendar has becomes March
   * 1.
   */
  private static LocalDateTime relabel(Instant counted, ZoneId zone) {
    GregorianCalendar written = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    written.setTimeInMillis(counted.toEpochMilli());
    int year = written.get(Calendar.YEAR);
    return LocalDateTime.of(
            written.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            written.get(Calendar.MONTH) + 1,
            1,
            written.get(Calendar.HOUR_OF_DAY),
            written.get(Calendar.MINUTE),
            written.get(Calendar.SECOND),
            counted.get(ChronoField.NANO_OF_SECOND))
        .plusDays(written.get(Calendar.DAY_OF_MONTH) - 1L);
  }
}
