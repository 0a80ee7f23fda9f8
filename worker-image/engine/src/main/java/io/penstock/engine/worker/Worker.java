package io.penstock.engine.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.engine.Failure;
import io.penstock.engine.copy.Pruning;
import io.penstock.engine.copy.Settlement;
import io.penstock.engine.ledger.Finish;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.ledger.Registration;
import io.penstock.engine.ledger.SourceCheck;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.Planner;
import io.penstock.engine.plan.Resumption;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.ProgressCounter;
import io.penstock.engine.runtime.RetryPolicy;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.snapshot.Catchup;
import io.penstock.engine.snapshot.Moment;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.verify.Verification;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import io.penstock.job.Verify;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker of one attempt. A pod runs one, and so does the command line. */
public final class Worker implements Task {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final WorkerContext context;
  private final Source source;
  private final Destination destination;
  private final WorkerRuntime runtime;
  private final ProgressCounter progress;
  private final RetryPolicy retries;
  private List<TableCopy> plannedHere = List.of();
  private @Nullable PlannedTables planned;
  private Optional<String> note = Optional.empty();
  private volatile @Nullable Ledger registered;
  private boolean mirrored;
  private boolean verified;

  public Worker(WorkerContext context, Source source, Destination destination) {
    this.context = context;
    this.source = source;
    this.destination = destination;
    this.runtime = new WorkerRuntime(context, source, destination);
    this.progress = runtime.progress();
    this.retries = runtime.retries();
  }

  @Override
  public WorkerProgress progress() {
    return progress.progress();
  }

  @Override
  public void stop() {
    runtime.cancellation().raise(Failure.stopped());
  }

  @Override
  public Outcome run() {
    Outcome outcome = Outcome.of(runtime, this::attempt);
    if (outcome.failure() == Failure.Kind.PERMANENT) {
      noteEnding(outcome.reason());
    }
    return outcome;
  }

