package io.penstock.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.LastLoad;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.ledger.format.StoredRecord;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Input;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import io.penstock.job.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks both ends, puts the tables in the order of loading, and cuts them. {@code penstock plan}
 * takes the same steps as a run.
 */
public record Planner(
    WorkerContext context, Source source, Destination destination, WorkerRuntime runtime) {
  private static final int MOST_NOTES = 3;

  /** A table that has passed its checks, but for its remarks. */
  public record Checked(TableCopy copy, Remarks remarks) {}

  /** A table with its slices. It is {@code deferred} as in a {@link RunPlan.Table}. */
  public record Cut(Checked checked, Split split, int wave, boolean deferred, boolean wasEmpty) {}

  /**
   * What a run would do. With a {@code mismatch}, which preSql may mend, only the source's side is
   * known.
   */
  public record Preview(
      String leftOut,
      List<Cut> tables,
      @Nullable String mismatch,
      Map<String, Split> sourceSplits) {}

  /** It writes nothing. */
  public Preview preview() {
    Source.Discovery found = discover();
    try {
      List<Checked> checked = check(found.tables());
      if (mayMend()) {
        checked.forEach(table -> table.remarks.enforce());
      }
      return new Preview(found.note(), cut(checked), null, Map.of());
    } catch (Failure e) {
      rethrowUnlessMendable(e, found);
      Map<String, Split> splits = new TreeMap<>();
      Function<SourceTable, SliceSizing> sizing = sizing(found.tables());
      found
          .tables()
          .forEach(
              table -> splits.put(table.name(), table.split(sizing.apply(table), false, null)));
      return new Preview(found.note(), List.of(), e.getMessage(), splits);
    }
  }

  /**
   * Prepares the destination, stores the run's plan, and returns its tables. The caller holds the
   * run's lock.
   */
  public List<TableCopy> plan(Ledger ledger) {
    destination.takeTurn(ledger);
    Source.Discovery found = discover();
    List<Cut> cuts = cut(prepare(ledger, found));
    List<TableCopy> copies =
        TableCopy.created(
            cuts.stream().map(cut -> cut.checked.copy).toList(),
            copy -> runtime.watch(copy::created));
    List<String> names = copies.stream().map(TableCopy::name).toList();
    List<RunPlan.Table> tables = new ArrayList<>();
    List<Slice> slices = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (int table = 0; table < copies.size(); table++) {
      checkShards(copies.get(table), cuts.get(table).split);
      SourceTable.Marks marks = runtime.watch(copies.get(table).from()::marks);
      notes.addAll(marks.notes());
      tables.add(tableOf(copies.get(table), cuts.get(table), marks, slices.size(), names));
      for (Slice.Extent extent : cuts.get(table).split.extents()) {
        slices.add(new Slice(slices.size(), table, extent, null));
      }
    }
    ledger.storePlan(
        new RunPlan(
            StoredRecord.FORMAT,
            context.job().fingerprint(),
            runtime.watch(source::identities),
            tables,
            Split.limitOf(cuts.stream().map(Cut::split).toList()),
            Stream.of(
                    Stream.of(found.note(), context.job().noteOnConsistency()),
                    notes.stream().distinct().limit(MOST_NOTES),
                    Stream.of(Omission.inBrief(omissions(cuts))))
                .flatMap(Function.identity())
                .filter(note -> !note.isEmpty())
                .collect(joining("; "))),
        slices);
    return copies;
  }

  /** What the tables that are created or finished will lack, and what stands beside them. */
  public List<Omission> omissions(List<Cut> cuts) {
    List<TableCopy> copies = cuts.stream().map(cut -> cut.checked.copy).toList();
    return Stream.concat(
            copies.stream()
                .flatMap(copy -> Stream.ofNullable(copy.ddl()))
                .flatMap(ddl -> ddl.omissions().stream()),
            copies.stream()
                    .anyMatch(
                        copy ->
                            copy.ddl() != null
                                && (copy.ddl().isNew() || !copy.ddl().afterLoad().isEmpty()))
                ? runtime.watch(source::besideTables).stream()
                : Stream.empty())
        .toList();
  }

  /** Gives each of some tables its share of the slices that keep all threads busy. */
  public Function<SourceTable, SliceSizing> sizing(List<SourceTable> all) {
    SliceSizing whole = SliceSizing.of(context.job(), context.threads().requested());
    long bytes = all.stream().mapToLong(SourceTable::bytes).sum();
    return table -> whole.forPart(table.bytes(), bytes, all.size());
  }

  private Source.Discovery discover() {
    return runtime.watch(() -> source.discover(destination.ledger().state(), false));
  }

  /**
   * A job that cannot work must fail before its preSql empties a table. Where only preSql can make
   * it work, it is checked afterwards, and preSql is undone as far as the database can.
   */
  private List<Checked> prepare(Ledger ledger, Source.Discovery found) {
    List<Checked> checked = new ArrayList<>();
    Runnable prepareAndCheck =
        () -> {
          destination.prepare(ledger);
          try {
            checked.addAll(enforce(found));
          } catch (Failure e) {
            String done =
                ". This is after preSql, whose statements may not be undone; a new runKey runs them"
                    + " all again";
            throw new Failure(e.reason(), e.kind(), e.getMessage() + done).inTables(e.tables());
          }
        };
    try {
      List<Checked> before = enforce(found);
      if (context.job().destination().sql().before().isEmpty()) {
        destination.prepare(ledger);
        return before;
      }
    } catch (Failure e) {
      rethrowUnlessMendable(e, found);
      destination.ledger().atomically(prepareAndCheck);
      return checked;
    }
    prepareAndCheck.run();
    return checked;
  }

  private boolean mayMend() {
    return context.job().destination().sql().before().stream()
        .anyMatch(statement -> statement.kind() == Statement.Kind.DEFINITION);
  }

  private void rethrowUnlessMendable(Failure failure, Source.Discovery found) {
    if ((failure.reason() != Reason.SchemaMismatch && failure.reason() != Reason.PermissionDenied)
        || !mayMend()) {
      throw failure;
    }
    forEach(found.tables(), SourceTable::name, SourceTable::check);
  }

  private List<Checked> enforce(Source.Discovery found) {
    return forEach(
        check(found.tables()),
        table -> table.copy.from().name(),
        table -> {
          table.remarks.enforce();
          return table;
        });
  }

  private List<Checked> check(List<SourceTable> tables) {
    List<Checked> checked =
        forEach(
            tables,
            SourceTable::name,
            table -> {
              TableCopy copy = TableCopy.planned(table, destination.table(table.name()));
              return new Checked(copy, copy.check());
            });
    checkDistinct(checked.stream().map(Checked::copy).toList());
    places(checked);
    destination.checkTogether(
        checked.stream()
            .map(Checked::copy)
            .filter(copy -> !copy.mustBeCreated())
            .map(copy -> copy.from().name())
            .toList());
    return checked;
  }

  /** Fails if a table is written twice, or is also read. */
  public static void checkDistinct(List<TableCopy> copies) {
    Set<String> read =
        copies.stream().flatMap(table -> table.source().addresses().stream()).collect(toSet());
    Set<String> written = new HashSet<>();
    for (TableCopy table : copies) {
      String name = table.name();
      if (!written.add(name)) {
        throw Failure.mismatch(
                "two source tables go to "
                    + name
                    + "; exclude one, or give it another name in source.tables.overrides")
            .inTables(List.of(name));
      }
      if (read.contains(table.target().address())) {
        throw Failure.mismatch(
            "source and destination are the same table, "
                + name
                + "; set destination.table or another datastore");
      }
    }
  }

  /** A job that creates its tables has given them any cycle itself. */
  private Map<String, LoadOrder.Place> places(List<Checked> tables) {
    return LoadOrder.of(
        tables.stream().map(table -> table.copy.target()).toList(),
        context.job().destination().has(Output.Option.DEFER_FOREIGN_KEYS)
            || context.job().destination().has(Output.Option.CREATE_TABLE)
            || context.job().mirrors());
  }

  /** Parents load before their children, and large tables first. */
  private List<Cut> cut(List<Checked> tables) {
    Map<String, LoadOrder.Place> places = places(tables);
    Function<Checked, LoadOrder.Place> place =
        table -> requireNonNull(places.get(table.copy.name()));
    Function<SourceTable, SliceSizing> sizing =
        sizing(tables.stream().map(table -> table.copy.from()).toList());
    List<Checked> order = new ArrayList<>(tables);
    order.sort(
        Comparator.<Checked>comparingInt(table -> place.apply(table).wave())
            .thenComparingLong(table -> -table.copy.from().bytes()));
    // Children get their incremental bounds first, so that their parents' include what they refer
    // to.
    Collections.reverse(order);
    List<Cut> cuts =
        forEach(
            order,
            table -> table.copy.name(),
            table -> cut(table, sizing.apply(table.copy.from()), place.apply(table)));
    Collections.reverse(cuts);
    return cuts;
  }

  /**
   * Rows that refer to each other are deferred. Where they cannot be, each slice settles its own.
   */
  private Cut cut(Checked table, SliceSizing sizing, LoadOrder.Place place) {
    TableCopy copy = table.copy;
    boolean empty = copy.mustBeCreated() || copy.to().isEmpty();
    // A Mirror defers only the slices that the server refuses, unless that would be nearly all.
    boolean asNeeded = context.job().mirrors() && !empty;
    boolean alone = copy.target().refersToItself() && !place.inCycle() && !asNeeded;
    // A new file counts as loaded once its slice is done, so its rows must be there by then.
    boolean newFiles =
        context.job().source() instanceof Input.Files files && files.onlyNewKey() != null;
    boolean inOrder = alone && (newFiles || !copy.to().canDefer());
    Split split = copy.from().split(sizing, inOrder, loss(copy, empty).orElse(null));
    boolean oneByOne =
        inOrder && (split.extents().size() <= 1 || split.limit() == Split.Limit.FileOrder);
    return new Cut(
        table, split, place.wave(), (place.inCycle() && !asNeeded) || (alone && !oneByOne), empty);
  }

  /**
   * An incremental job upserts whether or not its user meant one shard's rows to replace another's.
   * The rows of a first run are counted instead.
   */
  private void checkShards(TableCopy copy, Split split) {
    if (split.fromMarks() && context.job().destination().mode().updates()) {
      copy.from()
          .checkShardsShareNoKey(
              copy.pairsFor(copy.to().readBack(null, false, copy.columns()).uniqueKey()).stream()
                  .map(ColumnPair::source)
                  .toList());
    }
  }

  private Optional<String> loss(TableCopy copy, boolean empty) {
    // Files are added to, whatever their readers have done with the earlier ones.
    if (context.stateId() == null || context.job().destination() instanceof Output.Files) {
      return Optional.empty();
    }
    if (copy.awaitsDdl()) {
      return Optional.of(copy.name() + (copy.mustBeCreated() ? " is created anew" : " is altered"));
    }
    return LastLoad.loss(
        context,
        destination.ledger().state(),
        copy.from().name(),
        copy.name(),
        copy.columnNames(),
        copy.to(),
        empty);
  }

  private RunPlan.Table tableOf(
      TableCopy copy, Cut cut, SourceTable.Marks marks, int firstSlice, List<String> all) {
    Split split = cut.split;
    return new RunPlan.Table(
        copy.from().name(),
        copy.name(),
        copy.from().memo(),
        firstSlice,
        split.extents().size(),
        cut.wave,
        copy.columnNames(),
        copy.sourceColumns().stream().map(column -> RunPlan.Form.of(column.type())).toList(),
        copy.zones(context.job().rules()),
        split.rowsEstimated(),
        copy.parentsAmong(all),
        cut.deferred,
        cut.wasEmpty,
        copy.ddl() == null ? List.of() : copy.ddl().afterLoad(),
        marks.checkpoints(),
        split.fromMarks());
  }

  private <A, T> List<T> forEach(List<A> tables, Function<A, String> name, Function<A, T> step) {
    return Failure.forEach(tables, name, table -> runtime.watch(() -> step.apply(table)));
  }
}
