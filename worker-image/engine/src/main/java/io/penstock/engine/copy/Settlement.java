package io.penstock.engine.copy;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.DeferredChanges;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Counts;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Has deferred rows moved into their tables once their wave is done, before any child needs them.
 */
public final class Settlement {
  /** Those of a Mirror whose rows must wait until it has deleted. */
  private final Set<Integer> refused = new HashSet<>();

  private final WorkerContext context;
  private final Destination destination;
  private final Ledger ledger;
  private final PlannedTables tables;
  private final WorkerRuntime runtime;
  private final List<Integer> stops;

  public Settlement(
      WorkerContext context,
      Destination destination,
      Ledger ledger,
      PlannedTables tables,
      WorkerRuntime runtime) {
    this.runtime = runtime;
    this.context = context;
    this.destination = destination;
    this.ledger = ledger;
    this.tables = tables;
    this.stops = findStops();
  }

  /** The end of each wave that may defer rows, in order. */
  public List<Integer> stops() {
    return stops;
  }

  private List<Integer> findStops() {
    RunPlan plan = tables.plan();
    Set<Integer> parents =
        plan.tables().stream().flatMap(table -> table.parents().stream()).collect(toSet());
    return IntStream.range(0, plan.tables().size())
        .filter(
            table ->
                plan.tables().get(table).deferred()
                    || (context.job().mirrors() && parents.contains(table)))
        .mapToObj(table -> plan.tables().get(table).wave())
        .distinct()
        .map(plan::endOf)
        .toList();
  }

  /** Whether rows are deferred in the waves before a slice. */
  public boolean isDue(RunRecord run, int slice) {
    boolean leftToTheEnd = context.job().mirrors() && slice == tables.plan().slices();
    return run.committed().counts().deferred() > 0
        && !leftToTheEnd
        && !refused.containsAll(waiting(slice));
  }

  /** The caller holds the run's lock. */
  public void settle(int slice) {
    settle(waiting(slice), !context.job().mirrors());
  }

  /** Ends a Mirror, whose deletions go in the same step. The caller holds the run's lock. */
  public void settleAll() {
    Set<Integer> all = new TreeSet<>(deferred().withDeletions());
    all.addAll(waiting(Integer.MAX_VALUE));
    if (!all.isEmpty()) {
      settle(List.copyOf(all), true);
    }
  }

  /** Removes the staging tables, once all rows are settled. */
  public void cleanUp() {
    if (context.job().mirrors() || !stops().isEmpty()) {
      discard(table -> true);
    }
  }

  private DeferredChanges deferred() {
    return destination.deferred(ledger).orElseThrow();
  }

  private void discard(IntPredicate among) {
    deferred().discardRows(among);
    if (context.job().mirrors()) {
      deferred().forgetDeletions();
    }
  }

  /** If it fails for good, the next attempt copies those tables again. */
  private void settle(List<Integer> waiting, boolean last) {
    runtime.progress().heed(ledger.record());
    try {
      move(waiting, last);
    } catch (Failure e) {
      if (e.kind() == Failure.Kind.PERMANENT) {
        discard(waiting::contains);
      }
      throw e;
    }
  }

  private void move(List<Integer> waiting, boolean last) {
    List<Committed> before = ledger.tables();
    long room = ledger.roomForRejects(ledger.record());
    List<RejectSpool> rejects =
        waiting.stream()
            .map(table -> new RejectSpool(tables.get(table).columnNames(), room))
            .toList();
    List<DeferredChanges.Table> moved =
        IntStream.range(0, waiting.size())
            .mapToObj(
                index -> {
                  List<ColumnPair> columns = tables.get(waiting.get(index)).columns();
                  return new DeferredChanges.Table(
                      waiting.get(index),
                      columns,
                      before.get(waiting.get(index)).counts().deferred() > 0,
                      new RowsAsRead(columns, context.job().rules(), rejects.get(index)));
                })
            .toList();
    try {
      ledger.count(
          () -> {
            List<Counts> changes =
                deferred()
                    .settle(moved, last)
                    .filter(all -> rejects.stream().mapToLong(RejectSpool::count).sum() <= room)
                    .orElseThrow(Refused::new);
            Map<Integer, Counts> byTable = new HashMap<>();
            for (int index = 0; index < waiting.size(); index++) {
              int table = waiting.get(index);
              if (rejects.get(index).count() > 0) {
                ledger
                    .rejects()
                    .save(
                        tables.plan().settlingSlice(table),
                        rejects.get(index),
                        SavedReject.State.Rejected);
              }
              byTable.put(
                  table,
                  changes
                      .get(index)
                      .minus(Counts.ofEffects(0, before.get(table).counts().deferred(), 0)));
            }
            return byTable;
          });
    } catch (Refused e) {
      if (!last) {
        refused.addAll(waiting);
        return;
      }
      RejectSpool worst = Collections.max(rejects, Comparator.comparingLong(RejectSpool::count));
      int table = waiting.get(rejects.indexOf(worst));
      runtime.progress().noteFailed(table);
      runtime.progress().heed(ledger.exceedLimit(table, tables.plan().settlingSlice(table), worst));
    } finally {
      rejects.forEach(RejectSpool::close);
    }
  }

  private List<Integer> waiting(int slice) {
    RunPlan plan = tables.plan();
    List<Committed> counts = ledger.tables();
    return IntStream.range(0, counts.size())
        .filter(
            table ->
                counts.get(table).counts().deferred() > 0
                    && plan.endOf(plan.tables().get(table).wave()) <= slice)
        .boxed()
        .toList();
  }

  /** It rolls the transaction back. */
  private static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
