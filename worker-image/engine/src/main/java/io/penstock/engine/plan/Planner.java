package io.penstock.engine.plan;

import io.penstock.engine.replay.Replay;
import io.penstock.engine.run.Reference;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.Cancellation;
import io.penstock.engine.runtime.Watchdog;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Checks both ends, creates what is missing, and stores a run's plan. The caller holds the run's
 * lock.
 */
public record Planner(
    WorkerContext context,
    Source source,
    Destination destination,
    Watchdog watchdog,
    Cancellation cancellation) {
  /** Returns the tables in the plan's order. */
  public List<TableCopy> plan(Ledger ledger) {
    Source.Discovery found = watchdog.watch(() -> source.discover(destination.state(), false));
    // A job that cannot work must fail before its preSql empties a table.
    CheckedTables survey = destination.mayChangeBeforeCopy() ? null : survey(found.feeds());
    if (survey == null) {
      forEach(found.feeds(), SourceTable::name, SourceTable::check);
    }
    ledger.beforeCopy();
    CheckedTables checked =
        survey == null || destination.actsBeforeCopy() ? survey(found.feeds()) : survey;

    List<Cut> cuts = cut(checked);
    List<TableCopy> copies = forEach(checked.copies(), TableCopy::name, TableCopy::created);
    List<RunPlan.Table> tables = new ArrayList<>();
    List<Slice> slices = new ArrayList<>();
    for (int index = 0; index < copies.size(); index++) {
      TableCopy copy = copies.get(index);
      tables.add(tableOf(copy, cuts.get(index), slices.size(), copy.referencesAmong(copies)));
      for (Slice slice : cuts.get(index).split.slices()) {
        slices.add(slice.numbered(slices.size(), index));
      }
    }
    Split.Limit limit = CheckedTables.limitOf(cuts.stream().map(Cut::split).toList());
    ledger.storePlan(new RunPlan(context.job().fingerprint(), tables, limit, found.note()), slices);
    return copies;
  }

  private record Cut(Split split, int wave, boolean wasEmpty) {}

  private List<Cut> cut(CheckedTables survey) {
    SliceSizing sizing =
        SliceSizing.of(context.job().channel().rates(), context.threads().requested());
    // Children get their incremental bounds first, so that their parents' include what they refer
    // to.
    List<TableCopy> childrenFirst = new ArrayList<>(survey.copies());
    Collections.reverse(childrenFirst);
    List<Cut> cuts =
        new ArrayList<>(
            forEach(
                childrenFirst,
                TableCopy::name,
                copy -> {
                  boolean empty = copy.isEmpty();
                  return new Cut(
                      survey.split(copy, sizing, copy.startsAfresh(empty, destination)),
                      survey.waveOf(copy),
                      empty);
                }));
    Collections.reverse(cuts);
    return cuts;
  }

  private CheckedTables survey(List<SourceTable> feeds) {
    return new CheckedTables(
        forEach(
            feeds,
            SourceTable::name,
            feed -> {
              TableCopy copy = TableCopy.planned(feed, destination.sink(feed.name()));
              copy.checkAccess();
              return copy;
            }));
  }

  private RunPlan.Table tableOf(
      TableCopy copy, Cut cut, int firstSlice, List<Reference> references) {
    Split split = cut.split;
    return new RunPlan.Table(
        copy.feed().name(),
        copy.feed().memo(),
        firstSlice,
        split.slices().size(),
        cut.wave,
        copy.columnNames(),
        copy.sourceColumns().stream().map(column -> Replay.formOf(column.type())).toList(),
        copy.zones(context.job().rules()),
        split.rowsEstimated(),
        references,
        cut.wasEmpty,
        copy.ddl().map(TableDdl::afterLoad).orElse(List.of()),
        split.marks(),
        split.fromMarks());
  }

  private <A, T> List<T> forEach(List<A> tables, Function<A, String> name, Function<A, T> step) {
    return CheckedTables.forEach(
        tables,
        name,
        table -> {
          try {
            return watchdog.watch(() -> step.apply(table));
          } finally {
            cancellation.check();
          }
        });
  }
}
