package io.penstock.files.source;

import io.penstock.files.format.Format;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a job reads.
 *
 * @param formats gives each file's, by its path
 * @param target the destination table's name
 * @param columns none for all
 */
public record FileSelection(
    String path,
    Function<String, Format> formats,
    String target,
    List<Choice> columns,
    Repeats repeats,
    Duration minAge,
    Set<Option> options) {

  public enum Option {
    /** A file may have columns that the first lacks. */
    ALLOW_NEW_COLUMNS,
    /** The destination takes its columns by their position. */
    BY_POSITION,
    /** The destination keeps one row of each key, so the files' order decides which. */
    IN_ORDER,
    /** The destination can hold any JSON value as it is. */
    KEEP_JSON_TYPES,
    /** A new file is left for a later run while it may still be uploading. */
    AWAIT_UPLOADS
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  Format formatOf(String file) {
    return formats.apply(file);
  }

  /** A destination column, filled from a field or a constant. */
  public record Choice(String name, @Nullable String from, @Nullable String value) {}

  /** What becomes of a file that an earlier run has loaded. */
  public enum Repeats {
    READ,
    /** It is left out. If it has changed, its rows might arrive twice, so the run fails. */
    SKIP,
    /** It is left out unless it has changed, since the destination's key takes care of old rows. */
    SKIP_UNCHANGED
  }
}
