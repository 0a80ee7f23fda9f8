package io.penstock.files.read;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which people write a number. */
enum Numerals {
  POINT('.', ','),
  COMMA(',', '.');

  @SuppressWarnings("ImmutableEnumChecker") // A pattern never changes.
  private final Pattern form;

  /** Groups must be where groups go, so that a fraction is never taken for one. */
  Numerals(char decimal, char grouping) {
    this.form =
        Pattern.compile(
            "([+-]?)(\\d++|[1-9]\\d{0,2}([%2$s\\h'’])(?:\\d{2,3}\\3){0,20}\\d{3}|(?=\\%1$s\\d))(?:\\%1$s(\\d++))?([eE][+-]?\\d++)?"
                .formatted(decimal, grouping));
  }

  /**
   * Whether every way that can read a value reads it as the engine does. Only one such as 1.234 has
   * a second reading.
   */
  static boolean isPlain(byte[] data, int from, int to) {
    int point = -1;
    for (int index = from; index < to; index++) {
      if (data[index] == '.' && point < 0) {
        point = index;
      } else if ((data[index] < '0' || data[index] > '9')
          && !(index == from && data[index] == '-')) {
        return false;
      }
    }
    int start = from < to && data[from] == '-' ? from + 1 : from;
    return point != to - 4 || point < 0 || point - start > 3 || data[start] == '0';
  }

  /** The value as the engine writes it; null if this way cannot read it. */
  @Nullable String read(String text) {
    Matcher parts = form.matcher(text);
    return !parts.matches()
        ? null
        : parts.group(1)
            + (parts.group(2).isEmpty() ? "0" : parts.group(2).replaceAll("\\D", ""))
            + (parts.group(4) == null ? "" : "." + parts.group(4))
            + requireNonNullElse(parts.group(5), "");
  }
}
