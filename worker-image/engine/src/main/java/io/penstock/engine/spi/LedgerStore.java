package io.penstock.engine.spi;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Keeps the records that a run's workers share. It holds none of the rules about them. A run is
 * named by its id.
 */
public interface LedgerStore {
  enum Lock {
    /** Held for a moment, while an attempt registers. */
    JOB,
    /** Held for the steps that only one worker takes. */
    RUN
  }

  /**
   * A slice that one thread holds. Closing it without a commit frees it, and undoes what shares its
   * transaction. It may be closed twice.
   */
  interface Claim extends AutoCloseable {
    Slice slice();

    /** Returns the run's record as it will be once the slice has this result. */
    RunRecord prepare(Slice.Result result);

    void commit();

    @Override
    void close();
  }

  /** Makes what it needs for writing. Until then, reading it writes nothing. */
  default void open() {}

  /**
   * Does work under a lock, or nothing if another worker has it. A store without locks may always
   * choose the same worker.
   */
  <T> Optional<T> tryLock(Lock lock, String id, Supplier<T> work);

  /**
   * Does work in one transaction, which the thread's other calls to the destination join, where
   * there are transactions.
   */
  default void atomically(Runnable work) {
    work.run();
  }

  /** The key of the run that was last created for the worker's job. */
  Optional<String> latestKey();

  /**
   * By id, the runs of the worker's job and of those whose names begin like it. It may give others
   * too.
   */
  Map<String, RunRecord> runs();

  /** Removes a run's record, plan and slices. Its rejects must be gone. */
  void delete(String run);

  void create(RunRecord record);

  Optional<RunRecord> read(String run);

  /**
   * Replaces a record by what a function makes of it, with no other change in between. The function
   * may be asked again.
   */
  RunRecord update(String run, UnaryOperator<RunRecord> change);

  Optional<RunPlan> plan(String run);

  List<Slice> slices(String run);

  /**
   * Replaces the plan and all slices. The fence runs last before that takes effect, and may throw.
   */
  void putPlan(String run, RunPlan plan, List<Slice> slices, Runnable fence);

  /**
   * Takes a slice of the plan's current wave that is before some end, and neither done nor held,
   * the earliest first.
   */
  Optional<Claim> claim(String run, RunPlan plan, int before);

  RejectStore rejects(String run);

  /** That of the worker's own job. */
  JobState state();

  /**
   * The runs that have written rows and not finished, where no name shows which run wrote a row.
   */
  default List<String> runsUnderWay() {
    return List.of();
  }

  /** Some of the finished runs with large plans and no rejects, after the latest so many. */
  default List<String> largeRuns(int after) {
    return List.of();
  }
}
