package io.penstock.engine.worker;

import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.snapshot.Moment;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The steps of a run that only one of its workers takes, while the others wait. */
record SharedSteps(Ledger ledger, Moment moment, WorkerRuntime runtime) {
  static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /**
   * Waits until the run has reached a state, taking the step to it if this worker gets the lock.
   */
  RunRecord reach(RunRecord known, Predicate<RunRecord> reached, Runnable step) {
    RunRecord run = known;
    for (long pause = 0; !hasReached(reached, run); pause = PAUSE_NANOS) {
      runtime.cancellation().pause(pause);
      run = runtime.retries().get(() -> tryOnce(reached, step));
    }
    return run;
  }

  private RunRecord tryOnce(Predicate<RunRecord> reached, Runnable step) {
    ledger.tryExclusively(
        () -> {
          if (!reached.test(ledger.record())) {
            step.run();
          }
        });
    RunRecord seen = ledger.record();
    if (!moment.isDue(seen)) {
      return seen;
    }
    moment.attend();
    return ledger.record();
  }

  private boolean hasReached(Predicate<RunRecord> reached, RunRecord run) {
    return runtime.retries().get(() -> reached.test(run));
  }
}
