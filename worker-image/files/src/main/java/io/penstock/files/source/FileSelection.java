package io.penstock.files.source;

import io.penstock.files.format.Format;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a job reads.
 *
 * @param formats gives each file's, by its path
 * @param target the destination table's name
 * @param columns none for all
 * @param allowsNewColumns whether a file may have columns that the first lacks
 */
public record FileSelection(
    String path,
    Function<String, Format> formats,
    String target,
    List<Choice> columns,
    Repeats repeats,
    Duration minAge,
    boolean allowsNewColumns) {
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
