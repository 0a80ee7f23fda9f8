package io.penstock.engine.spi;

import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A run's record in its destination, and all that its workers share. Once another attempt has
 * registered, every method fails with {@code Superseded}.
 */
public interface Ledger {
  RunRecord record();

  /** The counts of each of the plan's tables. */
  List<TableCounts> tables();

  /** The plan's slices, until the run has succeeded. */
  List<Slice> slices();

  /** The numbers of those that are done. */
  Set<Integer> slicesDone();

  /** Puts slices in place of those of their numbers, unless they are done or held. */
  void renew(List<Slice> slices);

  /** The tags of the run's earlier attempts. */
  List<String> supersededTags();

  /** Runs an action under the run's lock, or returns false if another worker has it. */
  boolean tryExclusively(Runnable action);

  /** Does what comes before planning, such as preSql, skipping what an earlier attempt did. */
  void beforeCopy();

  void storePlan(RunPlan plan, List<Slice> slices);

  /** Fails with {@code DestinationChanged} if rows that the ledger counts are no longer there. */
  void checkRowsAreThere();

  /**
   * Takes a free slice. The function is asked for its table's columns only once the slice is held.
   */
  Claim claim(IntFunction<List<ColumnPair>> columnsOfTable);

  /**
   * Records a failure for all workers, with the rejects of a slice that was rolled back. The first
   * one wins.
   */
  RunRecord fail(Reason reason, String message, Slice slice, Rejects rejects);

  /**
   * Does what comes after the last slice, such as postSql, skipping what was done. Rows that take
   * the place of others are verified before they do, and all others at the end.
   */
  void afterCopy(Consumer<Rows> verify);

  /**
   * Records that the rows differ from their source, which ends a run that has no key of the user's.
   */
  void failVerification(String message);

  /** Records the success, and with it the plan's marks. */
  RunRecord succeed();

  /** What a user should know about that success, if anything. */
  default String note() {
    return "";
  }

  /** The rows that a run has written for each of its tables, wherever they are now. */
  @FunctionalInterface
  interface Rows {
    DestinationTable.Written of(int table, List<ColumnPair> columns);
  }

  /** The run as it stood, and a free slice's open transaction unless all are done or held. */
  record Claim(RunRecord record, @Nullable SliceWriter writer) {}
}
