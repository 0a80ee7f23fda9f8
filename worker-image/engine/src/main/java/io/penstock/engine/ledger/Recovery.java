package io.penstock.engine.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.DeferredChanges;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.Source;
import io.penstock.job.Counts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Takes back what an attempt must copy again. The caller holds the run's lock. */
record Recovery(Destination destination, Ledger ledger) {

  void run(Source source, Ledger.Stale stale, RunRecord.@Nullable Snapshot snapshot) {
    RunRecord run = ledger.record();
    List<Slice> stored = run.isPlanned() ? ledger.slices() : List.of();
    List<Committed> tables = run.isPlanned() ? ledger.tables() : List.of();
    Set<Integer> whole =
        run.isPlanned() && !run.hasBegunFinishing()
            ? tablesToCopyAgain(run, stored, tables, stale)
            : Set.of();
    List<Slice> reopened =
        stored.stream()
            .map(
                slice ->
                    whole.contains(slice.table()) || stale.slices().contains(slice.number())
                        ? slice.with(null)
                        : slice)
            .toList();
    List<Slice> slices =
        reopened.stream().allMatch(Slice::isDone)
            ? reopened
            : source.renew(ledger.plan(), reopened);
    Committed takenBack =
        stale.slices().stream()
            .map(stored::get)
            .filter(slice -> !whole.contains(slice.table()))
            .map(slice -> new Committed(1, requireNonNull(slice.result()).counts()))
            .reduce(Committed.NONE, Committed::plus);
    IntPredicate keepsRejects =
        slice -> {
          int settled = slice - slices.size();
          return settled < 0
              ? slices.get(slice).isDone()
              : settled < tables.size()
                  && !whole.contains(settled)
                  && tables.get(settled).counts().deferred() == 0
                  && stored.stream().anyMatch(each -> each.table() == settled && hasDeferred(each));
        };
    destination.discardUnfinished(ledger);
    LedgerStore store = destination.ledger();
    store.atomically(
        () -> {
          stale.removal().run();
          if (!slices.equals(stored)) {
            store.putPlan(ledger.id(), ledger.plan(), slices, ledger::record);
          }
          RejectStore rejects = ledger.rejects();
          rejects.slices().stream()
              .filter(slice -> !keepsRejects.test(slice))
              .forEach(rejects::delete);
          ledger.update(
              draft -> {
                draft.committed = draft.committed.minus(takenBack);
                for (int table : whole) {
                  // Deleted rows stay deleted.
                  Committed deleted =
                      new Committed(
                          0, Counts.ofEffects(0, 0, tables.get(table).counts().deleted()));
                  draft.committed = draft.committed.minus(tables.get(table)).plus(deleted);
                  draft.carried.put(table, deleted);
                }
                draft.steps.remove(RunRecord.RECOVERING);
                draft.snapshot =
                    run.hasBegunFinishing() && draft.snapshot != null
                        ? draft.snapshot.resumed()
                        : snapshot;
              });
        });
  }

  /**
   * A table whose rows were all dirty, or whose source was empty, has nothing to keep. Deferred
   * rows do not say which slice they are of, and may be gone.
   */
  private Set<Integer> tablesToCopyAgain(
      RunRecord run, List<Slice> slices, List<Committed> tables, Ledger.Stale stale) {
    Set<Integer> deferring =
        slices.stream().filter(Recovery::hasDeferred).map(Slice::table).collect(toSet());
    Set<Integer> whole = new HashSet<>(deferring);
    whole.retainAll(
        stale.slices().stream().map(slice -> slices.get(slice).table()).collect(toSet()));
    Set<Integer> waiting = new HashSet<>();
    for (int table = 0; table < tables.size(); table++) {
      Counts counts = tables.get(table).counts();
      if (ledger.isCopied(run) && counts.read() == counts.dirty()) {
        whole.add(table);
      } else if (counts.deferred() > 0 && !whole.contains(table)) {
        waiting.add(table);
      }
    }
    if (!deferring.isEmpty()) {
      DeferredChanges deferred = destination.deferred(ledger).orElseThrow();
      deferred.discardRows(table -> !waiting.contains(table));
      Set<Integer> kept = deferred.withRows();
      waiting.stream().filter(table -> !kept.contains(table)).forEach(whole::add);
    }
    return whole;
  }

  private static boolean hasDeferred(Slice slice) {
    return slice.result() != null && slice.result().counts().deferred() > 0;
  }
}
