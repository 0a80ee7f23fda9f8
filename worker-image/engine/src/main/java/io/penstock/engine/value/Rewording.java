package io.penstock.engine.value;

import static java.util.Objects.requireNonNullElse;

import io.penstock.job.Spelling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a file's own way to write a date or a number into the plain one. */
@FunctionalInterface
interface Rewording {
  String plain(String field) throws BadValue;

  static Rewording ofDates(String pattern, boolean timeMayFollow) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    if (timeMayFollow) {
      builder
          .appendPattern("[ H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .appendPattern("]]]");
    }
    DateTimeFormatter formatter =
        builder
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    boolean yearFirst = pattern.matches("[yu].*");
    Pattern isoDate = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");
    return field -> {
      if (!yearFirst && isoDate.matcher(field).matches()) {
        return field;
      }
      try {
        TemporalAccessor read = formatter.parse(field);
        LocalDateTime local =
            LocalDate.from(read)
                .atTime(
                    requireNonNullElse(
                        read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
        return read.query(TemporalQueries.zone()) == null
            ? local.toString()
            : Instant.from(read).toString();
      } catch (DateTimeException e) {
        throw BadValue.invalid("a date that exists, in the form " + pattern);
      }
    };
  }

  /** Groups must be where groups go, so that a fraction is never taken for one. */
  static Rewording ofNumbers(Spelling spelling) {
    Character separator = spelling.groupingSeparator();
    String grouping = separator == null ? "(?!)" : anyOfItsKind(separator);
    Pattern number =
        Pattern.compile(
            "([+-]?)(\\d*+|[1-9]\\d{0,2}(?:"
                + grouping
                + "\\d{2,3}){0,20}"
                + grouping
                + "\\d{3})(?:["
                + spelling.decimalSeparator()
                + "](\\d*+))?([eE][+-]?\\d+)?");
    return field -> {
      Matcher parts = number.matcher(field);
      if (!parts.matches()) {
        throw BadValue.invalid(
            "a number such as 1"
                + requireNonNullElse(separator, "")
                + "234"
                + spelling.decimalSeparator()
                + "5");
      }
      return parts.group(1)
          + parts.group(2).replaceAll("\\D", "")
          + (parts.group(3) == null ? "" : "." + parts.group(3))
          + requireNonNullElse(parts.group(4), "");
    };
  }

  private static String anyOfItsKind(char separator) {
    return Character.isSpaceChar(separator) ? "\\h" : Pattern.quote(String.valueOf(separator));
  }
}
