package io.penstock.engine.spi;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.schema.Remarks;
import java.util.List;
import java.util.Optional;

/** Where rows go. The engine decides when each step is taken, and may take any of them again. */
public interface Destination extends Endpoint {
  Commit commit();

  LedgerStore ledger();

  /** The place for the source table of a name. */
  DestinationTable table(String name);

  /** Says which of the rows that a run has committed are gone, if any are. */
  Optional<String> missingRows(Run run);

  /** What in the server bears on any run. It writes nothing. */
  default Remarks remarks() {
    return Remarks.NONE;
  }

  /** Checks, without writing, that a run can load some tables which exist, and no others. */
  default void checkTogether(List<String> tables) {}

  /** Does what comes before planning, such as preSql. */
  default void prepare(Run run) {}

  /** Makes room for a plan's rows, before the plan is stored. */
  default void stage(Run run, RunPlan plan) {}

  /** Makes the writes that earlier attempts have under way fail, where no transaction does. */
  default void discardUnfinished(Run run) {}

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
   */
  record Commit(boolean atomic, boolean staged) {}
}
