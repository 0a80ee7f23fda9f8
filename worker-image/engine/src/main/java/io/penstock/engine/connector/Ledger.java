package io.penstock.engine.connector;

import io.penstock.engine.Reason;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.value.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's record in its destination, and all that its workers share. Once another attempt has
 * registered, every method fails with {@code Superseded}.
 */
public interface Ledger {

  RunRecord record();

  /** The tags of the run's earlier attempts. */
  List<String> supersededTags();

  /** Runs an action under the run's lock, or returns false if another worker has it. */
  boolean tryExclusively(Runnable action);

  /** Does what comes before planning, such as preSql, skipping what an earlier attempt did. */
  void beforeCopy();

  void storePlan(RunPlan plan, List<Slice> slices);

  /** Fails with {@code DestinationChanged} if rows that the ledger counts are no longer there. */
  void checkRowsAreThere();

  Claim claim(List<Column> columns);

  /**
   * Records a failure for all workers, with the rejects of a slice that was rolled back. The first
   * one wins.
   */
  RunRecord fail(Reason reason, String message, int slice, Rejects rejects);

  /**
   * Does what comes after the last slice, such as postSql, skipping what was done, and records the
   * success.
   */
  RunRecord finish(List<String> columns);

  /** The run as it stood, and a free slice's open transaction unless all are done or held. */
  record Claim(RunRecord record, @Nullable SliceWriter writer) {}
}
