package io.penstock.testing.harness;

import java.util.List;

/**
 * One end of a job, with rows of an id and a text v, which are written as 1|v1. A new connector
 * implements this to take the source and destination contracts.
 */
public interface End extends AutoCloseable {
  /** Its Datastore, and any Secret that it names. */
  String manifest(String datastore);

  /** Gives it some rows, and returns the settings of a job that reads them. */
  String[] asSource(List<String> rows);

  /** Makes an empty place with no key, and returns the settings of a job that writes there. */
  String[] asDestination();

  /** What a reader finds in the latest such place, without Penstock's help. */
  List<String> rows();

  @Override
  default void close() {}

  /** Whether an Insert shows its rows only once it has all of them. */
  default boolean hidesUnfinishedRuns() {
    return false;
  }

  /** Whether a later attempt can end a frozen worker's transactions, or has none to wait for. */
  default boolean outlivesFrozenWorkers() {
    return true;
  }

  default boolean canOverwrite() {
    return true;
  }

  /** Lets go of a database that only one process can have open. */
  default void releaseForAnotherProcess() {}
}
