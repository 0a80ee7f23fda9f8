package io.penstock.engine.slice;

import java.util.ArrayList;
import java.util.List;

/** Keys in the server's order, each with the number of rows from it up to the next. */
public final class KeyDistribution {
  private final List<List<String>> keys = new ArrayList<>();
  private final List<Double> weights = new ArrayList<>();
  private double rows;

  public void add(List<String> key, double weight) {
    rows += weight;
    if (!keys.isEmpty() && keys.get(keys.size() - 1).equals(key)) {
      weights.set(keys.size() - 1, weights.get(keys.size() - 1) + weight);
    } else {
      keys.add(key);
      weights.add(weight);
    }
  }

  public long rows() {
    return Math.round(rows);
  }

  /** The keys that cut the rows into at most so many slices, as evenly as the keys allow. */
  public List<List<String>> bounds(int slices) {
    List<List<String>> bounds = new ArrayList<>();
    double remaining = rows;
    double filled = 0;
    for (int index = 0; index < keys.size() && bounds.size() < slices - 1; index++) {
      double weight = weights.get(index);
      if (filled > 0 && filled + weight / 2 > remaining / (slices - bounds.size())) {
        bounds.add(keys.get(index));
        remaining -= filled;
        filled = 0;
      }
      filled += weight;
    }
    return bounds;
  }
}
