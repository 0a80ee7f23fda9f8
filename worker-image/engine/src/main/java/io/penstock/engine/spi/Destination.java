package io.penstock.engine.spi;

import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import java.util.List;
import java.util.Optional;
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

  /** Empty unless its tables {@linkplain DestinationTable#canDefer defer} rows or deletions. */
  default Optional<DeferredChanges> deferred(Run run) {
    return Optional.empty();
  }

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

  default Leftovers leftovers() {
    return Leftovers.NONE;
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
