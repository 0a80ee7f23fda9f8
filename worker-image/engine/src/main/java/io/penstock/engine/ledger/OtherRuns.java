package io.penstock.engine.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.job.Reason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a run does to the records of others, so that neither their rows nor their plans pile up. */
record OtherRuns(WorkerContext context, LedgerStore store) {
  private static final Logger LOG = LoggerFactory.getLogger(OtherRuns.class);
  private static final int LARGE_PLANS_KEPT = 100;

  /** As {@link Run#abandon}. A store may know a run by the start of its id. */
  boolean abandon(String other, boolean hasEnded) {
    return isRelated(other, hasEnded) && discard(other, run -> !run.hasBegunFinishing());
  }

  boolean isRelated(String other, boolean hasEnded) {
    return store
        .read(other)
        .filter(
            run ->
                context.runId(run.key()).startsWith(other)
                    || (hasEnded
                        && plan(other)
                            .filter(plan -> plan.fingerprint().equals(context.job().fingerprint()))
                            .isPresent()))
        .isPresent();
  }

  void replace(String other) {
    if (!discard(other, run -> !run.isFinished())) {
      store.update(
          other,
          run ->
              run.with(
                  draft ->
                      draft.result =
                          new RunRecord.Result(requireNonNull(draft.result).finishedBy(), false)));
      if (store.rejects(other).slices().isEmpty()) {
        summarize(other);
      }
    }
  }

  void noteOverwritten(String by, RunPlan overwriting) {
    Set<String> targets =
        overwriting.tables().stream()
            .map(RunPlan.Table::target)
            .filter(target -> !target.isEmpty())
            .collect(toSet());
    for (String other : store.runsUnderWay()) {
      if (!other.equals(by)
          && plan(other).stream()
              .flatMap(plan -> plan.tables().stream())
              .anyMatch(table -> targets.contains(table.target()))) {
        store.update(other, run -> run.with(draft -> draft.steps.add(RunRecord.OVERWRITTEN)));
      }
    }
  }

  /** Its failure is no failure of the run that has just succeeded. */
  void summarizeOldRuns() {
    try {
      store.largeRuns(LARGE_PLANS_KEPT).forEach(this::summarize);
    } catch (Failure e) {
      LOG.warn("could not shorten the records of old runs: {}", e.getMessage());
    }
  }

  /** Returns whether the run is discarded now. */
  boolean discard(String other, Predicate<RunRecord> allowed) {
    boolean discarded =
        store
            .update(
                other,
                run ->
                    run.isOwnedBy(RunRecord.DISCARDED) || !allowed.test(run)
                        ? run
                        : run.with(
                            draft -> {
                              draft.attempts.add(RunRecord.DISCARDED);
                              draft.steps.removeIf(step -> !step.startsWith("pre"));
                              draft.stepStarted = null;
                              draft.committed = Committed.NONE;
                              draft.carried.clear();
                            }))
            .isOwnedBy(RunRecord.DISCARDED);
    if (discarded) {
      plan(other)
          .filter(plan -> !store.slices(other).isEmpty())
          .ifPresent(
              plan ->
                  store.putPlan(
                      other,
                      plan,
                      List.of(),
                      () -> {
                        if (!store.read(other).orElseThrow().isOwnedBy(RunRecord.DISCARDED)) {
                          throw new Failure(
                              Reason.LockConflict,
                              Failure.Kind.INTERRUPTED,
                              "an abandoned run has just been taken up again");
                        }
                      }));
    }
    return discarded;
  }

  /** A finished run keeps its key, its totals and what it copied, so that it is never repeated. */
  private void summarize(String other) {
    plan(other)
        .ifPresent(
            plan ->
                store.atomically(
                    () -> {
                      store.update(other, run -> run.with(draft -> draft.carried.clear()));
                      store.putPlan(
                          other,
                          new RunPlan(
                              plan.format(),
                              plan.fingerprint(),
                              plan.servers(),
                              List.of(),
                              null,
                              ""),
                          List.of(),
                          () -> {});
                    }));
  }

  /** A damaged one must not stop this run. */
  private Optional<RunPlan> plan(String other) {
    return Json.unlessDamaged(() -> store.plan(other));
  }
}
