package io.penstock.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.FilesSpec;
import io.penstock.job.Location;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks that the API server makes of single fields, for manifests that never pass through one.
 */
public final class Fields {
  private static final Pattern GMT_OFFSET =
      Pattern.compile("(?:GMT|UTC)([+-])(\\d{1,2})(?::(\\d\\d))?");

  private Fields() {}

  static void check(boolean holds, String message) {
    if (!holds) {
      throw new InvalidSpecException(message);
    }
  }

  static long countSet(@Nullable Object... fields) {
    return Stream.of(fields).filter(Objects::nonNull).count();
  }

  /** An end has files if its Datastore is no database, and only then. */
  static void checkHolds(String path, Location location, @Nullable FilesSpec files) {
    check(
        (location instanceof Location.Database) == (files == null),
        "Datastore \""
            + location.common().datastore()
            + "\" "
            + (files == null
                ? "holds files, so " + path + " needs files"
                : "is a database, so " + path + " takes no files"));
  }

  static <T> T required(String path, @Nullable T value) {
    if (value == null || (value instanceof String text && text.isBlank())) {
      throw new InvalidSpecException(path + " is required");
    }
    return value;
  }

  static <N extends Number> @Nullable N optional(
      String path, @Nullable N value, long least, long most) {
    if (value != null
        && !(value.doubleValue() >= (double) least && value.doubleValue() <= (double) most)) {
      String range =
          most == Long.MAX_VALUE ? "at least " + least : "between " + least + " and " + most;
      throw new InvalidSpecException(path + " is " + value + ", but must be " + range);
    }
    return value;
  }

  static int ranged(String path, @Nullable Integer value, int fallback, int least, int most) {
    return requireNonNullElse(optional(path, value, least, most), fallback);
  }

  static <T> List<T> list(String path, @Nullable List<T> values, int most) {
    if (values == null) {
      return List.of();
    }
    check(values.size() <= most, path + " has " + values.size() + " entries; the most is " + most);
    values.forEach(value -> required("each entry of " + path, value));
    return List.copyOf(values);
  }

  /** Takes 30s, 5m, 1h, 2d and 1h30m. */
  public static Duration duration(String path, String text) {
    check(
        text.matches(FilesSpec.DURATION_PATTERN),
        path + " is \"" + text + "\", but must be a time such as 30s, 5m, 1h or 2d");
    return Stream.of(text.toUpperCase(Locale.ROOT).split("(?<=[A-Z])(?=\\d)", -1))
        .map(part -> Duration.parse((part.endsWith("D") ? "P" : "PT") + part))
        .reduce(Duration.ZERO, Duration::plus);
  }

  static @Nullable String blankAsUnset(@Nullable String text) {
    return text == null || text.isBlank() ? null : text;
  }

  /** Takes IANA names, also with spaces for underscores, and offsets such as GMT+5:30. */
  static ZoneId zone(String path, String name) {
    String id = name.strip().replace(' ', '_');
    Matcher offset = GMT_OFFSET.matcher(id);
    if (offset.matches()) {
      String hours = offset.group(2);
      id =
          offset.group(1)
              + "0".repeat(2 - hours.length())
              + hours
              + ":"
              + requireNonNullElse(offset.group(3), "00");
    }
    try {
      return ZoneId.of(id);
    } catch (DateTimeException e) {
      throw new InvalidSpecException(
          String.format(
              "%s \"%s\" is no time zone; write an IANA name such as Asia/Shanghai, or an offset"
                  + " such as GMT+5:30",
              path, name));
    }
  }
}
