package io.penstock.engine.snapshot;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.SnapshotSource;
import io.penstock.engine.spi.Source;
import io.penstock.job.Reason;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One attempt's snapshot. One worker takes and holds it, and the others join it through the ledger.
 * Where the source is several Datastores, each has its turn and a snapshot of its own.
 */
public record Moment(
    WorkerContext context,
    Source source,
    Destination destination,
    Ledger ledger,
    Supplier<PlannedTables> planned,
    WorkerRuntime runtime) {

  /** A run of format 1 goes on as it began, since its slices have no digests. */
  public boolean isNeeded(RunRecord run) {
    return context.job().readsSnapshots()
        && run.isPlanned()
        && ledger.plan().format() > 1
        && !run.hasBegunFinishing();
  }

  /** Whether the run waits for a snapshot of the Datastore whose turn it is. */
  public boolean isDue(RunRecord run) {
    return isNeeded(run)
        && !(run.hasSnapshotOf(context.attempt())
            && requireNonNull(run.snapshot()).datastore().equals(datastore()));
  }

  /** The end of the slices that have the same Datastore as the first which is not done. */
  public int endOfTurn(RunRecord run) {
    if (!isNeeded(run) || context.job().keepsItsSnapshot()) {
      return ledger.plan().slices();
    }
    List<Slice> left = ledger.slices().stream().dropWhile(Slice::isDone).toList();
    return left.stream()
        .dropWhile(slice -> slice.extent().datastore().equals(left.get(0).extent().datastore()))
        .mapToInt(Slice::number)
        .findFirst()
        .orElse(ledger.plan().slices());
  }

  /**
   * Takes it, and has the ledger recover with what no longer shows it. The caller holds the run's
   * lock.
   */
  public void take() {
    PlannedTables tables = planned.get();
    RunRecord run = ledger.record();
    RunRecord.Snapshot before = run.snapshot();
    String datastore = datastore();
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    RunPlan plan = tables.plan();

    source.releaseSnapshot();
    SnapshotSource.Snapshot taken =
        snapshots()
            .take(
                datastore,
                IntStream.range(0, plan.tables().size())
                    .mapToObj(table -> tables.get(table).from())
                    .toList(),
                Math.min(context.threads().own(), plan.slices()));
    Function<String, RunRecord.Snapshot> noted =
        note ->
            new RunRecord.Snapshot(
                context.attempt().tag(),
                datastore,
                taken.token(),
                taken.state(),
                time,
                note.contains(taken.note())
                    ? note
                    : (note.isEmpty() ? "" : note + "; ") + taken.note(),
                taken.position());
    if (!run.steps().contains(RunRecord.RECOVERING)) {
      ledger.noteSnapshot(noted.apply(before == null ? "" : before.note()));
      return;
    }
    boolean atRest =
        before != null
            && before.datastore().equals(datastore)
            && !before.state().isEmpty()
            && before.state().equals(taken.state());
    Ledger.Stale stale =
        atRest
            ? Ledger.Stale.NONE
            : new Catchup(context, destination, ledger, tables, runtime)
                .find(datastore, snapshots().join(datastore, taken.token()));
    ledger.recover(
        source,
        stale,
        noted.apply(
            String.format(
                Locale.ROOT,
                "%s%s, and found %d of its %d finished slices out of date",
                RunRecord.Snapshot.RESUMED,
                before == null ? "" : " of " + before.time(),
                stale.slices().size(),
                ledger.slices().stream().filter(Slice::isDone).count())));
  }

  /** To be called while it is due, on a server where all workers must take theirs at once. */
  public void attend() {
    describeShards();
    snapshots().attend(datastore());
  }

  /** Returns how many threads can read it. With none, the slices are left to the other workers. */
  public int join(RunRecord.Snapshot snapshot, int endOfTurn) {
    describeShards();
    try {
      return snapshots().join(snapshot.datastore(), snapshot.token());
    } catch (Failure e) {
      // Its holder gives it up once nothing is left to read.
      if (e.reason() != Reason.SourceChanged || ledger.firstUndone() < endOfTurn) {
        throw e;
      }
      source.releaseSnapshot();
      return 0;
    }
  }

  private SnapshotSource snapshots() {
    return source.snapshots().orElseThrow();
  }

  /** While one Datastore's snapshot has the connections, none is left to ask the others. */
  private void describeShards() {
    if (!context.job().keepsItsSnapshot()) {
      planned.get().get(0);
    }
  }

  private String datastore() {
    if (context.job().keepsItsSnapshot()) {
      return context.job().source().locations().get(0).common().datastore();
    }
    List<Slice> slices = ledger.slices();
    return slices.stream()
        .filter(slice -> !slice.isDone())
        .findFirst()
        .or(() -> slices.stream().reduce((first, last) -> last))
        .map(slice -> slice.extent().datastore())
        .orElse(context.job().source().locations().get(0).common().datastore());
  }
}
