package io.penstock.files.read;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which people write a date, with or without a time. They differ only where both day
 * and month are numbers before the year.
 */
enum Dates {
  DAY_FIRST,
  MONTH_FIRST;

  private static final String TIME =
      "(?:(?:,?"
          + " +|T)(?<hour>\\d\\d?)[:时時](?<minute>\\d\\d?)分?(?::?(?<second>\\d\\d?)(?<fraction>[.,]\\d{1,9})?秒?)?(?:"
          + " ?(?<half>[ap])m)?(?: ?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?))?)?";
  private static final List<Pattern> CERTAIN =
      Stream.of(
              "(?<year>\\d{4})([-/.]) ?(?<month>\\d\\d?)\\2 ?(?<day>\\d\\d?)\\.?",
              "(?<year>\\d{4}) ?[年년] ?(?<month>\\d\\d?) ?[月월] ?(?<day>\\d\\d?) ?[日일]",
              "(?<day>\\d\\d?)(?:st|nd|rd|th)?[ ./-]+(?<month>[a-z]{3,9})[ .,/-]+(?<year>\\d{4})",
              "(?<month>[a-z]{3,9})[ .]+(?<day>\\d\\d?)(?:st|nd|rd|th)?[ ,]+(?<year>\\d{4})")
          .map(date -> Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE))
          .toList();
  private static final Pattern EITHER =
      Pattern.compile(
          "(?<first>\\d\\d?)([-/.]) ?(?<other>\\d\\d?)\\2 ?(?<year>\\d{4})" + TIME,
          Pattern.CASE_INSENSITIVE);

  /** Whether a value starts as 2024-01-31 or 2024-01-31 10: does. */
  static boolean isPlain(byte[] data, int from, int to) {
    int length = to - from;
    return length >= 10
        && data[from + 4] == '-'
        && data[from + 7] == '-'
        && data[from + 9] >= '0'
        && (length == 10 || (length > 15 && data[from + 13] == ':' && data[to - 1] <= '9'));
  }

  /** Nobody puts the month first between points. */
  static boolean isDotted(String text) {
    return text.matches("\\d\\d?\\..*");
  }

  /** The value as the engine writes it; null if this way cannot read it. */
  @Nullable String read(String text) {
    try {
      Matcher parts = EITHER.matcher(text);
      if (parts.matches()) {
        return spell(
            parts,
            parts.group(this == DAY_FIRST ? "other" : "first"),
            parts.group(this == DAY_FIRST ? "first" : "other"));
      }
      return CERTAIN.stream()
          .map(form -> form.matcher(text))
          .filter(Matcher::matches)
          .findFirst()
          .map(date -> spell(date, date.group("month"), date.group("day")))
          .orElse(null);
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static String spell(Matcher parts, String month, String day) {
    LocalDate date =
        LocalDate.of(
            Integer.parseInt(parts.group("year")),
            Character.isDigit(month.charAt(0))
                ? Month.of(Integer.parseInt(month))
                : Stream.of(Month.values())
                    .filter(each -> each.name().startsWith(month.toUpperCase(Locale.ROOT)))
                    .findFirst()
                    .orElseThrow(() -> new DateTimeException("no month")),
            Integer.parseInt(day));
    if (parts.group("hour") == null) {
      return date.toString();
    }
    int hour = Integer.parseInt(parts.group("hour"));
    if (parts.group("half") != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (parts.group("half").equalsIgnoreCase("p") ? 12 : 0);
    }
    LocalTime time =
        LocalTime.of(
            hour,
            Integer.parseInt(parts.group("minute")),
            Integer.parseInt(requireNonNullElse(parts.group("second"), "0")));
    return date
        + " "
        + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        + requireNonNullElse(parts.group("fraction"), "").replace(',', '.')
        + requireNonNullElse(parts.group("zone"), "").replaceFirst("(?i)Z|UTC|GMT", "+00");
  }
}
