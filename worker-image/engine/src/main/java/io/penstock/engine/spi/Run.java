package io.penstock.engine.spi;

import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import io.penstock.job.Counts;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * A run, as its destination sees it. Once another attempt has taken it over, each look at its
 * record fails with {@code Superseded}.
 */
public interface Run {
  /**
   * Something that is done once a run.
   *
   * @param id stored in the ledger. It begins with "post" if the step follows the copy.
   * @param name what a user knows it by
   */
  record Step(String id, String name, boolean repeatable) {}

  String id();

  RunRecord record();

  RunPlan plan();

  /** None once the run has succeeded. */
  List<Slice> slices();

  /** The counts of each of the plan's tables. */
  List<Committed> tables();

  /**
   * Does work between two marks, unless an earlier attempt has. If one transaction holds all three,
   * a crash leaves no trace. Otherwise the first mark alone shows that the outcome is unknown.
   */
  <E extends Exception> void once(Step step, FailableRunnable<E> work) throws E;

  /**
   * Does work in one transaction with the changes that it returns for the counts of some tables, by
   * their indexes.
   */
  void count(Supplier<Map<Integer, Counts>> work);

  /** Takes back the first mark of a step that is known to have done nothing. */
  void withdrawStep();

  /**
   * Gives up another run that has not begun finishing, and returns whether what it has written may
   * be removed. That is so for a run of this job, and for one that copies the very same and is
   * known to have ended.
   */
  boolean abandon(String other, boolean hasEnded);

  /** Gives up another run if its record allows that, and returns whether it is given up. */
  boolean discard(String other, Predicate<RunRecord> allowed);

  /** Whether another run is one of this job, or copies the very same. */
  boolean isRelatedTo(String other);

  /** Records that another run's rows are about to be removed, whatever its state. */
  void replace(String other);

  /** Tells the runs that are filling its tables that their rows there are gone. */
  void noteOverwritten();
}
