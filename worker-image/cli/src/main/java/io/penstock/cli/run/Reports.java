package io.penstock.cli.run;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.SyncJobStatus;
import io.penstock.api.TablesStatus;
import io.penstock.api.worker.WorkerReport;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Applied;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.runtime.StreamProgress;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says the engine's figures in the API's terms. */
final class Reports {
  private Reports() {}

  /** A worker with no outcome is running. */
  static WorkerReport of(
      Worker.@Nullable Outcome outcome,
      WorkerProgress progress,
      Optional<StreamProgress> stream,
      WorkerReport.Load load) {
    WorkerReport.State state = outcome == null ? WorkerReport.State.RUNNING : stateOf(outcome);
    RunRecord record = progress.record();
    RunPlan planned = progress.plan();
    Counts committed = Counts.ZERO;
    WorkerReport.Plan plan = null;
    if (record != null && planned != null) {
      plan =
          new WorkerReport.Plan(
              Math.max(planned.slices(), record.committed().slices()),
              record.committed().slices(),
              planned.rowsEstimated(),
              planned.limit() == null ? null : planned.limit().name());
      committed =
          record
              .committed()
              .counts()
              .plus(Counts.ofRows(0, record.failure() == null ? 0 : record.failure().dirty(), 0))
              .plus(
                  stream
                      .filter(each -> !record.isFinished())
                      .map(each -> each.applied().counts())
                      .orElse(Counts.ZERO));
    }
    Instant lastProgress = progress.lastProgress();
    List<SyncJobStatus.Mark> marks =
        planned == null || state != WorkerReport.State.SUCCEEDED
            ? List.of()
            : planned.tables().stream()
                .flatMap(table -> table.marks().stream())
                .filter(Checkpoint::isMark)
                .map(mark -> new SyncJobStatus.Mark(mark.subject(), mark.column(), mark.value()))
                .toList();
    return new WorkerReport(
        state,
        outcome != null
            ? outcome.reason()
            : stream.map(StreamProgress::lag).isPresent() ? Reason.Streaming : Reason.Copying,
        outcome == null
            ? stream
                .map(StreamProgress::note)
                .orElse(record == null || record.snapshot() == null ? "" : record.snapshot().note())
            : outcome.message(),
        record == null ? null : record.key(),
        plan,
        committed,
        progress.uncommitted(),
        load,
        lastProgress == null ? null : lastProgress.truncatedTo(ChronoUnit.SECONDS).toString(),
        new WorkerReport.Details(
            planned == null ? null : tables(planned.tables(), progress.tables()),
            progress.failedTables(),
            marks,
            record == null || record.snapshot() == null ? null : record.snapshot().time(),
            stream.map(Reports::stream).orElse(null)));
  }

  private static SyncJobStatus.Stream stream(StreamProgress stream) {
    ChangeSource.Retention retention =
        requireNonNullElse(stream.retention(), new ChangeSource.Retention(0, null, false));
    Duration lag = stream.lag();
    Applied applied = stream.applied();
    return new SyncJobStatus.Stream(
        stream.position(),
        lag == null ? null : Math.round((double) lag.toMillis() / 100) / 10.0,
        retention.bytes(),
        retention.spareBytes(),
        applied.inserts(),
        applied.updates(),
        applied.deletes());
  }

  private static WorkerReport.State stateOf(Worker.Outcome outcome) {
    if (outcome.continues()) {
      return WorkerReport.State.CONTINUES;
    }
    if (outcome.succeeded()) {
      return WorkerReport.State.SUCCEEDED;
    }
    if (outcome.reason() == Reason.Stopped) {
      return WorkerReport.State.STOPPED;
    }
    return outcome.failure() == Failure.Kind.PERMANENT
        ? WorkerReport.State.FAILED
        : WorkerReport.State.FAILED_TRANSIENTLY;
  }

  /** Slices are taken in the plan's order, so the first unfinished tables are those under way. */
  private static @Nullable TablesStatus tables(
      List<RunPlan.Table> planned, List<Committed> counts) {
    if (planned.size() < 2 || counts.isEmpty()) {
      return null;
    }
    IntPredicate done = table -> counts.get(table).slices() == planned.get(table).slices();
    return new TablesStatus(
        (int) IntStream.range(0, planned.size()).filter(done).count(),
        planned.size(),
        IntStream.range(0, planned.size())
            .boxed()
            .sorted(
                Comparator.comparing((Integer table) -> done.test(table))
                    .thenComparing(table -> counts.get(table).counts().dirty() == 0))
            .map(
                table ->
                    new TablesStatus.TableProgress(
                        planned.get(table).name(),
                        counts.get(table).slices() + "/" + planned.get(table).slices(),
                        counts.get(table).counts().written(),
                        counts.get(table).counts().dirty()))
            .toList());
  }
}
