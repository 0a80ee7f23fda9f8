package io.penstock.files.read;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.value.ValueType;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the narrowest type that keeps each value of a column of text. */
final class TypeSurvey {
  /** A leading zero or plus belongs to a code, which a number would lose. */
  private static final Pattern CODE = Pattern.compile("\\h*(\\+|-?0\\d).*");

  private static final Pattern NUMBER = Pattern.compile("-?(\\d{1,35})(?:\\.(\\d{1,30}))?");
  private static final Pattern TIME =
      Pattern.compile(
          "(?!0000)\\d{4}-\\d\\d-\\d\\d(["
              + " T]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private boolean any;
  private boolean bool = true;
  private boolean number = true;
  private boolean time = true;
  private final Set<Boolean> zoned = new HashSet<>();
  private int digits;
  private int scale;
  private int shortestFraction = Integer.MAX_VALUE;
  private int longestPadded;

  /**
   * Takes a value as it is written, and as it is read in a column of numbers and in one of dates.
   */
  void add(String written, String asNumber, String asDate) {
    any = true;
    bool &= written.matches("(?i)true|false");
    Matcher parts = NUMBER.matcher(asNumber);
    number = number && parts.matches() && !CODE.matcher(written).matches();
    if (number) {
      digits = Math.max(digits, parts.group(1).length());
      String fraction = requireNonNullElse(parts.group(2), "");
      scale = Math.max(scale, fraction.length());
      shortestFraction =
          fraction.isEmpty() ? shortestFraction : Math.min(shortestFraction, fraction.length());
      longestPadded =
          fraction.endsWith("0") ? Math.max(longestPadded, fraction.length()) : longestPadded;
      // Beside 1.1, the zero of 1.10 means something, as it does in a version.
      number = longestPadded <= shortestFraction;
    }
    parts = TIME.matcher(asDate);
    time = time && parts.matches() && Dates.DAY_FIRST.read(asDate) != null;
    if (time && parts.group(1) != null) {
      zoned.add(parts.group(2) != null);
    }
  }

  /** Whether it may still be anything but text. */
  boolean isOpen() {
    return bool || number || time;
  }

  ValueType type() {
    if (any && bool) {
      return new ValueType.Bool();
    }
    if (any && number) {
      return scale > 0 || digits > 18
          ? new ValueType.Decimal(digits + scale, scale, false)
          : ValueType.Int.of(
              digits > 9 ? Long.SIZE : digits > 4 ? Integer.SIZE : Short.SIZE, false);
    }
    if (any && time && zoned.size() < 2) {
      return zoned.isEmpty()
          ? new ValueType.Date(ValueType.Calendar.PROLEPTIC)
          : new ValueType.Timestamp(6, zoned.contains(true), ValueType.Calendar.PROLEPTIC);
    }
    return ValueType.ANY_TEXT;
  }
}
