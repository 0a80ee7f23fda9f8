package io.penstock.engine.parents;

import io.penstock.engine.copy.SliceLoop;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowsDigest;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.runtime.MemoryBudget;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.Counts;
import io.penstock.job.ValueRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Copies the slices of a table that refers to others of its run, or to itself. It adds, in a
 * slice's transaction, the parents that the source has gained or changed since their table was read
 * or bounded. One that the destination refuses is left out, since its own table's run has counted
 * it, or the next will.
 */
public final class LateParents implements SliceLoop.Copier {
  private static final int KEYS_A_QUERY = 200;
  private static final int MOST_GENERATIONS = 10_000;
  private static final int MOST_REMEMBERED = 20_000;

  /** The row of a table that has some values in a key. */
  private record Wanted(int table, List<Integer> key, List<String> values) {}

  private final PlannedTables tables;
  private final ValueRules rules;
  private final ThrottledReader throttled;
  private final WorkerRuntime runtime;
  private final Set<Wanted> asked = new HashSet<>();
  private final Map<Integer, Long> added = new HashMap<>();
  private Counts counts = Counts.ZERO;
  private long rowsFound;

  public LateParents(
      PlannedTables tables, ValueRules rules, ThrottledReader throttled, WorkerRuntime runtime) {
    this.tables = tables;
    this.rules = rules;
    this.throttled = throttled;
    this.runtime = runtime;
  }

  @Override
  public Slice.Result copy(Slice slice, TableWriter writer, RejectSpool rejects) {
    asked.clear();
    added.clear();
    counts = Counts.ZERO;
    TableCopy table = tables.get(slice.table());
    RowsDigest digest = new RowsDigest(false);
    MemoryBudget.Allowance allowance = runtime.memory().new Allowance();
    Batch batch = new Batch(table.columns().size(), allowance.newBuffer());
    try (TableLoader loader =
        new TableLoader(
            lineage(slice.table()),
            writer,
            runtime,
            allowance::newBuffer,
            rejects::add,
            rejects::room)) {
      try (RowReader reader =
          runtime.watch(() -> table.from().read(slice.extent(), table.sourceColumns(), false))) {
        for (boolean more = true; more && rejects.room() >= 0; allowance.release()) {
          more = throttled.read(reader, batch);
          digest.add(batch);
          try {
            loader.load(batch, reader.badRecords(), reader::origin);
          } catch (RuntimeException e) {
            throttled.finishAfter(e, reader, batch);
            throw e;
          }
          batch.clear();
          counts = counts.plus(throttled.bytes());
          runtime.progress().update(slice.number(), counts.plus(loader.counts()));
        }
      }
      // One read of a whole table has all parents of its own kind, and an increment may not.
      loader.finish(of(writer, slice.table(), !planned(slice.table()).marks().isEmpty()));
      return new Slice.Result(counts.plus(loader.counts()), Map.copyOf(added), digest.value());
    } finally {
      allowance.release();
    }
  }

  private Lineage lineage(int table) {
    return new Lineage(copy(table).columns(), planned(table).references(), table, rules);
  }

  private TableLoader.Parents of(TableWriter transaction, int child, boolean ownTableToo) {
    List<RunPlan.Reference> references =
        planned(child).references().stream()
            .filter(reference -> ownTableToo || reference.table() != child)
            .toList();
    if (references.isEmpty()) {
      return TableLoader.Parents.NONE;
    }
    return orphans -> {
      if (asked.size() > MOST_REMEMBERED) {
        asked.clear();
      }
      long before = rowsFound;
      for (RunPlan.Reference reference : references) {
        Set<Wanted> parents = parentsOf(child, reference, orphans);
        if (reference.table() == child) {
          parents.removeAll(
              parentsOf(
                  child, new RunPlan.Reference(reference.key(), child, reference.key()), orphans));
        }
        runtime
            .watch(
                () ->
                    transaction.parents(
                        planned(reference.table()).name(),
                        copy(reference.table()).columns(),
                        reference.key()))
            .ifPresent(writer -> add(transaction, reference.table(), parents, writer));
      }
      return rowsFound > before;
    };
  }

