package io.penstock.engine.spi;

import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Counts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Where rows go. The engine decides when each step is taken, and may take any of them again. */
public interface Destination extends Endpoint {
  Commit commit();

  LedgerStore ledger();

  /** The place for the source table of a name. */
  DestinationTable table(String name);

  /** Says which of the rows that a run has committed are gone, if any are. */
  Optional<String> missingRows(Run run);

  /** The same, as far as a table that is empty shows it. */
  default Optional<String> emptiedTable(Run run) {
    List<Committed> counts = run.tables();
    return IntStream.range(0, counts.size())
        .filter(table -> counts.get(table).counts().written() > 0)
        .mapToObj(table -> run.plan().tables().get(table).name())
        .filter(name -> table(name).isEmpty())
        .map(name -> "this run has written rows, but their table " + name + " is now empty or gone")
        .findFirst();
  }

  /** Checks, without writing, that a run can load some tables which exist, and no others. */
  default void checkTogether(List<String> tables) {}

  /** Settles what other runs have left, before the source is asked what is new. */
  default void takeTurn(Run run) {}

  /** Does what comes before planning, such as preSql. */
  default void prepare(Run run) {}

  /** Makes room for a plan's rows, before the plan is stored. */
  default void stage(Run run, RunPlan plan) {}

  /** Readies the tables of a run that an earlier attempt has begun. */
  default void resume(Run run) {}

  /** Makes the writes that earlier attempts have under way fail, where no transaction does. */
  default void discardUnfinished(Run run) {}

  /**
   * Moves the deferred rows of some tables into them, and deletes the rows that wait for that, in
   * the ledger's open transaction. It returns how each table's counts have changed, or nothing if
   * too many rows are dirty.
   *
   * @param last whether it must. Otherwise it rejects no row, and returns nothing where it would
   *     have to.
   */
  default Optional<List<Counts>> settle(Run run, List<Deferred> tables, boolean last) {
    throw new UnsupportedOperationException();
  }

  /** The tables with rows that wait to be deleted. */
  default Set<Integer> withDeletions(Run run) {
    return Set.of();
  }

  /** Leaves those rows where they are. */
  default void forgetDeletions(Run run) {}

  /** One of the plan's tables, by its index. */
  record Deferred(int table, List<ColumnPair> columns, boolean hasRows, LateRejects rejects) {}

  /** The tables whose deferred rows are still there. */
  default Set<Integer> withDeferredRows(Run run) {
    return Set.of();
  }

  /** Removes the deferred rows of some tables, and the places for them. */
  default void discardDeferred(Run run, IntPredicate tables) {}

  /**
   * Deletes all rows of some tables that may refer to each other, in the ledger's open transaction.
   * It returns how many each had, or nothing if that would reach other rows.
   */
  default Optional<List<Long>> empty(List<String> tables) {
    throw new UnsupportedOperationException();
  }

  /**
   * Starts changing rows, in the ledger's open transaction. Only an atomic destination is asked.
   */
  default ChangeWriter changes() {
    throw new UnsupportedOperationException();
  }

  /** In words, the indexes that the job has dropped for a load and not built again. */
  default List<String> droppedIndexes() {
    return List.of();
  }

  /**
   * Builds those, and returns what a user should know about that, if anything. A run that finishes
   * builds them by itself.
   */
  default Optional<String> restoreIndexes() {
    return Optional.empty();
  }

  /** Whether a copy into the place for a source table would meet rows that are there. */
  default boolean holdsRows(String name) {
    return table(name).exists() && !table(name).isEmpty();
  }

  /** What runs have staged, in words, by the start of each run's id. */
  default Map<String, List<String>> leftovers() {
    return Map.of();
  }

  /**
   * Removes what a run has staged.
   *
   * @param giveUp to be asked first if the run cannot do without it. It may refuse.
   */
  default void removeLeftovers(String run, BooleanSupplier giveUp) {}

  /** Whether a worker of a run is connected, as far as it can tell. */
  default boolean isAtWork(RunRecord run) {
    return false;
  }

  /** The runs whose rows later ones can tell only by their records, each with an example. */
  default Map<String, String> rowsKnownByRecord() {
    return Map.of();
  }

  /** Reads its tables' definitions anew when they are next needed. */
  default void forgetTables() {}

  /**
   * Does what follows the last slice where rows are not staged, such as postSql. They are verified
   * next.
   */
  default void complete(Run run) {}

  /**
   * Hands the verified rows to their readers, and returns what a user should know about that, if
   * anything.
   */
  Optional<String> publish(Run run);

  /**
   * How a destination makes a slice's rows final.
   *
   * @param atomic whether rows and their mark in the ledger share a transaction. Otherwise writing
   *     a slice again replaces it.
   * @param staged whether the rows wait elsewhere until {@link Destination#publish}
   * @param loadsAtTheEnd whether that step also remembers the files that were loaded
   */
  record Commit(boolean atomic, boolean staged, boolean loadsAtTheEnd) {
    public Commit(boolean atomic, boolean staged) {
      this(atomic, staged, false);
    }
  }
}
