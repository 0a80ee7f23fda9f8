package io.penstock.engine.run;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.connector.Source;
import io.penstock.engine.plan.Split;
import io.penstock.engine.throttle.Throttle;
import io.penstock.engine.value.ColumnPair;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker of one attempt. A pod runs one, and so does the command line. */
public final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final long LOCK_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final RunSettings settings;
  private final Source source;
  private final Destination destination;
  private final Tally tally = new Tally();
  private final Watchdog watchdog;
  private final Halt halt;
  private final Preparation preparation;
  private final MemoryBudget memory;
  private @Nullable List<ColumnPair> plannedHere;

  /** The caller closes both ends. */
  public Worker(RunSettings settings, Source source, Destination destination) {
    this.settings = settings;
    this.source = source;
    this.destination = destination;
    this.watchdog = new Watchdog(settings.noTrafficTimeout());
    this.halt =
        new Halt(
            () -> {
              source.abort();
              destination.abort();
            });
    this.preparation = new Preparation(settings, source, destination, watchdog);
    this.memory = new MemoryBudget(Runtime.getRuntime().maxMemory(), settings.threads().own());
  }

  public Snapshot snapshot() {
    return tally.snapshot();
  }

  /** Makes {@link #run} return soon, with nothing half-committed. Any thread may call it. */
  public void stop() {
    halt.raise(Failure.stopped());
  }

  public Outcome run() {
    ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    ScheduledFuture<?> ticking = ticker.scheduleAtFixedRate(this::tick, 1, 1, TimeUnit.SECONDS);
    try {
      return attempt();
    } catch (RuntimeException e) {
      return Outcome.of(Failure.of(e));
    } finally {
      ticking.cancel(false);
      ticker.shutdown();
    }
  }

  private Outcome attempt() {
    // Both ends are reached at once. A failure here comes again when the source is needed.
    CompletableFuture<Boolean> sourceReached =
        CompletableFuture.supplyAsync(
                source::describe, task -> new Thread(task, "source-check").start())
            .handle((table, failure) -> true);
    Ledger ledger = persist(() -> destination.register(settings.run(), settings.attempt()));
    RunRecord record = persist(() -> current(ledger));
    if (record.finishedBy() == null) {
      watchdog.watch(sourceReached::join);
      persistently(() -> source.endSessions(ledger.supersededTags()));
    }
    if (record.plan() == null) {
      record =
          exclusively(
              ledger, seen -> seen.plan() != null, () -> plannedHere = preparation.plan(ledger));
    }
    RunPlan plan = requireNonNull(record.plan());
    if (plannedHere == null) {
      persistently(ledger::checkRowsAreThere);
    }
    if (!record.copied()) {
      int slices = record.slices();
      columnsToCopy(ledger, plan).ifPresent(columns -> copy(ledger, plan, columns, slices));
    }
    if (record.finishedBy() == null) {
      record = exclusively(ledger, seen -> seen.finishedBy() != null, () -> finish(ledger, plan));
      endStalledReads();
    }
    return success(record);
  }

  /**
   * None if peers have copied everything meanwhile, since their postSql may then have changed the
   * tables.
   */
  private Optional<List<ColumnPair>> columnsToCopy(Ledger ledger, RunPlan plan) {
    try {
      return Optional.of(
          plannedHere == null ? persist(() -> preparation.resume(plan)) : plannedHere);
    } catch (Failure e) {
      if (e.reason() != Reason.SchemaMismatch || !persist(() -> current(ledger)).copied()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private void copy(Ledger ledger, RunPlan plan, List<ColumnPair> columns, int slices) {
    int threads = Math.min(settings.threads().own(), slices);
    LOG.info("copying {} slices, {} at a time here", slices - tally.slicesDone(), threads);
    Throttle throttle =
        new Throttle(settings.rates(), settings.threads(), slices, InstantSource.system());
    Crew crew =
        new Crew(
            settings,
            source,
            ledger,
            columns,
            plan.limit() == Split.Limit.SelfReference,
            throttle,
            memory,
            tally,
            watchdog,
            halt,
            new AtomicBoolean(mayCopyRaw(columns, slices)),
            new CompletableFuture<>());
    crew.copy(threads);
  }

  /** A refusal costs the slices in hand, which must be small. A byte limit is defined on text. */
  private boolean mayCopyRaw(List<ColumnPair> columns, int slices) {
    Optional<String> format = source.rawFormat(columns.stream().map(ColumnPair::source).toList());
    return slices > 1
        && settings.dirtyLimit() == 0
        && !settings.rates().limitsBytes()
        && format.isPresent()
        && format.equals(destination.rawFormat(columns.stream().map(ColumnPair::target).toList()));
  }

  private void finish(Ledger ledger, RunPlan plan) {
    Counts counts = ledger.record().counts();
    if (counts.dirty() > 0 && counts.dirty() == counts.read()) {
      throw Failure.permanent(
          Reason.AllRowsDirty,
          "all "
              + counts.dirty()
              + " rows were dirty and none was written; `penstock rejects` prints them. Mend the"
              + " cause, then retry");
    }
    tally.observe(ledger.finish(plan.columns()));
  }

  /**
   * A frozen or cut-off peer leaves its query open on the source, and no later attempt will end it.
   */
  private void endStalledReads() {
    if (settings.threads().own() < settings.threads().granted()) {
      try {
        source.endSessions(List.of(settings.attempt().tag()));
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
      halt.pause(LOCK_PAUSE_NANOS);
    }
  }

  private RunRecord current(Ledger ledger) {
    RunRecord record = ledger.record();
    // Checked first, so that another spec's plan is never reported as this one's.
    if (record.plan() != null) {
      preparation.checkUnchanged(record.plan());
    }
    tally.observe(record);
    return record;
  }

  private <T> T persist(Supplier<T> transaction) {
    return halt.persist(tally::slicesDone, transaction);
  }

  private void persistently(Runnable transaction) {
    persist(
        () -> {
          transaction.run();
          return true;
        });
  }

  private Outcome success(RunRecord record) {
    Counts counts = record.counts();
    String summary =
        "wrote "
            + counts.written()
            + " rows"
            + (counts.dirty() > 0
                ? ", rejected " + counts.dirty() + " (see `penstock rejects`)"
                : "")
            + (counts.skipped() > 0 ? ", skipped " + counts.skipped() : "");
    if (settings.attempt().owner().equals(record.finishedBy())) {
      return new Outcome(Reason.Completed, null, summary);
    }
    return new Outcome(
        Reason.AlreadyCompleted,
        null,
        "this run finished earlier and "
            + summary
            + ", so nothing was copied now; set a new spec.runKey to copy again");
  }

  private void tick() {
    tally.sample();
    if (watchdog.tick()) {
      halt.raise(
          Failure.permanent(
              Reason.NoTraffic,
              "no row has moved for "
                  + settings.noTrafficTimeout().toMinutes()
                  + " minutes; look for a lock or a slow query on either server, or raise"
                  + " channel.noTrafficTimeoutMinutes"));
    }
  }
}
