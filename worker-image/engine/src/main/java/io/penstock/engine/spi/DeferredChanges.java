package io.penstock.engine.spi;

import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Counts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The rows of a run that wait for their keys to be checked, and those that wait to be deleted.
 * Tables go by their indexes in the plan.
 */
public interface DeferredChanges {
  record Table(int index, List<ColumnPair> columns, boolean hasRows, LateRejects rejects) {}

  /**
   * Moves the deferred rows of some tables into them, and deletes the rows that wait for that, in
   * the ledger's open transaction. It returns how each table's counts have changed, or nothing if
   * too many rows are dirty.
   *
   * @param last whether it must. Otherwise it rejects no row, and returns nothing where it would
   *     have to.
   */
  Optional<List<Counts>> settle(List<Table> tables, boolean last);

  /** The tables whose deferred rows are still there. */
  Set<Integer> withRows();

  /** Removes the deferred rows of some tables, and the places for them. */
  void discardRows(IntPredicate tables);

  Set<Integer> withDeletions();

  /** Leaves the rows that were to be deleted where they are. */
  void forgetDeletions();
}
