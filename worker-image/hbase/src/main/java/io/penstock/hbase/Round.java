package io.penstock.hbase;

import io.penstock.engine.Failure;
import io.penstock.engine.value.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;

/**
 * Rows with distinct keys that are written together, and read back, since a put succeeds also where
 * nobody will see it.
 */
final class Round {
  private static final int MOST_ROWS = 2000;

  private record Pending(int index, List<Cell> cells) {}

  private final Cluster cluster;
  private final TableName table;
  private final WriteRules rules;
  private final KeyLocks locks;
  private final Map<ByteBuffer, Pending> pending = new LinkedHashMap<>();

  Round(Cluster cluster, TableName table, WriteRules rules, KeyLocks locks) {
    this.locks = locks;
    this.cluster = cluster;
    this.table = table;
    this.rules = rules;
  }

  boolean takes(byte[] key) {
    return pending.size() < MOST_ROWS && !pending.containsKey(ByteBuffer.wrap(key));
  }

  void add(int index, byte[] key, List<Cell> cells) {
    pending.put(ByteBuffer.wrap(key), new Pending(index, cells));
  }

  /** Writes them and starts afresh. Returns how many were there already. */
  long store(SortedMap<Integer, Refusal> dirty) {
    long unchanged =
        locks.whileHolding(pending.keySet(), () -> store(List.copyOf(pending.values()), dirty));
    pending.clear();
    return unchanged;
  }

  private long store(List<Pending> rows, SortedMap<Integer, Refusal> dirty) {
    List<Result> before =
        rules.looksFirst() ? read(rows) : Collections.nCopies(rows.size(), Result.EMPTY_RESULT);
    BiFunction<List<Cell>, Result, WriteRules.Step> decision = rules.nextRound();
    List<Pending> written = new ArrayList<>();
    List<Row> writes = new ArrayList<>();
    long unchanged = 0;
    for (int index = 0; index < rows.size(); index++) {
      WriteRules.Step step = decision.apply(rows.get(index).cells, before.get(index));
      if (step.write() != null) {
        written.add(rows.get(index));
        writes.add(step.write());
      } else if (step.refusal() != null) {
        dirty.put(rows.get(index).index, step.refusal());
      } else {
        unchanged++;
      }
    }
    Object[] outcomes = new Object[writes.size()];
    cluster.table(
        table,
        "writing",
        each -> {
          try {
            each.batch(writes, outcomes);
            return true;
          } catch (InterruptedException e) {
            throw Failure.stopped();
          }
        });
    List<Result> after = read(written);
    for (int index = 0; index < written.size(); index++) {
      if (outcomes[index] instanceof CheckAndMutateResult outcome
          && !outcome.isSuccess()
          && !rules.isOwn(after.get(index))) {
        dirty.put(written.get(index).index, WriteRules.DUPLICATE);
      } else if (!rules.areVisible(written.get(index).cells, after.get(index))) {
        dirty.put(written.get(index).index, WriteRules.INVISIBLE);
      }
    }
    return unchanged;
  }

  private List<Result> read(List<Pending> rows) {
    return List.of(
        cluster.table(
            table,
            "reading",
            each ->
                each.get(
                    rows.stream()
                        .map(
                            row ->
                                rules
                                    .get(CellUtil.cloneRow(row.cells.get(0)))
                                    .setCacheBlocks(false))
                        .toList())));
  }
}
