package io.penstock.engine.parents;

import io.penstock.engine.compare.RowDigester;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.job.ValueRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What one table's rows refer to within their run. The table is an index in the plan. */
public record Lineage(
    List<ColumnPair> columns, List<RunPlan.Reference> references, int table, ValueRules rules) {

  public List<RunPlan.Reference> toItself() {
    return references.stream().filter(reference -> reference.table() == table).toList();
  }

  /** Whether a row may only lack a parent that the run has yet to load. */
  public boolean mayMend(Refusal refusal) {
    String atFault = refusal.column();
    return refusal.cause() == Cause.ForeignKey
        && references.stream()
            .anyMatch(
                reference ->
                    atFault == null
                        || reference.columns().stream()
                            .allMatch(
                                column -> atFault.contains(columns.get(column).target().name())));
  }

  /** Rows of one key also stay in their order, which decides the one that wins. */
  public RowOrder order(Orphans orphans) {
    List<int[]> links = new ArrayList<>();
    for (RunPlan.Reference reference : toItself()) {
      Keys keys = keys(orphans, reference.key());
      Keys wanted = keys(orphans, reference.columns());
      long[] sorted = keys.digests.clone();
      Arrays.sort(sorted);
      int[] firstOfKey = noRows(sorted.length);
      int[] latestOfKey = noRows(sorted.length);
      int[] predecessors = noRows(sorted.length);
      int[] parents = noRows(sorted.length);
      keys.whole.stream()
          .forEach(
              row -> {
                int slot = Arrays.binarySearch(sorted, keys.digests[row]);
                predecessors[row] = latestOfKey[slot];
                latestOfKey[slot] = row;
                if (predecessors[row] == RowOrder.NO_PARENT) {
                  firstOfKey[slot] = row;
                }
              });
      wanted.whole.stream()
          .forEach(
              row -> {
                int slot = Arrays.binarySearch(sorted, wanted.digests[row]);
                parents[row] = slot < 0 ? RowOrder.NO_PARENT : firstOfKey[slot];
              });
      links.addAll(List.of(predecessors, parents));
    }
    return new RowOrder(orphans.count(), links);
  }

  /** Each row's digest of some columns, and the rows that have no NULL among those. */
  private static final class Keys {
    final long[] digests;
    final BitSet whole = new BitSet();
    int count;

    Keys(int rows) {
      digests = new long[rows];
    }
  }

  private Keys keys(Orphans orphans, List<Integer> key) {
    RowDigester digester =
        new RowDigester(
            key.stream().map(columns::get).toList(),
            IntStream.range(0, key.size()).boxed().toList(),
            0,
            rules);
    Keys keys = new Keys(orphans.count());
    orphans
        .chunks()
        .map(chunk -> chunk.rows().only(key))
        .forEach(
            rows -> {
              for (int row = 0; row < rows.rows(); row++) {
                keys.whole.set(keys.count + row, !rows.values(row).contains(null));
              }
              digester.ofSource(
                  rows, Map.of(), 0, digest -> keys.digests[keys.count++] = digest.key());
            });
    return keys;
  }

  private static int[] noRows(int count) {
    int[] rows = new int[count];
    Arrays.fill(rows, RowOrder.NO_PARENT);
    return rows;
  }
}
