package io.penstock.engine.parents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.runtime.Cancellation;
import io.penstock.engine.runtime.MemoryBudget;
import io.penstock.engine.runtime.ProgressCounter;
import io.penstock.engine.runtime.Watchdog;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Counts;
import io.penstock.job.ValueRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random references, into a table that checks them as a server does. */
class TableLoaderTest {
  private static final Column NUMBER = new Column("n", ValueType.Int.of(32, false), "int", true);
  private static final List<ColumnPair> COLUMNS =
      Collections.nCopies(3, new ColumnPair(NUMBER, NUMBER));
  private static final List<RunPlan.Reference> REFERENCES =
      List.of(
          new RunPlan.Reference(List.of(1), 0, List.of(0)),
          new RunPlan.Reference(List.of(2), 0, List.of(0)));

  private final Table table = new Table();
  private final List<Reject> rejects = new ArrayList<>();

  @Test
  void exactlyTheRowsWhoseAncestorsAllExistArrive() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      int count = random.nextInt(1, 60);
      double linked = random.nextDouble();
      Supplier<String> link =
          () -> random.nextDouble() < linked ? String.valueOf(random.nextInt(count + 1)) : null;
      List<List<String>> rows = new ArrayList<>();
      IntStream.range(0, count)
          .forEach(
              id ->
                  rows.add(
                      Arrays.asList(
                          String.valueOf(id),
                          link.get(),
                          random.nextInt(4) == 0 ? link.get() : null)));
      Collections.shuffle(rows, random);
      table.ids.clear();
      rejects.clear();

      Counts counts = load(rows, random.nextInt(1, 20), 1 << 20);

      Set<String> sound =
          rows.stream().map(row -> row.get(0)).collect(Collectors.toCollection(HashSet::new));
      for (int generation = 0; generation < count; generation++) {
        rows.stream()
            .filter(row -> !hasParents(row, sound))
            .forEach(row -> sound.remove(row.get(0)));
      }
      assertThat(table.ids).as("round " + round).isEqualTo(sound);
      assertThat(counts.written()).isEqualTo(sound.size());
      assertThat(counts.dirty()).isEqualTo(count - sound.size()).isEqualTo(rejects.size());
      assertThat(rejects).allMatch(reject -> reject.refusal().detail().equals("no parent"));
    }
  }

  @Test
  void aLongChainInAnyOrderTakesFewWrites() {
    List<List<String>> rows = chain(20_000);
    Collections.shuffle(rows, new Random(1));
    assertThat(load(rows, 5000, 64 << 20).written()).isEqualTo(20_000);
    assertThat(table.writes).isLessThan(10);
  }

  @Test
  void moreRowsThanFitInMemoryLoadUnlessTooManyWaitAtOnce() {
    assertThat(
            load(
                    chain(5000).stream()
                        .sorted(Comparator.comparing(row -> -Integer.parseInt(row.get(0)) / 150))
                        .toList(),
                    50,
                    200_000)
                .written())
        .isEqualTo(5000);
    table.ids.clear();
    assertThatThrownBy(() -> load(chain(5000), 50, 200_000))
        .hasMessageContaining("more than 500 rows")
        .hasMessageContaining("preSql");
  }

  @Test
  void aRowThatWaitsKeepsBytesThatAreNoText() {
    byte[] line = {'a', (byte) 0xED, (byte) 0xA0, (byte) 0x80, '\t', '\\', 'N', '\t', '\n'};
    Batch batch = new Batch(3);
    batch.addLine(line);
    try (Orphans orphans = new Orphans(new Batch(3), 100)) {
      orphans.add(batch, 0, new Refusal(null, Cause.ForeignKey, ""));
      assertThat(orphans.chunks().findFirst().orElseThrow().rows().line(0)).isEqualTo(line);
    }
  }

  /** Each row's parent is the next. */
  private static List<List<String>> chain(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                Arrays.asList(
                    String.valueOf(id), id + 1 < count ? String.valueOf(id + 1) : null, null))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Counts load(List<List<String>> rows, int rowsABatch, long heapBytes) {
    try (TableLoader loader =
        new TableLoader(
            new Lineage(COLUMNS, REFERENCES, 0, ValueRules.EXACT),
            table,
            new WorkerRuntime(
                new ProgressCounter(),
                new Watchdog(Duration.ofMinutes(1)),
                new Cancellation(() -> {}, Duration.ofMinutes(1)),
                new MemoryBudget(heapBytes, 1)),
            Bytes::new,
            rejects::add,
            () -> Long.MAX_VALUE)) {
      for (int first = 0; first < rows.size(); first += rowsABatch) {
        Batch batch = new Batch(3);
        rows.subList(first, Math.min(rows.size(), first + rowsABatch))
            .forEach(row -> row.forEach(batch::add));
        loader.load(batch, Map.of(), row -> null);
      }
      loader.finish(TableLoader.Parents.NONE);
      return loader.counts();
    }
  }

  private static boolean hasParents(List<String> row, Set<String> ids) {
    return row.stream()
        .skip(1)
        .allMatch(parent -> parent == null || parent.equals(row.get(0)) || ids.contains(parent));
  }

  /** It checks row by row, as InnoDB does. */
  private static final class Table implements RowWriter {
    final Set<String> ids = new HashSet<>();
    int writes;

    @Override
    public Result write(Batch batch, int from, int to) {
      writes++;
      for (int row = from; row < to; row++) {
        if (!hasParents(batch.values(row), ids)) {
          IntStream.range(from, row).forEach(earlier -> ids.remove(batch.value(earlier, 0)));
          return new Refused(new Refusal(null, Cause.ForeignKey, "no parent"));
        }
        assertThat(ids.add(batch.value(row, 0))).isTrue();
      }
      return Written.all();
    }

    @Override
    public Optional<BitSet> writeTogether(Iterable<Batch> batches) {
      List<List<String>> rows = new ArrayList<>();
      batches.forEach(
          batch -> IntStream.range(0, batch.rows()).forEach(row -> rows.add(batch.values(row))));
      rows.forEach(row -> assertThat(ids.add(row.get(0))).isTrue());
      if (!rows.stream().allMatch(row -> hasParents(row, ids))) {
        rows.forEach(row -> ids.remove(row.get(0)));
        return Optional.empty();
      }
      BitSet all = new BitSet();
      all.set(0, rows.size());
      return Optional.of(all);
    }
  }
}
