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
import io.penstock.engine.spi.Destination;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Counts;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Has deferred rows moved into their tables once their wave is done, before any child needs them.
 */
public final class Settlement {
  private final WorkerContext context;
  private final Destination destination;
  private final Ledger ledger;
  private final PlannedTables tables;
  private final WorkerRuntime runtime;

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
  }

  /** The end of each wave that may defer rows, in order. */
  public List<Integer> stops() {
    RunPlan plan = tables.plan();
    return plan.tables().stream()
        .filter(RunPlan.Table::deferred)
        .map(RunPlan.Table::wave)
        .distinct()
        .map(plan::endOf)
        .toList();
  }

  /** Whether rows are deferred in the waves before a slice. */
  public boolean isDue(RunRecord run, int slice) {
    return run.committed().counts().deferred() > 0 && !waiting(slice).isEmpty();
  }

  /**
   * The caller holds the run's lock. If it fails for good, the next attempt copies those tables
   * again.
   */
  public void settle(int slice) {
    heed(ledger.record());
    List<Integer> waiting = waiting(slice);
    try {
      settle(waiting);
    } catch (Failure e) {
      if (e.kind() == Failure.Kind.PERMANENT) {
        discard(waiting);
      }
      throw e;
    }
    discard(waiting);
  }

  private void settle(List<Integer> waiting) {
    long room = ledger.roomForRejects(ledger.record());
    List<RejectSpool> rejects =
        waiting.stream()
            .map(table -> new RejectSpool(tables.get(table).columnNames(), room))
            .toList();
    List<Destination.Deferred> deferred =
        IntStream.range(0, waiting.size())
            .mapToObj(
                index -> {
                  List<ColumnPair> columns = tables.get(waiting.get(index)).columns();
                  return new Destination.Deferred(
                      waiting.get(index),
                      columns,
                      new RowsAsRead(columns, context.job().rules(), rejects.get(index)));
                })
            .toList();
    List<Committed> before = ledger.tables();
    try {
      ledger.count(
          () -> {
            List<Counts> changes =
                destination
                    .settle(ledger, deferred)
                    .filter(all -> rejects.stream().mapToLong(RejectSpool::count).sum() <= room)
                    .orElseThrow(TooDirty::new);
            Map<Integer, Counts> byTable = new HashMap<>();
            for (int index = 0; index < waiting.size(); index++) {
              int table = waiting.get(index);
              ledger
                  .rejects()
                  .save(
                      tables.plan().settlingSlice(table),
                      rejects.get(index),
                      SavedReject.State.Rejected);
              byTable.put(
                  table,
                  changes
                      .get(index)
                      .minus(Counts.ofEffects(0, before.get(table).counts().deferred(), 0)));
            }
            return byTable;
          });
    } catch (TooDirty e) {
      RejectSpool worst = Collections.max(rejects, Comparator.comparingLong(RejectSpool::count));
      int table = waiting.get(rejects.indexOf(worst));
      if (tables.plan().tables().size() > 1) {
        runtime.progress().noteFailed(tables.plan().names().get(table));
      }
      heed(ledger.exceedLimit(table, tables.plan().settlingSlice(table), worst));
    } finally {
      rejects.forEach(RejectSpool::close);
    }
  }

  private void heed(RunRecord run) {
    runtime.progress().observe(run);
    run.checkNotFailed();
  }

  private void discard(List<Integer> settled) {
    destination.keepDeferred(
        ledger,
        waiting(Integer.MAX_VALUE).stream()
            .filter(table -> !settled.contains(table))
            .collect(toSet()));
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
  private static final class TooDirty extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
