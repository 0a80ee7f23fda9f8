package io.penstock.databases.write;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.Refusal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What is to become of each row of one write. */
final class RowActions {
  enum Action {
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
  private final Action[] actions;
  private final SortedMap<Integer, Refusal> refusals = new TreeMap<>();
  private boolean screening;
  private long unchanged;

  RowActions(Batch batch, int from, int to) {
    this.batch = batch;
    this.from = from;
    this.to = to;
    this.actions = new Action[to - from];
    Arrays.fill(actions, Action.INSERT);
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

  Action action(int row) {
    return actions[row - from];
  }

  void assign(int row, Action action) {
    actions[row - from] = action;
  }

  void reject(int row, Refusal refusal) {
    assign(row, Action.REJECT);
    refusals.put(row, refusal);
  }

  IntStream rows(Action action) {
    return IntStream.range(from, to).filter(row -> action(row) == action);
  }

  int count(Action action) {
    int count = 0;
    for (Action each : actions) {
      if (each == action) {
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

  void countUnchanged(long rows) {
    unchanged += rows;
  }

  RowWriter.Written result() {
    BitSet skipped = new BitSet();
    rows(Action.SKIP).forEach(skipped::set);
    return new RowWriter.Written(skipped, refusals, unchanged);
  }
}
