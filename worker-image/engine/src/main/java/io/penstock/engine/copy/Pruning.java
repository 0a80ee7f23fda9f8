package io.penstock.engine.copy;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.DestinationRanges;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.SharedReads;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.DeferredChanges;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The part of mode Mirror that deletes: it hands the source's keys to the destination, section by
 * section.
 */
public record Pruning(
    WorkerContext context,
    Destination destination,
    Ledger ledger,
    PlannedTables tables,
    WorkerRuntime runtime) {

  /** The caller holds the run's lock. */
  public void run() {
    destination.deferred(ledger).ifPresent(DeferredChanges::forgetDeletions);
    boolean isFirstAttempt =
        ledger.record().attempts().size() == 1 && context.job().keepsItsSnapshot();
    List<Slice> done = ledger.slices();
    List<Slice.Extent> slices = done.stream().map(Slice::extent).toList();
    List<Consumer<ThrottledReader>> tasks = new ArrayList<>();
    for (int index = 0; index < tables.plan().tables().size(); index++) {
      int table = index;
      RunPlan.Table planned = tables.plan().tables().get(table);
      TableCopy copy = tables.get(table);
      StoredRows rows = copy.to().readBack(ledger, true, copy.columns());
      List<ColumnPair> key = copy.pairsFor(rows.uniqueKey());
      // Only an earlier attempt can have left other rows in a table that was empty.
      if (planned.wasEmpty() && isFirstAttempt) {
        continue;
      }

      List<DestinationRanges.Section> sections =
          new DestinationRanges(copy, rows, context.job().rules())
              .sections(slices.subList(planned.firstSlice(), planned.endSlice()));
      boolean countable =
          isFirstAttempt && sections.size() == planned.slices() && copy.isRowForRow(rows);
      for (int place = 0; place < sections.size(); place++) {
        DestinationRanges.Section section = sections.get(place);
        Counts counts =
            countable
                ? requireNonNull(done.get(planned.firstSlice() + place).result()).counts()
                : null;
        tasks.add(
            throttled ->
                tables.naming(
                    table,
                    () -> {
                      // A range that has all of its slice's rows, and no more rows than that, has
                      // no others.
                      if (counts == null
                          || counts.written() != counts.read()
                          || counts.deferred() > 0
                          || rows.count(section.range()) != counts.written()) {
                        copy.to()
                            .deleteOthers(
                                ledger,
                                copy.columns(),
                                section.range(),
                                sink -> readKeys(copy, key, section, throttled, sink));
                      }
                      return true;
                    }));
      }
    }
    new SharedReads(context, runtime).run(tasks);
  }

  /** A key that the destination cannot hold is not there. */
  private void readKeys(
      TableCopy copy,
      List<ColumnPair> key,
      DestinationRanges.Section section,
      ThrottledReader throttled,
      Consumer<Batch> sink) {
    RowMapper mapper = new RowMapper(key, context.job().rules(), new Bytes());
    Batch batch = new Batch(key.size());
    for (Slice.Extent slice : section.slices()) {
      try (RowReader reader =
          runtime.watch(
              () ->
                  copy.from().read(slice, key.stream().map(ColumnPair::source).toList(), false))) {
        for (boolean more = true; more; batch.clear()) {
          more = throttled.read(reader, batch);
          if (!reader.badRecords().isEmpty()) {
            throw Failure.permanent(
                Reason.FileUnreadable,
                "a record of "
                    + slice.origin()
                    + " cannot be read, so Mirror cannot tell which rows the source lacks, and has"
                    + " deleted none; `penstock rejects` prints it. Mend the file, and set a new"
                    + " runKey");
          }
          try {
            sink.accept(mapper.convert(batch, Map.of()).rows());
          } catch (RuntimeException e) {
            throttled.finishAfter(e, reader, batch);
            throw e;
          }
        }
      }
    }
  }
}
