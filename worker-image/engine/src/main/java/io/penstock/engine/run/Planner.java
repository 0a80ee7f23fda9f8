package io.penstock.engine.run;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.Source;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Checks both ends, creates what is missing, and stores a run's plan. The caller holds the run's
 * lock.
 */
record Planner(
    RunSettings settings, Source source, Destination destination, Watchdog watchdog, Halt halt) {
  /** Returns the transfers in the plan's order. */
  List<Transfer> plan(Ledger ledger) {
    Source.Discovery found = watchdog.watch(() -> source.discover(destination.memories(), false));
    // A job that cannot work must fail before its preSql empties a table.
    Survey survey = destination.mayChangeBeforeCopy() ? null : survey(found.feeds());
    if (survey == null) {
      forEach(found.feeds(), Feed::name, Feed::check);
    }
    ledger.beforeCopy();
    Survey checked = survey == null ? survey(found.feeds()) : survey;

    SliceSizing sizing = settings.rates().sizing(settings.threads().requested());
    Map<String, Boolean> empty = new HashMap<>();
    // Children get their incremental bounds first, so that their parents' include whatever they
    // refer to.
    List<Transfer> childrenFirst = new ArrayList<>(checked.transfers());
    Collections.reverse(childrenFirst);
    List<Split> splits =
        new ArrayList<>(
            forEach(
                childrenFirst,
                Transfer::name,
                transfer -> {
                  boolean isEmpty = transfer.isEmpty();
                  empty.put(transfer.name(), isEmpty);
                  return checked.split(
                      transfer, sizing, transfer.startsAfresh(isEmpty, destination));
                }));
    Collections.reverse(splits);
    List<Transfer> transfers = forEach(checked.transfers(), Transfer::name, Transfer::created);

    List<RunPlan.Table> tables = new ArrayList<>();
    List<Slice> slices = new ArrayList<>();
    for (int index = 0; index < transfers.size(); index++) {
      Transfer planned = checked.transfers().get(index);
      tables.add(
          tableOf(
              transfers.get(index),
              splits.get(index),
              slices.size(),
              checked.stageOf(planned),
              requireNonNull(empty.get(planned.name()))));
      for (Slice slice : splits.get(index).slices()) {
        slices.add(slice.numbered(slices.size(), index));
      }
    }
    ledger.storePlan(
        new RunPlan(settings.fingerprint(), tables, Survey.limitOf(splits), found.note()), slices);
    return transfers;
  }

  private Survey survey(List<Feed> feeds) {
    return new Survey(
        forEach(
            feeds,
            Feed::name,
            feed -> {
              Transfer transfer = Transfer.of(feed, destination.sink(feed.name()), true);
              transfer.checkPrivileges();
              return transfer;
            }));
  }

  private RunPlan.Table tableOf(
      Transfer transfer, Split split, int firstSlice, int stage, boolean wasEmpty) {
    return new RunPlan.Table(
        transfer.feed().name(),
        transfer.feed().memo(),
        firstSlice,
        split.slices().size(),
        stage,
        transfer.columnNames(),
        transfer.sourceColumns().stream().map(column -> Replay.formOf(column.type())).toList(),
        transfer.zones(settings.rules()),
        split.rowsEstimated(),
        transfer.refersToItself(),
        wasEmpty,
        transfer.blueprint() == null ? List.of() : transfer.blueprint().afterLoad(),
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
