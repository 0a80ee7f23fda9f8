package io.penstock.engine.run;

import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Knots;
import io.penstock.engine.connector.Reject;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads orphans that wait for each other: first with their references NULL, and then it sets those.
 * A row whose parent is truly missing fails then, and the others are tried again without it.
 */
final class Untangler {
  /** Each round drops one more generation of a missing parent's descendants. */
  private static final int MOST_ROUNDS = 10;

  /** Loads rows, and reports the refused ones by their index. */
  @FunctionalInterface
  interface Loader {
    Counts load(
        List<List<@Nullable String>> rows, RowWriter writer, RowMapper.Rejections rejections);
  }

  private final Orphans orphans;
  private final List<String> columns;
  private final Loader loader;
  private final Set<Integer> references = new TreeSet<>();
  private final BitSet hopeless = new BitSet();

  Untangler(Orphans orphans, List<String> columns, Loader loader) {
    this.orphans = orphans;
    this.columns = columns;
    this.loader = loader;
    orphans.forEachChunk(rows -> rows.forEach(row -> noteReferences(row.refusal())));
  }

  /** Returns the counts of the rows that arrived, and rejects the others. */
  Counts load(RowWriter writer, Knots knots, Consumer<Reject> reject) {
    for (int round = 0;
        round < MOST_ROUNDS && !references.isEmpty() && hopeless.cardinality() < orphans.count();
        round++) {
      int known = hopeless.cardinality() + references.size();
      knots.begin();
      Counts inserted = pass(writer, Set.copyOf(references));
      Counts updated =
          inserted.dirty() + inserted.skipped() == 0
              ? pass(knots.updater(List.copyOf(references)), Set.of())
              : Counts.ofDirty(1);
      if (updated.dirty() == 0) {
        rejectAll(hopeless::get, reject);
        return updated;
      }
      knots.undo();
      if (known == hopeless.cardinality() + references.size()) {
        break;
      }
    }
    rejectAll(row -> true, reject);
    return Counts.ZERO;
  }

  private Counts pass(RowWriter writer, Set<Integer> leftNull) {
    List<Counts> counts = new ArrayList<>();
    forEachChunk(
        (rows, first) -> {
          int[] tried =
              IntStream.range(first, first + rows.size())
                  .filter(row -> !hopeless.get(row))
                  .toArray();
          counts.add(
              loader.load(
                  IntStream.of(tried)
                      .mapToObj(row -> without(leftNull, rows.get(row - first).values()))
                      .toList(),
                  writer,
                  (row, refusal) -> {
                    noteReferences(refusal);
                    if (leftNull.isEmpty()
                        || refusal.cause() != Cause.ForeignKey
                        || leftNull.size() == references.size()) {
                      hopeless.set(tried[row]);
                    }
                  }));
        });
    return counts.stream().reduce(Counts.ZERO, Counts::plus);
  }

  private void noteReferences(Refusal refusal) {
    if (refusal.cause() == Cause.ForeignKey && refusal.column() != null) {
      Stream.of(refusal.column().split(", ", -1))
          .map(columns::indexOf)
          .filter(column -> column >= 0)
          .forEach(references::add);
    }
  }

  private void rejectAll(IntPredicate which, Consumer<Reject> reject) {
    forEachChunk(
        (rows, first) ->
            IntStream.range(0, rows.size())
                .filter(row -> which.test(first + row))
                .mapToObj(rows::get)
                .forEach(reject));
  }

  private void forEachChunk(ObjIntConsumer<List<Reject>> visit) {
    AtomicInteger next = new AtomicInteger();
    orphans.forEachChunk(rows -> visit.accept(rows, next.getAndAdd(rows.size())));
  }

  private static List<@Nullable String> without(
      Set<Integer> leftNull, List<@Nullable String> values) {
    List<@Nullable String> copy = new ArrayList<>(values);
    leftNull.forEach(column -> copy.set(column, null));
    return copy;
  }
}
