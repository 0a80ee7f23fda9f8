package io.penstock.engine.slice;

import java.util.ArrayList;
import java.util.List;

/**
 * The rows whose key is at least {@code from} and below {@code to}. An empty bound is open. Bounds
 * are values of the source, and only the source compares them.
 *
 * @param key the key's columns; none for the whole table
 * @param order what the key's order depends on, such as its collation
 * @param nulls the rows whose key is NULL, instead
 */
public record KeyRange(
    List<String> key, String order, List<String> from, List<String> to, boolean nulls) {
  public static final KeyRange EVERYTHING =
      new KeyRange(List.of(), "", List.of(), List.of(), false);

  /** Whether it is every row, to be read in the key's order. */
  public boolean wholeInOrder() {
    return !key.isEmpty() && from.isEmpty() && to.isEmpty() && !nulls;
  }

  public String describe() {
    if (nulls) {
      return "with " + key.get(0) + " NULL";
    }
    return (key.isEmpty() ? "" : "with " + String.join(", ", key) + " ")
        + "from "
        + (from.isEmpty() ? "the start" : String.join(", ", from))
        + " up to "
        + (to.isEmpty() ? "the end" : String.join(", ", to));
  }

  /** The ranges that hold every row once, given bounds in the server's order. */
  public static List<KeyRange> cutAt(
      List<String> key, String order, List<List<String>> bounds, boolean nullable) {
    if (bounds.isEmpty()) {
      return List.of(EVERYTHING);
    }
    List<KeyRange> ranges = new ArrayList<>();
    if (nullable) {
      ranges.add(new KeyRange(key, order, List.of(), List.of(), true));
    }
    List<String> from = List.of();
    for (List<String> bound : bounds) {
      ranges.add(new KeyRange(key, order, from, bound, false));
      from = bound;
    }
    ranges.add(new KeyRange(key, order, from, List.of(), false));
    return ranges;
  }
}
