package io.penstock.engine.run;

import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.Source;
import io.penstock.engine.connector.WorkerContext;
import io.penstock.engine.plan.Blueprint;
import io.penstock.engine.plan.Reference;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Checks both ends, creates what is missing, and stores a run's plan. The caller holds the run's
 * lock.
 */
record Planner(
    WorkerContext context, Source source, Destination destination, Watchdog watchdog, Halt halt) {
  /** Returns the transfers in the plan's order. */
  List<Transfer> plan(Ledger ledger) {
    Source.Discovery found = watchdog.watch(() -> source.discover(destination.memories(), false));
    // A job that cannot work must fail before its preSql empties a table.
    Survey survey = destination.mayChangeBeforeCopy() ? null : survey(found.feeds());
    if (survey == null) {
      forEach(found.feeds(), Feed::name, Feed::check);
    }
    ledger.beforeCopy();
    Survey checked =
        survey == null || destination.actsBeforeCopy() ? survey(found.feeds()) : survey;

    List<Cut> cuts = cut(checked);
    List<Transfer> transfers = forEach(checked.transfers(), Transfer::name, Transfer::created);
    List<RunPlan.Table> tables = new ArrayList<>();
    List<Slice> slices = new ArrayList<>();
    for (int index = 0; index < transfers.size(); index++) {
      Transfer transfer = transfers.get(index);
      tables.add(
          tableOf(transfer, cuts.get(index), slices.size(), transfer.referencesAmong(transfers)));
      for (Slice slice : cuts.get(index).split.slices()) {
        slices.add(slice.numbered(slices.size(), index));
      }
    }
    Split.Limit limit = Survey.limitOf(cuts.stream().map(Cut::split).toList());
    ledger.storePlan(new RunPlan(context.job().fingerprint(), tables, limit, found.note()), slices);
    return transfers;
  }

  private record Cut(Split split, int stage, boolean wasEmpty) {}

  private List<Cut> cut(Survey survey) {
    SliceSizing sizing =
        SliceSizing.of(context.job().channel().rates(), context.threads().requested());
    // Children get their incremental bounds first, so that their parents' include what they refer
    // to.
    List<Transfer> childrenFirst = new ArrayList<>(survey.transfers());
    Collections.reverse(childrenFirst);
    List<Cut> cuts =
        new ArrayList<>(
            forEach(
                childrenFirst,
                Transfer::name,
                transfer -> {
                  boolean empty = transfer.isEmpty();
                  return new Cut(
                      survey.split(transfer, sizing, transfer.startsAfresh(empty, destination)),
                      survey.stageOf(transfer),
                      empty);
                }));
    Collections.reverse(cuts);
    return cuts;
  }

  private Survey survey(List<Feed> feeds) {
    return new Survey(
        forEach(
            feeds,
            Feed::name,
            feed -> {
              Transfer transfer = Transfer.planned(feed, destination.sink(feed.name()));
              transfer.checkAccess();
              return transfer;
            }));
  }

  private RunPlan.Table tableOf(
      Transfer transfer, Cut cut, int firstSlice, List<Reference> references) {
    Split split = cut.split;
    return new RunPlan.Table(
        transfer.feed().name(),
        transfer.feed().memo(),
        firstSlice,
        split.slices().size(),
        cut.stage,
        transfer.columnNames(),
        transfer.sourceColumns().stream().map(column -> Replay.formOf(column.type())).toList(),
        transfer.zones(context.job().rules()),
        split.rowsEstimated(),
        references,
        cut.wasEmpty,
        transfer.blueprint().map(Blueprint::afterLoad).orElse(List.of()),
        split.marks(),
        split.fromMarks());
  }

  private <A, T> List<T> forEach(List<A> tables, Function<A, String> name, Function<A, T> step) {
    return Survey.forEach(
        tables,
        name,
        table -> {
          try {
            return watchdog.watch(() -> step.apply(table));
          } finally {
            halt.check();
          }
        });
  }
}
