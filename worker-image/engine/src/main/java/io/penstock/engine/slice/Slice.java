package io.penstock.engine.slice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a source that is copied in one transaction. The ledger stores it as JSON.
 *
 * @param table its table's index in the plan
 * @param origin the source table or file
 * @param extent what else the source needs to find its rows, such as incremental bounds or a file's
 *     version
 * @param loads what is remembered together with its rows, so that no run loads them again
 */
public record Slice(
    int number,
    int table,
    String datastore,
    String origin,
    KeyRange range,
    List<String> extent,
    @Nullable Checkpoint loads) {
  public static Slice of(
      String datastore,
      String origin,
      KeyRange range,
      List<String> extent,
      @Nullable Checkpoint loads) {
    return new Slice(0, 0, datastore, origin, range, extent, loads);
  }

  public String describe() {
    return range.key().isEmpty() ? origin : origin + " " + range.describe();
  }

  public Slice numbered(int newNumber, int newTable) {
    return new Slice(newNumber, newTable, datastore, origin, range, extent, loads);
  }
}
