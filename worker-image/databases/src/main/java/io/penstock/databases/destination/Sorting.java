package io.penstock.databases.destination;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** What is to become of each row of one write. */
final class Sorting {
  enum Fate {
    INSERT,
    UPDATE,
    SKIP,
    /** A later row has the same key, so this one counts as written and then replaced. */
    OUTDATED,
    REJECT
  }

  private final Batch batch;
  private final int from;
  private final int to;
  private final Fate[] fates;
  private final Map<Integer, Refusal> refusals = new HashMap<>();
  private boolean screening;

  Sorting(Batch batch, int from, int to) {
    this.batch = batch;
    this.from = from;
    this.to = to;
    this.fates = new Fate[to - from];
    Arrays.fill(fates, Fate.INSERT);
  }

  Batch batch() {
    return batch;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  Fate fate(int row) {
    return fates[row - from];
  }

  void assign(int row, Fate fate) {
    fates[row - from] = fate;
  }

  void reject(int row, Refusal refusal) {
    assign(row, Fate.REJECT);
    refusals.put(row, refusal);
  }

  IntStream rows(Fate fate) {
    return IntStream.range(from, to).filter(row -> fate(row) == fate);
  }

  int count(Fate fate) {
    int count = 0;
    for (Fate each : fates) {
      if (each == fate) {
        count++;
      }
    }
    return count;
  }

  /** Whether the write has got as far as the optional check for duplicates, and no further. */
  boolean isScreening() {
    return screening;
  }

  void setScreening(boolean now) {
    screening = now;
  }

  void report(RowWriter.Exceptions exceptions) {
    for (int row = from; row < to; row++) {
      if (fate(row) == Fate.SKIP) {
        exceptions.skipped(row);
      } else if (fate(row) == Fate.REJECT) {
        exceptions.rejected(row, requireNonNull(refusals.get(row)));
      }
    }
  }
}