  /** Goes on with the parents' own ancestors in their table, for as long as any of them wait. */
  private void add(TableWriter transaction, int table, Set<Wanted> parents, RowWriter writer) {
    try (TableLoader loader =
        new TableLoader(lineage(table), writer, runtime, Bytes::new, refused -> {}, () -> 0)) {
      Set<Wanted> next = parents;
      for (int generation = 1; !next.isEmpty(); generation++) {
        next = read(table, next, loader);
        boolean last = next.isEmpty() || generation == MOST_GENERATIONS;
        // Each settling tries all of them again, so it comes ever more rarely.
        if (last || Integer.bitCount(generation) == 1) {
          loader.settle(of(transaction, table, false));
        }
        if (last || !loader.hasWaitingRows()) {
          break;
        }
      }
      added.merge(table, loader.counts().written(), Long::sum);
      counts =
          counts.plus(
              loader
                  .counts()
                  .minus(Counts.ofRows(0, loader.counts().dirty(), loader.counts().skipped())));
    }
  }

  /** Loads the rows that were not asked for before, and returns their parents in the same table. */
  private Set<Wanted> read(int table, Set<Wanted> wanted, TableLoader loader) {
    TableCopy copy = copy(table);
    List<RunPlan.Reference> toItself = lineage(table).toItself();
    Set<Wanted> parents = new LinkedHashSet<>();
    Batch batch = new Batch(copy.columns().size());
    for (List<Wanted> some : queries(wanted)) {
      List<Column> key = some.get(0).key.stream().map(copy.sourceColumns()::get).toList();
      try (RowReader reader =
          runtime.watch(
              () ->
                  copy.from()
                      .lookUp(
                          key, some.stream().map(Wanted::values).toList(), copy.sourceColumns()))) {
        for (boolean more = true; more; batch.clear()) {
          more = throttled.read(reader, batch);
          rowsFound += batch.rows();
          counts = counts.plus(throttled.bytes());
          toItself.forEach(reference -> parents.addAll(parentsOf(table, reference, batch)));
          loader.load(batch, Map.of(), row -> null);
        }
      }
    }
    return parents;
  }

  private List<List<Wanted>> queries(Set<Wanted> wanted) {
    List<List<Wanted>> queries = new ArrayList<>();
    for (List<Wanted> ofOneKey :
        wanted.stream().filter(asked::add).collect(Collectors.groupingBy(Wanted::key)).values()) {
      for (int from = 0; from < ofOneKey.size(); from += KEYS_A_QUERY) {
        queries.add(ofOneKey.subList(from, Math.min(ofOneKey.size(), from + KEYS_A_QUERY)));
      }
    }
    return queries;
  }

  /** What some rows refer to, as the source's parent table would hold it. */
  private Set<Wanted> parentsOf(int child, RunPlan.Reference reference, Batch rows) {
    List<Column> from = copy(child).sourceColumns();
    List<Column> to = copy(reference.table()).sourceColumns();
    List<ColumnPair> pairs =
        IntStream.range(0, reference.key().size())
            .mapToObj(
                part ->
                    new ColumnPair(
                        from.get(reference.columns().get(part)), to.get(reference.key().get(part))))
            .toList();
    Set<Wanted> parents = new LinkedHashSet<>();
    if (pairs.stream().allMatch(ColumnPair::canCross)) {
      Batch held =
          new RowMapper(pairs, ValueRules.EXACT, new Bytes())
              .convert(rows.only(reference.columns()), Map.of())
              .rows();
      IntStream.range(0, held.rows())
          .mapToObj(row -> held.values(row).stream().filter(Objects::nonNull).toList())
          .filter(values -> values.size() == pairs.size())
          .forEach(values -> parents.add(new Wanted(reference.table(), reference.key(), values)));
    }
    return parents;
  }

  private TableCopy copy(int table) {
    return runtime.watch(() -> tables.get(table));
  }

  private RunPlan.Table planned(int table) {
    return tables.plan().tables().get(table);
  }
}
