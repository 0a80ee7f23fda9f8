package io.penstock.engine.snapshot;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.DestinationRanges;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowsDigest;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.throttle.Throttle;
import io.penstock.job.Reason;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks the slices that earlier attempts have finished against a new snapshot, and takes back
 * those that differ.
 */
public record Catchup(
    WorkerContext context,
    Destination destination,
    Ledger ledger,
    PlannedTables tables,
    WorkerRuntime runtime) {
  /** Rows that the run has written, and how many of them there are at most. */
  private record Removal(int table, StoredRows rows, KeyRange range, long written) {}

  public Ledger.Stale find(String datastore, int threads) {
    List<Slice> slices = ledger.slices();
    Set<Integer> stale =
        changedAmong(
            slices.stream()
                .filter(slice -> slice.isDone() && slice.extent().datastore().equals(datastore))
                .toList(),
            threads);
    Deque<Removal> removals = new ArrayDeque<>();
    List<RunPlan.Table> planned = tables.plan().tables();
    Set<Integer> emptied = new HashSet<>();
    // A file is simply written again. Parents come first in a plan, and go last.
    for (int table = 0; table < planned.size() && destination.commit().atomic(); table++) {
      List<Slice> own =
          slices.subList(planned.get(table).firstSlice(), planned.get(table).endSlice());
      boolean losesParents =
          planned.get(table).references().stream()
              .anyMatch(reference -> emptied.contains(reference.table()));
      if (!losesParents && own.stream().noneMatch(slice -> stale.contains(slice.number()))) {
        continue;
      }
      if (!holdsOnlyThisRun(table)) {
        if (!context.job().destination().mode().usesConflictKey()) {
          throw cannotCatchUp(table);
        }
        continue;
      }
      TableCopy copy = tables.get(table);
      StoredRows rows = copy.to().readBack(ledger, true, copy.columns());
      Optional<List<KeyRange>> ranges =
          losesParents || childrenOf(table).findAny().isPresent()
              ? Optional.empty()
              : new DestinationRanges(copy, rows, context.job().rules())
                  .of(own.stream().map(Slice::extent).toList());
      if (ranges.isEmpty()) {
        emptied.add(table);
        own.stream().filter(Slice::isDone).forEach(slice -> stale.add(slice.number()));
        removals.push(
            new Removal(
                table, rows, KeyRange.EVERYTHING, ledger.tables().get(table).counts().written()));
        continue;
      }
      for (int index = 0; index < own.size(); index++) {
        if (stale.contains(own.get(index).number())) {
          removals.push(
              new Removal(
                  table,
                  rows,
                  ranges.get().get(index),
                  requireNonNull(own.get(index).result()).counts().written()));
        }
      }
    }
    return new Ledger.Stale(stale, () -> removals.forEach(this::remove));
  }

  private Set<Integer> changedAmong(List<Slice> done, int threads) {
    Set<Integer> changed = ConcurrentHashMap.newKeySet();
    Queue<Slice> unchecked = new ConcurrentLinkedQueue<>(done);
    Throttle throttle =
        new Throttle(context.job().channel().rates(), context.threads(), 1, InstantSource.system());
    runtime.inParallel(
        Math.min(threads, done.size()),
        () -> {
          ThrottledReader throttled = new ThrottledReader(throttle, runtime);
          Stream.generate(unchecked::poll)
              .takeWhile(Objects::nonNull)
              .filter(slice -> runtime.retries().get(() -> hasChanged(slice, throttled)))
              .forEach(slice -> changed.add(slice.number()));
        },
        runtime.cancellation()::raise);
    return changed;
  }

  private boolean hasChanged(Slice slice, ThrottledReader throttled) {
    long before = requireNonNull(slice.result()).digest();
    TableCopy copy = tables.get(slice.table());
    boolean binary = RowsDigest.isOfBinaryRows(before);
    if (before == 0 || (binary && copy.from().binaryFormat(copy.sourceColumns()).isEmpty())) {
      return true;
    }
    RowsDigest now = new RowsDigest(binary);
    Batch batch = binary ? Batch.binary(new Bytes()) : new Batch(copy.columns().size());
    try (RowReader reader =
        runtime.watch(() -> copy.from().read(slice.extent(), copy.sourceColumns(), binary))) {
      for (boolean more = true; more; batch.clear()) {
        more = throttled.read(reader, batch);
        now.add(batch);
      }
    }
    return now.value() != before;
  }

  /** Its rows cannot go without those that refer to them. */
  private boolean holdsOnlyThisRun(int table) {
    return destination.commit().staged()
        || (tables.plan().tables().get(table).wasEmpty()
            && childrenOf(table).allMatch(child -> child == table || holdsOnlyThisRun(child)));
  }

  private IntStream childrenOf(int table) {
    List<RunPlan.Table> all = tables.plan().tables();
    return IntStream.range(table, all.size())
        .filter(
            child ->
                all.get(child).references().stream()
                    .anyMatch(reference -> reference.table() == table));
  }

  /** More rows than the run wrote mean that someone else has added some. */
  private void remove(Removal removal) {
    if (removal.rows.delete(removal.range).orElse(Long.MAX_VALUE) > removal.written) {
      throw cannotCatchUp(removal.table);
    }
  }

  private Failure cannotCatchUp(int table) {
    String name = tables.plan().tables().get(table).name();
    return Failure.permanent(
            Reason.SourceChanged,
            "the source has changed since this run copied some of its rows to "
                + name
                + ", and they cannot be taken back without touching others. Set source.consistency"
                + " to PerSlice to keep them and go on, or remove them and set a new runKey")
        .inTables(List.of(name));
  }
}
