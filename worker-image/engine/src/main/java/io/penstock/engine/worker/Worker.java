package io.penstock.engine.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.engine.Failure;
import io.penstock.engine.copy.Crew;
import io.penstock.engine.plan.CheckedTables;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.Planner;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.ProgressCounter;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.Source;
import io.penstock.engine.throttle.Throttle;
import io.penstock.engine.verify.Verification;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import io.penstock.job.Verify;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker of one attempt. A pod runs one, and so does the command line. */
public final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final long LOCK_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Among many tables, fewer dirty rows than this are no sign that a whole table cannot cross. */
  private static final int FEWEST_TO_FAIL_A_TABLE = 100;

  private final WorkerContext context;
  private final Source source;
  private final Destination destination;
  private final WorkerRuntime runtime;
  private final ProgressCounter progress;
  private List<TableCopy> plannedHere = List.of();

  /** The caller closes both ends. */
  public Worker(WorkerContext context, Source source, Destination destination) {
    this.context = context;
    this.source = source;
    this.destination = destination;
    this.runtime = new WorkerRuntime(context, source, destination);
    this.progress = runtime.progress();
  }

  public WorkerProgress progress() {
    return progress.progress();
  }

  /** Makes {@link #run} return soon, with nothing half-committed. Any thread may call it. */
  public void stop() {
    runtime.cancellation().raise(Failure.stopped());
  }

  public Outcome run() {
    try {
      return runtime.whileTicking(() -> runtime.cancellation().unlessStuck(this::attempt));
    } catch (RuntimeException e) {
      Failure failure = Failure.of(e);
      failure.tables().forEach(progress::noteFailed);
      return Outcome.of(failure);
    }
  }

  private Outcome attempt() {
    // Both ends are reached at once. A failure here comes again when the source is needed.
    CompletableFuture<Boolean> sourceReached =
        CompletableFuture.runAsync(
                source::connect, task -> new Thread(task, "source-check").start())
            .handle((done, failure) -> true);
    Ledger ledger = persist(() -> destination.register(context.run(), context.attempt()));
    RunRecord record = persist(() -> current(ledger));
    if (record.finishedBy() == null) {
      runtime.watchdog().watch(sourceReached::join);
      persistently(() -> source.endSessions(ledger.supersededTags()));
    }
    boolean resumed = record.plan() != null;
    if (!resumed) {
      Planner planner =
          new Planner(context, source, destination, runtime.watchdog(), runtime.cancellation());
      record =
          exclusively(
              ledger, seen -> seen.plan() != null, () -> plannedHere = planner.plan(ledger));
    } else {
      persistently(ledger::checkRowsAreThere);
    }
    PlannedTables copies =
        new PlannedTables(requireNonNull(record.plan()), plannedHere, context, source, destination);
    if (!record.copied()) {
      if (resumed && source.renewsSlices() && !ledger.supersededTags().isEmpty()) {
        persistently(() -> ledger.renew(source.renew(ledger.slices(), ledger.slicesDone())));
      }
      copy(ledger, copies, record.slices());
    }
    if (record.finishedBy() == null) {
      String runKey = record.runKey();
      record =
          exclusively(
              ledger, seen -> seen.finishedBy() != null, () -> finish(ledger, copies, runKey));
      endStalledReads();
    }
    progress.observe(persist(ledger::tables));
    return success(record, ledger.note());
  }

  private void copy(Ledger ledger, PlannedTables copies, int slices) {
    int atOnce = copies.plan().loadsInOrder() ? 1 : slices;
    int threads = Math.min(context.threads().own(), atOnce);
    LOG.info("copying {} slices, {} at a time here", slices - progress.slicesDone(), threads);
    new Crew(
            context,
            ledger,
            copies,
            new Throttle(
                context.job().channel().rates(), context.threads(), atOnce, InstantSource.system()),
            runtime,
            new CompletableFuture<>())
        .copy(threads);
  }

  private void finish(Ledger ledger, PlannedTables copies, String runKey) {
    List<TableCounts> counts = ledger.tables();
    progress.observe(counts);
    RunPlan plan = copies.plan();
    boolean nothingArrived =
        counts.stream().allMatch(table -> table.written() + table.skipped() == 0);
    CheckedTables.forEach(
        IntStream.range(0, counts.size()).boxed().toList(),
        table -> plan.tables().get(table).name(),
        table -> {
          // A quiet table's window may hold just one row, which an earlier run has tolerated.
          if (counts.get(table).allDirty()
              && !plan.tables().get(table).fromMarks()
              && (nothingArrived || counts.get(table).dirty() >= FEWEST_TO_FAIL_A_TABLE)) {
            throw Failure.permanent(
                Reason.AllRowsDirty,
                "all "
                    + counts.get(table).dirty()
                    + " rows were dirty and none was written; `penstock rejects` prints them. Mend"
                    + " the cause, then retry");
          }
          return true;
        });
    // Where pods see each other's counts late, together they may have passed the limit.
    long dirty = counts.stream().mapToLong(TableCounts::dirty).sum();
    if (dirty > context.job().channel().dirtyLimit()) {
      throw Failure.permanent(
          Reason.DirtyLimitExceeded,
          dirty
              + " dirty rows exceed the limit of "
              + context.job().channel().dirtyLimit()
              + "; `penstock rejects` prints them. Raise channel.errorLimit, then retry");
    }
    ledger.afterCopy(rows -> verify(ledger, copies, rows, runKey));
    progress.observe(ledger.succeed());
  }

  private void verify(Ledger ledger, PlannedTables copies, Ledger.Rows rows, String runKey) {
    if (context.job().verify() == Verify.None) {
      return;
    }
    RunIdentity run = new RunIdentity(context.run().namespace(), context.run().name(), runKey);
    try {
      new Verification(context, runtime)
          .check(
              copies,
              rows,
              ledger.slices(),
              ledger.tables(),
              destination.rejects(run).orElseThrow());
    } catch (Failure e) {
      if (e.reason() != Reason.VerificationFailed) {
        throw e;
      }
      ledger.failVerification(e.getMessage());
      boolean swapped = requireNonNull(copies.get(0).target()).swapped();
      throw Failure.permanent(
              e.reason(),
              e.getMessage()
                  + (swapped
                      ? ". The old rows are still in place. "
                      : ". `penstock verify` lists the keys. ")
                  + "A retry"
                  + (runKey.isEmpty() ? "" : " with runKey " + runKey)
                  + " compares again. A new runKey, or a command with none, copies again"
                  + (swapped ? "" : ", which under Insert adds the rows to a table a second time"))
          .inTables(e.tables());
    }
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

  /**
   * Waits until the run has reached a state, taking the step to it if this worker gets the lock.
   */
  private RunRecord exclusively(Ledger ledger, Predicate<RunRecord> reached, Runnable step) {
    while (true) {
      RunRecord record =
          persist(
              () -> {
                ledger.tryExclusively(
                    () -> {
                      if (!reached.test(current(ledger))) {
                        step.run();
                      }
                    });
                return current(ledger);
              });
      if (reached.test(record)) {
        return record;
      }
      runtime.cancellation().pause(LOCK_PAUSE_NANOS);
    }
  }

  private RunRecord current(Ledger ledger) {
    RunRecord record = ledger.record();
    // Checked first, so that another spec's plan is never reported as this one's.
    if (record.plan() != null && !record.plan().fingerprint().equals(context.job().fingerprint())) {
      throw PlannedTables.specChanged("what the job copies");
    }
    progress.observe(record);
    return record;
  }

  private <T> T persist(Supplier<T> transaction) {
    return runtime.cancellation().persist(progress::slicesDone, transaction);
  }

  private void persistently(Runnable transaction) {
    persist(
        () -> {
          transaction.run();
          return true;
        });
  }

  private Outcome success(RunRecord record, String note) {
    Counts counts = record.counts();
    RunPlan plan = requireNonNull(record.plan());
    String ofThisRun = record.runKey().isEmpty() ? "" : " --run-key " + record.runKey();
    String summary =
        "wrote "
            + counts.written()
            + " rows"
            + (plan.tables().size() > 1 ? " to " + plan.tables().size() + " tables" : "")
            + (counts.dirty() > 0
                ? ", rejected " + counts.dirty() + " (see `penstock rejects" + ofThisRun + "`)"
                : "")
            + (counts.skipped() > 0 ? ", skipped " + counts.skipped() : "");
    if (context.attempt().owner().equals(record.finishedBy())) {
      return new Outcome(
          Reason.Completed,
          null,
          summary
              + (context.job().verify() == Verify.None ? "" : ", and verified them")
              + Stream.of(plan.note(), note)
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
}
