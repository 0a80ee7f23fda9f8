package io.penstock.engine.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.Run;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;

/**
 * One run, from its plan to its last slice: what may be done to it, by whom, and what a later
 * attempt does again.
 */
public final class Ledger implements Run {
  private final WorkerContext context;
  private final Destination destination;
  private final LedgerStore store;
  private final String id;
  private final boolean registered;
  private volatile @Nullable RunPlan plan;

  /** Slices that are done and must be copied again, and what removes their rows. */
  public record Stale(Set<Integer> slices, Runnable removal) {
    public static final Stale NONE = new Stale(Set.of(), () -> {});
  }

  /** One that is not registered looks on, whoever owns the run. */
  Ledger(WorkerContext context, Destination destination, String id, boolean registered) {
    this.context = context;
    this.destination = destination;
    this.store = destination.ledger();
    this.id = id;
    this.registered = registered;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public RunRecord record() {
    RunRecord run =
        fenced(
            store
                .read(id)
                .orElseThrow(
                    () ->
                        Failure.destinationChanged(
                            "the run's record has been deleted from the ledger")));
    if (run.isPlanned() && plan == null && !loadPlan()) {
      throw Json.damaged();
    }
    return run;
  }

  @Override
  public RunPlan plan() {
    return requireNonNull(plan);
  }

  @Override
  public List<Slice> slices() {
    return store.slices(id);
  }

  @Override
  public List<Committed> tables() {
    RunRecord run = record();
    int tables = plan().tables().size();
    if (tables == 1) {
      return List.of(run.committed());
    }
    Map<Integer, Committed> sums = new HashMap<>(run.carried());
    for (Slice slice : run.isFinished() ? List.<Slice>of() : slices()) {
      Slice.Result result = slice.result();
      if (result != null) {
        sums.merge(slice.table(), new Committed(1, result.counts()), Committed::plus);
      }
    }
    return IntStream.range(0, tables)
        .mapToObj(table -> sums.getOrDefault(table, Committed.NONE))
        .toList();
  }

  /** Another planned run in the same ledger, to look at. */
  public Optional<Ledger> other(String run) {
    return Optional.of(new Ledger(context, destination, run, false)).filter(Ledger::loadPlan);
  }

  public boolean isCopied(RunRecord run) {
    return run.hasBegunFinishing() || run.committed().slices() == plan().slices();
  }

  /** Takes a step under the run's lock, unless another worker has that. */
  public void tryExclusively(Runnable step) {
    store.tryLock(
        LedgerStore.Lock.RUN,
        id,
        () -> {
          step.run();
          return true;
        });
  }

  /** Puts in order what earlier attempts have left, before any worker of this one goes on. */
  public void recover(Source source, Stale stale, RunRecord.@Nullable Snapshot snapshot) {
    new Recovery(destination, this).run(source, stale, snapshot);
  }

  /**
   * Takes back all that was done for some tables which are gone, and gives them what they need
   * after their load.
   */
  public void startAgain(Map<Integer, List<TableDdl.Step>> gone) {
    RunPlan old = plan();
    List<Committed> counts = tables();
    Set<Integer> emptied = destination.commit().staged() ? Set.of() : gone.keySet();
    RunPlan changed =
        new RunPlan(
            old.format(),
            old.fingerprint(),
            old.servers(),
            IntStream.range(0, counts.size())
                .mapToObj(
                    table ->
                        gone.containsKey(table)
                            ? old.tables().get(table).createdAgain(gone.get(table))
                            : old.tables().get(table))
                .toList(),
            old.limit(),
            old.note());
    store.atomically(
        () -> {
          store.putPlan(
              id,
              changed,
              slices().stream()
                  .map(slice -> emptied.contains(slice.table()) ? slice.with(null) : slice)
                  .toList(),
              this::record);
          update(
              draft -> {
                emptied.forEach(
                    table -> draft.committed = draft.committed.minus(counts.get(table)));
                draft.carried.keySet().removeAll(emptied);
                draft.steps.removeIf(step -> step.startsWith("post"));
                draft.stepStarted = null;
              });
        });
    plan = changed;
    destination.deferred(this).ifPresent(deferred -> deferred.discardRows(emptied::contains));
  }

  public void noteSnapshot(RunRecord.Snapshot snapshot) {
    update(draft -> draft.snapshot = snapshot);
  }

  public void storePlan(RunPlan planned, List<Slice> slices) {
    destination.stage(this, planned);
    store.atomically(
        () -> {
          // If a reload fails, the next run must not go on from the marks of the rows that were
          // there before.
          planned.tables().stream()
              .filter(table -> !table.fromMarks())
              .flatMap(table -> table.marks().stream())
              .forEach(mark -> store.state().forget(mark));
          store.putPlan(id, planned, slices, this::record);
          update(draft -> draft.steps.add(RunRecord.PLANNED));
        });
    plan = planned;
  }

  /** Fails with {@code DestinationChanged} if rows that the ledger counts are no longer there. */
  public void checkRowsAreThere() {
    Predicate<RunRecord> expectsRows =
        run -> run.result() == null ? !run.hasBegunFinishing() : run.result().rowsRemain();
    RunRecord before = record();
    if (before.steps().contains(RunRecord.OVERWRITTEN)
        && !before.hasBegunFinishing()
        && !destination.commit().staged()) {
      throw Failure.destinationChanged(
          "another run has overwritten rows that this one had written");
    }
    Optional<String> missing =
        expectsRows.test(before) ? destination.missingRows(this) : Optional.empty();
    // A peer may have begun to move them meanwhile.
    if (missing.isPresent() && (before.isFinished() || !record().hasBegunFinishing())) {
      throw Failure.destinationChanged(missing.get());
    }
  }

  /** Takes a free slice that is before some end. */
  public Optional<LedgerStore.Claim> claim(int before) {
    return store.claim(id, plan(), before);
  }

  /** The number of the first slice that is not done, or else of all slices. */
  public int firstUndone() {
    return slices().stream()
        .filter(slice -> !slice.isDone())
        .mapToInt(Slice::number)
        .findFirst()
        .orElse(plan().slices());
  }

  /**
   * Whether another run has loaded a claimed slice's file. In a transaction, asking also keeps
   * others from loading it.
   */
  public boolean isLoadedElsewhere(Slice slice) {
    return destination.commit().atomic()
        && slice.loads().filter(file -> !store.state().remember(id, file)).isPresent();
  }

  /**
   * Makes a slice's rows, its rejects and its mark final, or nothing if the run has failed or would
   * pass its dirty limit.
   */
  public Optional<RunRecord> commit(
      LedgerStore.Claim claim, TableWriter writer, Slice.Result result, RejectSpool rejects) {
    Slice slice = claim.slice();
    boolean atomic = destination.commit().atomic();
    writer.prepare();
    if (atomic) {
      save(slice.number(), rejects, SavedReject.State.Rejected);
    }
    RunRecord run = fenced(claim.prepare(result));
    if (run.hasBegunFinishing()) {
      throw new TableWriter.StartAgain();
    }
    if (run.failure() != null
        || run.committed().counts().dirty() > context.job().channel().dirtyLimit()) {
      return Optional.empty();
    }
    // The mark comes last, so a crash before it only has the slice written again.
    if (!atomic) {
      writer.commit();
      save(slice.number(), rejects, SavedReject.State.Rejected);
      if (!destination.commit().loadsAtTheEnd()) {
        slice.loads().ifPresent(file -> store.state().remember(id, file));
      }
    }
    claim.commit();
    return Optional.of(run);
  }

  /** How many more rows may be dirty. */
  public long roomForRejects(RunRecord run) {
    return Math.max(0, context.job().channel().dirtyLimit() - run.committed().counts().dirty());
  }

  /**
   * Records for all workers that too many rows are dirty, with the rejects of the slice that was
   * rolled back. The first failure wins.
   */
  public RunRecord exceedLimit(int table, int slice, RejectSpool rejects) {
    List<RunPlan.Table> planned = plan().tables();
    String message =
        "dirty rows exceed the limit of "
            + context.job().channel().dirtyLimit()
            + (planned.size() > 1 ? " in table " + planned.get(table).name() : "")
            + rejects.last().map(refusal -> " (the last: " + refusal.summary() + ")").orElse("")
            + ". They are saved, and `penstock rejects` prints them; mend them or raise"
            + " channel.errorLimit, then retry"
            + (rejects.last().map(Refusal::cause).equals(Optional.of(Cause.DuplicateKey))
                ? adviceOnDuplicates()
                : "");
    RunRecord.Verdict verdict =
        new RunRecord.Verdict(Reason.DirtyLimitExceeded, message, rejects.count());
    store.atomically(
        () -> {
          if (update(draft -> {}).failure() == null) {
            save(slice, rejects, SavedReject.State.RolledBack);
            update(draft -> draft.failure = requireNonNullElse(draft.failure, verdict));
          }
        });
    return record();
  }

  @Override
  public void count(Supplier<Map<Integer, Counts>> work) {
    store.atomically(
        () -> {
          Map<Integer, Counts> changes = work.get();
          update(
              draft ->
                  changes.forEach(
                      (table, counts) -> {
                        draft.committed = draft.committed.plus(new Committed(0, counts));
                        draft.carried.merge(table, new Committed(0, counts), Committed::plus);
                      }));
        });
  }

  @Override
  public <E extends Exception> void once(Step step, FailableRunnable<E> work) throws E {
    RunRecord run = record();
    if (run.steps().contains(step.id())) {
      return;
    }
    if (step.id().equals(run.stepStarted()) && !step.repeatable()) {
      throw Failure.permanent(
          Reason.SqlOutcomeUnknown,
          step.name()
              + " was interrupted and may or may not have taken effect. Look at the destination;"
              + " then remove the statement if it did, or change its text (a comment will do) to"
              + " run it again, and retry");
    }
    update(draft -> draft.stepStarted = step.id());
    work.run();
    update(
        draft -> {
          draft.stepStarted = null;
          draft.steps.add(step.id());
        });
  }

  @Override
  public void withdrawStep() {
    update(draft -> draft.stepStarted = null);
  }

  @Override
  public boolean abandon(String other, boolean hasEnded) {
    return new OtherRuns(context, store).abandon(other, hasEnded);
  }

  @Override
  public boolean discard(String other, Predicate<RunRecord> allowed) {
    return new OtherRuns(context, store).discard(other, allowed);
  }

  @Override
  public boolean isRelatedTo(String other) {
    return new OtherRuns(context, store).isRelated(other, true);
  }

  @Override
  public void replace(String other) {
    new OtherRuns(context, store).replace(other);
  }

  @Override
  public void noteOverwritten() {
    new OtherRuns(context, store).noteOverwritten(id, plan());
  }

  public RejectStore rejects() {
    return store.rejects(id);
  }

  /** Visits the rejects of one of the plan's tables, in the order of their slices. */
  public void forEachReject(int table, Consumer<SavedReject> action) {
    RunPlan.Table planned = plan().tables().get(table);
    rejects().slices().stream()
        .filter(slice -> plan().holds(table, slice))
        .forEach(slice -> rejects().forEach(slice, planned.columns(), action));
  }

  /**
   * Loads corrected rejects in one transaction, and one replay at a time. The work returns the
   * change in its table's counts.
   */
  public void amend(int table, Supplier<Counts> work) {
    Destination.Commit commit = destination.commit();
    if (!commit.atomic()) {
      throw Failure.permanent(
          Reason.ReplayRefused,
          "only a destination with transactions takes corrected rows; mend the rows in the source"
              + " and start a new run");
    }
    count(
        () -> {
          if (!update(draft -> {}).isFinished() && commit.staged()) {
            throw Failure.permanent(
                Reason.ReplayRefused,
                "this Overwrite has not finished, and would delete the replayed rows when it does;"
                    + " finish the run first");
          }
          return Map.of(table, work.get());
        });
  }

  /** Returns whether there is one. */
  boolean loadPlan() {
    Optional<RunPlan> stored = store.plan(id);
    if (registered
        && stored
            .filter(each -> !each.fingerprint().equals(context.job().fingerprint()))
            .isPresent()) {
      throw Failure.specChanged("what the job copies");
    }
    stored.ifPresent(each -> plan = each);
    return stored.isPresent();
  }

  /** With no change, this locks the record where there are transactions. */
  public RunRecord update(Consumer<RunRecord.Draft> changes) {
    return store.update(
        id,
        run -> {
          if (registered && !run.isOwnedBy(context.attempt())) {
            throw Failure.superseded();
          }
          return run.with(changes);
        });
  }

  /** Anyone may see that a run has succeeded. */
  private RunRecord fenced(RunRecord run) {
    if (registered && !run.isFinished() && !run.isOwnedBy(context.attempt())) {
      throw Failure.superseded();
    }
    return run;
  }

  private String adviceOnDuplicates() {
    return switch (context.job().destination().mode()) {
      case Insert ->
          ". If the table is meant to have rows already, take another mode, such as Upsert, and a"
              + " new runKey";
      case Upsert, Replace, Ignore ->
          ". If the source has deleted or changed the row that had this value, mode Mirror does the"
              + " same in the destination; run the job once with that mode and without"
              + " source.incremental";
      case Overwrite, Mirror -> "";
    };
  }

  private void save(int slice, RejectSpool rejects, SavedReject.State state) {
    if (rejects.count() > 0) {
      rejects().save(slice, rejects, state);
    }
  }
}
