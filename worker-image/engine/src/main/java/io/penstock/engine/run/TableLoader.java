package io.penstock.engine.run;

import io.penstock.engine.Failure;
import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Reject;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.plan.RowOrder;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one table's rows in one transaction, so that none is dirty for coming before its parent.
 * From the first such row on, rows wait on disk, and then go in with parents first.
 */
final class TableLoader implements AutoCloseable {
  /** So much may be put off before it is tried. */
  private static final long MOST_UNTRIED_BYTES = 256 << 20;

  private static final int MOST_IN_A_STRETCH = 10_000;
  private static final Refusal UNTRIED = Refusal.inOwnWords(null, Cause.ForeignKey, "");

  /** Adds the parents that some rows lack. */
  @FunctionalInterface
  interface Parents {
    Parents NONE = orphans -> false;

    /** Returns whether it found any. */
    boolean add(List<Reject> orphans);
  }

  private final BatchLoader loader;
  private final Lineage lineage;
  private final RowWriter writer;
  private final MemoryBudget memory;
  private final Consumer<Reject> reject;
  private final Batch retried;
  private Orphans waiting;
  private long triedBytes;
  private Counts counts = Counts.ZERO;

  TableLoader(
      BatchLoader loader,
      Lineage lineage,
      RowWriter writer,
      MemoryBudget memory,
      Consumer<Reject> reject) {
    this.loader = loader;
    this.lineage = lineage;
    this.writer = writer;
    this.memory = memory;
    this.reject = reject;
    this.retried = new Batch(loader.columns());
    this.waiting = new Orphans(memory.batchBytes());
  }

  /** Of the rows that no longer wait. */
  Counts counts() {
    return counts;
  }

  Orphans waiting() {
    return waiting;
  }

  void load(Batch rows, Map<Integer, Refusal> badRecords, IntFunction<@Nullable String> origins) {
    attempt(rows, badRecords, origins, isFull() ? writer : this::writeOrPutOff, waiting::add);
    if (refersToItself() && isFull()) {
      pass(Parents.NONE);
      triedBytes = waiting.bytes();
      if (waiting.count() > memory.orphans() / 2) {
        throw Failure.mismatch(
            "more than "
                + memory.orphans() / 2
                + " rows come long before their parents in a table that refers to itself; drop that"
                + " foreign key in preSql and add it again in postSql, or raise"
                + " spec.worker.memory");
      }
    }
  }

  /** Loads the waiting rows that can be. The source must be free for the parents' sake. */
  void settle(Parents parents) {
    if (waiting.count() > 0 && refersToItself()) {
      passWhileRowsArrive();
    }
    if (waiting.count() > 0 && (!refersToItself() || !parents.equals(Parents.NONE))) {
      pass(parents);
      passWhileRowsArrive();
    }
  }

  /** Settles, and rejects the rows that are left. */
  void finish(Parents parents) {
    settle(parents);
    waiting.chunks().forEach(rows -> rows.forEach(this::reject));
  }

  @Override
  public void close() {
    waiting.close();
  }

  private boolean refersToItself() {
    return !lineage.toItself().isEmpty();
  }

  private boolean isFull() {
    return waiting.count() >= memory.orphans()
        || waiting.bytes() >= MOST_UNTRIED_BYTES + 2 * triedBytes;
  }

  /** Finding each orphan would cost a statement, so its neighbours wait with it. */
  private @Nullable Refusal writeOrPutOff(
      Batch rows, int from, int to, RowWriter.Exceptions exceptions) {
    Refusal refusal = waiting.count() > 0 ? UNTRIED : writer.write(rows, from, to, exceptions);
    if (refusal == null || !lineage.mayMend(refusal)) {
      return refusal;
    }
    IntStream.range(from, to).forEach(row -> exceptions.rejected(row, UNTRIED));
    return null;
  }

  /** One is enough, unless the server takes keys for equal that are spelled differently. */
  private void passWhileRowsArrive() {
    for (int before = Integer.MAX_VALUE; waiting.count() > 0 && waiting.count() < before; ) {
      before = waiting.count();
      pass(Parents.NONE);
    }
  }

  /**
   * Tries every waiting row. A refused stretch with knots is halved, until a bad knot stands alone.
   */
  private void pass(Parents parents) {
    try (Orphans tried = waiting) {
      waiting = new Orphans(memory.batchBytes());
      RowOrder order = lineage.order(tried);
      int size = MOST_IN_A_STRETCH;
      for (int from = 0; from < order.size(); ) {
        int to = order.end(from, size);
        int[] rows = order.rows(from, to);
        Optional<int[]> rest = order.hasKnot(from, to) ? tie(tried, rows) : Optional.of(rows);
        if (rest.isEmpty() && to > order.end(from, 1)) {
          size = rows.length / 2;
        } else {
          tried.chunks(rest.orElse(rows)).forEach(chunk -> retry(chunk, parents));
          from = to;
          size = Math.min(MOST_IN_A_STRETCH, 2 * size);
        }
      }
    }
  }

  /** Writes rows in one step, and returns those that it left out; nothing if they were refused. */
  private Optional<int[]> tie(Orphans orphans, int[] rows) {
    Optional<BitSet> written =
        writer.writeTogether(
            () -> orphans.chunks(rows).map(chunk -> loader.convert(batchOf(chunk))).iterator());
    written.ifPresent(
        places ->
            orphans
                .chunks(places.stream().map(place -> rows[place]).toArray())
                .forEach(chunk -> counts = counts.plus(loader.count(batchOf(chunk)))));
    return written.map(
        places ->
            IntStream.range(0, rows.length)
                .filter(place -> !places.get(place))
                .map(place -> rows[place])
                .toArray());
  }

  private void retry(List<Reject> rows, Parents parents) {
    List<Reject> refused = refusedAmong(rows);
    if (!refused.isEmpty() && parents.add(refused)) {
      refused = refusedAmong(refused);
    }
    // Only in a table that refers to itself can a later row still help.
    refused.forEach(refersToItself() ? waiting::add : this::reject);
  }

  private List<Reject> refusedAmong(List<Reject> rows) {
    List<Reject> refused = new ArrayList<>();
    attempt(batchOf(rows), Map.of(), row -> rows.get(row).refusal().origin(), writer, refused::add);
    return refused;
  }

  private void attempt(
      Batch rows,
      Map<Integer, Refusal> badRecords,
      IntFunction<@Nullable String> origins,
      RowWriter into,
      Consumer<Reject> onOrphan) {
    Counts loaded =
        loader.load(
            rows,
            badRecords,
            into,
            (row, refusal) -> {
              Reject refused = new Reject(refusal.at(origins.apply(row)), rows.values(row));
              if (lineage.mayMend(refusal)) {
                onOrphan.accept(refused);
              } else {
                reject(refused);
              }
            });
    counts = counts.plus(loaded);
  }

  private void reject(Reject row) {
    counts = counts.plus(Counts.ofDirty(1));
    reject.accept(row);
  }

  private Batch batchOf(List<Reject> rows) {
    retried.clear();
    rows.forEach(row -> row.values().forEach(retried::add));
    return retried;
  }
}
