package io.penstock.engine.run;

import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Reject;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.SliceWriter;
import io.penstock.engine.plan.Reference;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.RowMapper;
import io.penstock.engine.value.ValueRules;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Adds, in a slice's transaction, the parents that the source has gained or changed since their
 * table was read or bounded. One that the destination refuses is left out, since its own table's
 * run has counted it, or the next will.
 */
final class LateParents {
  private static final int KEYS_A_QUERY = 200;
  private static final int MOST_GENERATIONS = 100;

  /** The rows of a parent table that have some values in its key. */
  private record Wanted(List<Integer> key, Set<List<String>> values) {}

  private final Crew crew;
  private final Intake intake;
  private final SliceWriter transaction;
  private Counts counts = Counts.ZERO;

  LateParents(Crew crew, Intake intake, SliceWriter transaction) {
    this.crew = crew;
    this.intake = intake;
    this.transaction = transaction;
  }

  Counts counts() {
    return counts;
  }

  /**
   * For the slice's own rows. One read of a whole table has all parents of its own kind, and an
   * increment may not.
   */
  TableLoader.Parents ofTheSlice() {
    int table = transaction.slice().table();
    return of(table, !planned(table).marks().isEmpty());
  }

  private TableLoader.Parents of(int child, boolean ownTableToo) {
    List<Reference> references =
        planned(child).references().stream()
            .filter(reference -> ownTableToo || reference.table() != child)
            .toList();
    if (references.isEmpty()) {
      return TableLoader.Parents.NONE;
    }
    return orphans -> {
      boolean found = false;
      for (Reference reference : references) {
        found |= add(reference.table(), wanted(child, reference, orphans));
      }
      return found;
    };
  }

  /** Goes on with the parents' own parents in their table. */
  private boolean add(int table, Wanted first) {
    Transfer parent = crew.watchdog().watch(() -> crew.transfers().get(table));
    Optional<SliceWriter.ParentWriter> writer =
        transaction.parentWriter(table, parent.columns(), first.key);
    if (writer.isEmpty()) {
      return false;
    }
    Lineage lineage = crew.lineage(table);
    try (TableLoader loader =
        new TableLoader(
            new BatchLoader(parent.columns(), crew.settings().rules(), new Bytes()),
            lineage,
            new WatchedWriter(writer.get(), crew.controls()),
            crew.memory(),
            refused -> {})) {
      Set<List<?>> asked = new HashSet<>();
      List<Wanted> generation = List.of(first);
      int generations = 0;
      for (;
          generations < MOST_GENERATIONS && read(parent, generation, asked, loader);
          generations++) {
        loader.settle(of(table, false));
        generation =
            loader
                .waiting()
                .chunks()
                .flatMap(
                    rows ->
                        lineage.toItself().stream()
                            .map(reference -> wanted(table, reference, rows)))
                .toList();
      }
      Counts added = new Counts(loader.counts().written(), 0, 0, 0, loader.counts().conversions());
      writer.get().credit(added.written());
      counts = counts.plus(added);
      return generations > 0;
    }
  }

  /** Loads the rows that were not asked for before, and returns whether there were any. */
  private boolean read(
      Transfer parent, List<Wanted> generation, Set<List<?>> asked, TableLoader loader) {
    Batch batch = new Batch(parent.columns().size());
    boolean found = false;
    for (Wanted wanted : generation) {
      List<Column> key = wanted.key.stream().map(parent.sourceColumns()::get).toList();
      List<List<String>> values =
          wanted.values.stream().filter(each -> asked.add(List.of(wanted.key, each))).toList();
      for (int from = 0; from < values.size(); from += KEYS_A_QUERY) {
        List<List<String>> some =
            values.subList(from, Math.min(values.size(), from + KEYS_A_QUERY));
        try (RowReader reader =
            crew.watchdog().watch(() -> parent.feed().lookUp(key, some, parent.sourceColumns()))) {
          for (boolean more = true; more; batch.clear()) {
            more = intake.fill(reader, batch, bytes -> counts = counts.plus(Counts.ofBytes(bytes)));
            found |= batch.rows() > 0;
            loader.load(batch, Map.of(), row -> null);
          }
        }
      }
    }
    return found;
  }

  /** What some rows refer to, as the source's parent table would hold it. */
  private Wanted wanted(int child, Reference reference, List<Reject> rows) {
    List<Column> from = crew.transfers().get(child).sourceColumns();
    List<Column> to =
        crew.watchdog().watch(() -> crew.transfers().get(reference.table())).sourceColumns();
    List<ColumnPair> pairs =
        IntStream.range(0, reference.key().size())
            .mapToObj(
                part ->
                    new ColumnPair(
                        from.get(reference.columns().get(part)), to.get(reference.key().get(part))))
            .toList();
    Set<List<String>> values = new LinkedHashSet<>();
    if (pairs.stream().allMatch(ColumnPair::canCross)) {
      Batch given = new Batch(pairs.size());
      rows.forEach(
          row -> reference.columns().forEach(column -> given.add(row.values().get(column))));
      Batch held =
          new RowMapper(pairs, ValueRules.EXACT, new Bytes())
              .map(given, Map.of(), (row, unfit) -> {});
      IntStream.range(0, held.rows())
          .mapToObj(row -> held.values(row).stream().filter(Objects::nonNull).toList())
          .filter(key -> key.size() == pairs.size())
          .forEach(values::add);
    }
    return new Wanted(reference.key(), values);
  }

  private RunPlan.Table planned(int table) {
    return crew.transfers().plan().tables().get(table);
  }
}