  @Override
  public void acknowledge() {
    RunRecord run = progress.progress().record();
    try {
      if (run != null && run.steps().contains(RunRecord.UNSHOWN)) {
        destination
            .ledger()
            .update(
                context.runId(run.key()),
                stored -> stored.with(draft -> draft.steps.remove(RunRecord.UNSHOWN)));
      }
    } catch (Failure e) {
      LOG.warn("the next command will only show this result again: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    try (source) {
      destination.close();
    }
  }

  private Outcome attempt() {
    // Both ends are reached at once. A failure here comes again when the source is needed.
    CompletableFuture<Boolean> sourceReached =
        CompletableFuture.runAsync(
                source::connect, task -> new Thread(task, "source-check").start())
            .handle((done, failure) -> true);
    Ledger ledger = new Registration(context, destination).await(runtime);
    registered = ledger;
    RunRecord run = retries.get(ledger::record);
    progress.observe(run);
    Moment moment =
        new Moment(context, source, destination, ledger, () -> tablesOf(ledger), runtime);
    SharedSteps steps = new SharedSteps(ledger, moment, runtime);
    if (run.isPlanned()) {
      RunRecord found = run;
      retries.run(() -> new SourceCheck(context, source).check(found, ledger.plan()));
    }
    if (!run.isFinished()) {
      runtime.watch(sourceReached::join);
      List<String> earlier =
          run.attempts().stream()
              .map(Attempt::tag)
              .filter(tag -> !tag.equals(context.attempt().tag()))
              .toList();
      retries.run(() -> source.endSessions(earlier));
      run =
          steps.reach(
              run,
              seen -> !seen.steps().contains(RunRecord.RECOVERING),
              () -> {
                new Resumption(context, source, destination, ledger).run();
                if (moment.isNeeded(ledger.record())) {
                  moment.take();
                } else {
                  ledger.recover(source, Ledger.Stale.NONE, null);
                }
              });
    }
    if (run.isPlanned()) {
      progress.start(ledger.plan(), run);
      retries.run(ledger::checkRowsAreThere);
    } else {
      run =
          steps.reach(
              run,
              RunRecord::isPlanned,
              () -> plannedHere = new Planner(context, source, destination, runtime).plan(ledger));
      progress.start(ledger.plan(), run);
    }
    PlannedTables tables = tablesOf(ledger);
    Settlement settlement = new Settlement(context, destination, ledger, tables, runtime);
    run = new CopyPhase(context, steps, tables, settlement).run(run);
    if (!context.job().keepsItsSnapshot()
        || (context.job().verify() == Verify.None && !context.job().mirrors())) {
      source.releaseSnapshot();
    }
    if (!run.isFinished()) {
      run = steps.reach(run, RunRecord::isFinished, () -> finish(ledger, tables, settlement));
      source.releaseSnapshot();
      endStalledReads();
    }
    progress.start(ledger.plan(), run);
    progress.observe(run.carried().isEmpty() ? List.of() : retries.get(ledger::tables));
    return success(run, ledger.plan());
  }

  /** After these reasons the destination may not answer, or the run is another's. */
  private void noteEnding(Reason reason) {
    Ledger ledger = registered;
    if (ledger == null
        || Set.of(
                Reason.Stopped,
                Reason.Superseded,
                Reason.NoTraffic,
                Reason.SqlTimeout,
                Reason.ConnectionFailed)
            .contains(reason)) {
      return;
    }
    try {
      ledger.update(
          draft -> draft.times = draft.result == null ? draft.times.endedNow(reason) : draft.times);
    } catch (Failure e) {
      LOG.debug("the ledger does not show how the run ended: {}", e.getMessage());
    }
  }

  private PlannedTables tablesOf(Ledger ledger) {
    if (planned == null) {
      planned = new PlannedTables(ledger.plan(), plannedHere, context, source, destination);
    }
    return planned;
  }

  /** It may be started again, and then has no snapshot to do the same reading in. */
  private void finish(Ledger ledger, PlannedTables tables, Settlement settlement) {
    progress.observe(ledger.tables());
    boolean verifies = context.job().verify() != Verify.None;
    note =
        new Finish(context, destination, ledger)
            .run(
                () -> {
                  if (context.job().readsSnapshots() && ledger.plan().format() > 1) {
                    new Catchup(context, destination, ledger, tables, runtime).checkAtRest();
                  }
                  if (context.job().mirrors() && !mirrored) {
                    new Pruning(context, destination, ledger, tables, runtime).run();
                    settlement.settleAll();
                    mirrored = true;
                  }
                  if (!verifies) {
                    source.releaseSnapshot();
                  }
                  settlement.cleanUp();
                },
                () -> {
                  if (verifies && !verified) {
                    new Verification(context, runtime).check(tables, ledger);
                    verified = true;
                    source.releaseSnapshot();
                  }
                });
  }

  /**
   * A frozen or cut-off peer leaves its query open on the source, and no later attempt will end it.
   */
  private void endStalledReads() {
    if (context.threads().own() < context.threads().granted()) {
      try {
        source.endSessions(List.of(context.attempt().tag()));
      } catch (Failure e) {
        LOG.warn("could not look for peers' sessions on the source: {}", e.getMessage());
      }
    }
  }

  private Outcome success(RunRecord record, RunPlan plan) {
    Counts counts = record.committed().counts();
    String ofThisRun = record.key().isEmpty() ? "" : " --run-key " + record.key();
    String summary =
        "wrote "
            + counts.written()
            + " rows"
            + (plan.tables().size() > 1 ? " to " + plan.tables().size() + " tables" : "")
            + (counts.unchanged() > 0 ? " (" + counts.unchanged() + " unchanged)" : "")
            + (counts.dirty() > 0
                ? ", rejected " + counts.dirty() + " (see `penstock rejects" + ofThisRun + "`)"
                : "")
            + (counts.skipped() > 0 ? ", skipped " + counts.skipped() : "")
            + (counts.deleted() > 0 ? ", deleted " + counts.deleted() : "");
    if (context.attempt().owner().equals(requireNonNull(record.result()).finishedBy())) {
      return new Outcome(
          Reason.Completed,
          null,
          summary
              + (context.job().verify() == Verify.None ? "" : ", and verified them")
              + Stream.of(
                      plan.note(),
                      record.snapshot() == null ? "" : record.snapshot().note(),
                      note.orElse(""))
                  .filter(each -> !each.isEmpty())
                  .map(each -> "; " + each)
                  .collect(joining()));
    }
    return new Outcome(
        Reason.AlreadyCompleted,
        null,
        "this run finished earlier and "
            + summary
            + ", so nothing was copied now; set a new spec.runKey to copy again");
  }

  /** How a worker ended. With no failure kind, the run has succeeded. */
  public record Outcome(Reason reason, Failure.@Nullable Kind failure, String message) {

    public static Outcome of(Failure failure) {
      return new Outcome(failure.reason(), failure.kind(), failure.getMessage());
    }

    /** That of some work, which a cancellation ends. */
    public static Outcome of(WorkerRuntime runtime, Supplier<Outcome> work) {
      try {
        return runtime.whileTicking(() -> runtime.cancellation().unlessStuck(work));
      } catch (RuntimeException e) {
        Failure failure = Failure.of(e);
        failure.tables().forEach(runtime.progress()::noteFailed);
        return of(failure);
      }
    }

    /** Whether a real-time job goes on in the stage that the reason names. */
    public boolean continues() {
      return reason == Reason.Copying || reason == Reason.Streaming;
    }

    public boolean succeeded() {
      return failure == null;
    }
  }
}
