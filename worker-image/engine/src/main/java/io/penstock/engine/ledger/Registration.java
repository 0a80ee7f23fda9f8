package io.penstock.engine.ledger;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.LoadKeys;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.job.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Makes an attempt the owner of its run, which supersedes all earlier attempts for good. */
public record Registration(WorkerContext context, Destination destination) {
  /** Older attempts' sessions were ended by their successors. */
  private static final int ATTEMPTS_KEPT = 20;

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  /** The key of a run that a command starts. Its milliseconds tell it from a scheduled time. */
  public static String newKey() {
    return new DateTimeFormatterBuilder()
        .appendInstant(3)
        .toFormatter(Locale.ROOT)
        .format(Instant.now());
  }

  public Ledger await(WorkerRuntime runtime) {
    for (long waited = 0; waited < LONGEST_WAIT.toNanos(); waited += PAUSE_NANOS) {
      Optional<Ledger> ledger = runtime.retries().get(this::attempt);
      if (ledger.isPresent()) {
        return ledger.get();
      }
      runtime.cancellation().pause(PAUSE_NANOS);
    }
    throw new Failure(
        Reason.LedgerUnavailable,
        Failure.Kind.TRANSIENT,
        "no worker has registered the run in "
            + LONGEST_WAIT.toMinutes()
            + " minutes; see that the job's first pod has started, and that all pods can mount any"
            + " volume at once");
  }

  /** Empty while another worker is registering. */
  public Optional<Ledger> attempt() {
    LedgerStore store = destination.ledger();
    store.open();
    return store
        .tryLock(LedgerStore.Lock.JOB, context.jobId(), this::register)
        .or(
            () ->
                Optional.ofNullable(context.runKey())
                    .filter(
                        key -> store.read(context.runId(key)).filter(this::isSettled).isPresent()))
        .map(key -> new Ledger(context, destination, context.runId(key), true));
  }

  /** The planned run of the job's key, or with none its latest. It registers nothing. */
  public Optional<Ledger> find() {
    return Optional.ofNullable(context.runKey())
        .or(this::latestKey)
        .map(context::runId)
        .map(id -> new Ledger(context, destination, id, false))
        .filter(Ledger::loadPlan);
  }

  /** The tables that have only the rows of the run which a command with no key would take up. */
  public Set<String> tablesOfTheRunToResume() {
    Ledger ledger = find().filter(run -> context.runKey() == null && goesOn(run.id())).orElse(null);
    if (ledger == null || (destination.commit().staged() && !ledger.record().hasBegunFinishing())) {
      return Set.of();
    }
    List<RunPlan.Table> tables = ledger.plan().tables();
    List<Committed> counts = ledger.tables();
    return IntStream.range(0, tables.size())
        .filter(table -> tables.get(table).wasEmpty() && counts.get(table).counts().written() > 0)
        .mapToObj(table -> tables.get(table).name())
        .collect(toSet());
  }

  private Optional<String> latestKey() {
    return destination
        .ledger()
        .latestKey()
        .map(key -> context.job().changes().isPresent() ? LoadKeys.mainOf(key) : key);
  }

  /** Returns the run's key. */
  private String register() {
    LedgerStore store = destination.ledger();
    String key =
        Optional.ofNullable(context.runKey())
            .or(() -> latestKey().filter(latest -> goesOn(context.runId(latest))))
            .orElseGet(Registration::newKey);
    Optional<RunRecord> found = store.read(context.runId(key));
    if (found.isEmpty()) {
      store.create(
          RunRecord.of(key, List.of(context.attempt()))
              .with(draft -> draft.times = draft.times.begunNow()));
    } else if (!isSettled(found.get())) {
      // Before, since a frozen worker may hold the record; after, since it may have come back.
      List<String> earlier = found.get().attempts().stream().map(Attempt::tag).toList();
      destination.endSessions(earlier);
      store.update(context.runId(key), run -> isSettled(run) ? run : takeOver(run, key));
      destination.endSessions(earlier);
    }
    return key;
  }

  /**
   * Whether a command that names no run takes this one up. Nobody knows of a success until it has
   * been shown.
   */
  private boolean goesOn(String id) {
    LedgerStore store = destination.ledger();
    RunRecord run = store.read(id).orElse(null);
    if (run == null || run.isFinished()) {
      return run != null
          && run.steps().contains(RunRecord.UNSHOWN)
          && Json.unlessDamaged(() -> store.plan(id))
              .filter(plan -> plan.fingerprint().equals(context.job().fingerprint()))
              .isPresent();
    }
    return !isReplaced(run)
        && (run.failure() == null || run.failure().reason() != Reason.VerificationFailed);
  }

  /** Whether the attempt has nothing to take over. It fails if its turn is over. */
  private boolean isSettled(RunRecord run) {
    boolean settled = run.isFinished() || run.isOwnedBy(context.attempt());
    if (!settled && hasHadItsTurn(run.attempts())) {
      throw Failure.superseded();
    }
    return settled;
  }

  /** An earlier attempt may have failed for another reason before it saw that it was superseded. */
  private boolean hasHadItsTurn(List<Attempt> attempts) {
    Attempt own = context.attempt();
    boolean passedOn =
        !attempts.isEmpty() && !attempts.get(attempts.size() - 1).owner().equals(own.owner());
    return attempts.stream()
        .filter(each -> each.owner().equals(own.owner()))
        .anyMatch(each -> each.number() >= own.number() || (passedOn && own.givesWay()));
  }

  /**
   * Without transactions, readers may have had its rows, and two runs could replace each other for
   * ever.
   */
  private boolean isReplaced(RunRecord run) {
    return run.isOwnedBy(RunRecord.DISCARDED) && !destination.commit().atomic();
  }

  private RunRecord takeOver(RunRecord run, String key) {
    if (isReplaced(run)) {
      throw Failure.destinationChanged("a later run has replaced what this one wrote");
    }
    return run.with(
        draft -> {
          draft.key = key;
          draft.attempts.subList(0, Math.max(0, draft.attempts.size() - ATTEMPTS_KEPT)).clear();
          draft.attempts.add(context.attempt());
          draft.steps.add(RunRecord.RECOVERING);
          draft.failure = null;
          draft.times = draft.times.begunNow();
        });
  }
}
