package io.penstock.files.source;

import io.penstock.files.format.Format;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that a job reads.
 *
 * @param target the destination table's name
 * @param columns none for all
 * @param allowsNewColumns whether a file may have columns that the first lacks
 */
public record FileSelection(
    String path,
    Format format,
    String target,
    List<Choice> columns,
    Repeats repeats,
    Duration minAge,
    boolean allowsNewColumns) {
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
