package io.penstock.cli.run;

import static java.util.Objects.requireNonNull;

import io.penstock.api.JobCondition;
import io.penstock.api.Phase;
import io.penstock.api.RunMemo;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.Resolver;
import io.penstock.api.worker.StatusFigures;
import io.penstock.api.worker.WorkerReport;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Job;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import io.penstock.job.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a job in this process, with the retries and deadline that the operator would apply. */
public final class LocalRun {
  private static final Logger LOG = LoggerFactory.getLogger(LocalRun.class);

  private record Ending(Reason reason, String message) {}

  private final LocalJob job;
  private final String owner = Attempt.newCommand();
  private final int threads;
  private final CompletableFuture<Ending> ended = new CompletableFuture<>();
  private volatile SyncJobStatus status;
  private volatile @Nullable WorkerRun current;
  private final Map<String, WorkerProgress.TableTime> earlierTimes = new ConcurrentHashMap<>();

  public LocalRun(LocalJob job) {
    this.job = job;
    this.threads = job.connectors().job().channel().concurrency();
    this.status =
        SyncJobStatus.UNSEEN.with(
            draft -> {
              draft.observedGeneration = 1;
              draft.runKey = job.connectors().job().runKey();
              draft.startTime = now();
              draft.concurrency = SyncJobStatus.Concurrency.of(threads, threads, threads, null);
            });
  }

  /** The status with the live figures. */
  public SyncJobStatus status() {
    WorkerRun run = current;
    return run == null ? status : StatusFigures.merge(status, List.of(run.liveReport(0, 0)));
  }

  /** By table, over all attempts that have ended. */
  public Map<String, WorkerProgress.TableTime> tableTimes() {
    return earlierTimes;
  }

  public List<String> tablesUnderWay() {
    WorkerRun run = current;
    return run == null
        ? List.of()
        : run.progress().tableTimes().entrySet().stream()
            .filter(table -> table.getValue().underWay())
            .map(Map.Entry::getKey)
            .toList();
  }

  /** Whether a stop takes as long as building indexes. */
  public boolean defersIndexes() {
    return job.connectors().job().destination().has(Output.Option.DEFER_INDEXES);
  }

  public void stop() {
    end(new Ending(Reason.Stopped, "stopped; run the same command again to carry on"));
  }

  /**
   * The final status is shown while the connections are open, so that the ledger can note that it
   * was.
   */
  public void run(Consumer<SyncJobStatus> show) {
    if (Boolean.TRUE.equals(job.spec().suspend())) {
      show.accept(
          conclude(
              Phase.Suspended, Reason.Suspended, "spec.suspend is true, so nothing was copied"));
      return;
    }
    Integer minutes = job.spec().deadlineMinutes();
    if (minutes != null) {
      CompletableFuture.delayedExecutor(minutes, TimeUnit.MINUTES)
          .execute(
              () ->
                  end(
                      new Ending(
                          Reason.DeadlineExceeded,
                          "the run has worked for its "
                              + minutes
                              + " minutes; run it again to carry on")));
    }
    RunMemo memo = RunMemo.fresh(null);
    Job resolved = job.connectors().job();
    @Nullable Stage first = resolved.changes().isPresent() ? Stage.Stream : null;
    @Nullable Stage stage = first;
    while (true) {
      WorkerReport report;
      Instant began = Instant.now();
      try (WorkerRun run =
          new WorkerRun(
              job.connectors(),
              status.runKey(),
              new Attempt(owner, status.attempt() + 1),
              Threads.alone(stage == Stage.Stream ? resolved.channel().writers() : threads),
              stage)) {
        report = attempt(run);
        if (report.state() == WorkerReport.State.CONTINUES) {
          LOG.info("{}: {}", job.name(), report.message());
          stage = report.nextStage();
          continue;
        }
        boolean outlasts =
            stage == Stage.Stream
                && resolved.isEndless()
                && status.stream() != null
                && status.stream().position() != null;
        memo =
            outlasts
                ? memo.stalled(
                    0, Duration.between(began, Instant.now()), Duration.ofMinutes(1), Instant.now())
                : memo.failed(
                    status.progress() == null ? 0 : status.progress().slicesDone(), Instant.now());
        stage = first;

        if (report.state() != WorkerReport.State.FAILED_TRANSIENTLY
            || report.reason() == Reason.Superseded
            || (!outlasts && memo.failures() > Resolver.retries(job.spec()))) {
          show.accept(conclude(report));
          run.acknowledge();
          return;
        }
      }
      Duration pause =
          Duration.between(Instant.now(), Instant.parse(requireNonNull(memo.retryTime())));
      LOG.warn(
          "{}: {}; trying again in {} s",
          job.name(),
          report.message(),
          pause.plusMillis(500).toSeconds());
      ended.copy().completeOnTimeout(null, pause.toMillis(), TimeUnit.MILLISECONDS).join();
      if (ended.isDone()) {
        show.accept(conclude(report));
        return;
      }
    }
  }

  private SyncJobStatus conclude(WorkerReport report) {
    if (report.state() == WorkerReport.State.SUCCEEDED) {
      return conclude(Phase.Succeeded, report.reason(), report.message());
    }
    Ending ending = ended.getNow(new Ending(report.reason(), report.message()));
    boolean restores = defersIndexes() && report.reason() != Reason.Superseded;
    return conclude(
        Phase.Failed, ending.reason, ending.message + (restores ? restoreIndexes() : ""));
  }

  /** Returns what a user must still do about them. */
  private String restoreIndexes() {
    try (WorkerRun run =
        new WorkerRun(
            job.connectors(),
            status.runKey(),
            new Attempt(owner, status.attempt()),
            Threads.alone(threads),
            Stage.Restore)) {
      return run.run().state() == WorkerReport.State.SUCCEEDED
          ? ""
          : ". Indexes that the load has dropped may still be missing; the next run or `penstock"
              + " clean` builds them";
    }
  }

  private WorkerReport attempt(WorkerRun run) {
    current = run;
    if (ended.isDone()) {
      run.stop();
    }
    WorkerReport report = run.run();
    run.progress()
        .tableTimes()
        .forEach(
            (table, time) ->
                earlierTimes.merge(
                    table,
                    time,
                    (one, other) ->
                        new WorkerProgress.TableTime(one.elapsed().plus(other.elapsed()), false)));
    status =
        StatusFigures.merge(status.with(draft -> draft.failedTables = null), List.of(report))
            .with(
                draft -> {
                  draft.attempt++;
                  // Later attempts must find this run even if it has finished unbeknown to them.
                  draft.runKey = draft.runKey == null ? report.runKey() : draft.runKey;
                });
    current = null;
    return report;
  }

  private void end(Ending ending) {
    ended.complete(ending);
    WorkerRun run = current;
    if (run != null) {
      run.stop();
    }
  }

  private SyncJobStatus conclude(Phase phase, Reason reason, String message) {
    SyncJobStatus last = status.in(phase, reason, message);
    return last.with(
        draft -> {
          draft.stream = draft.stream == null ? null : draft.stream.atRest();
          draft.completionTime = last.finished() ? now() : null;
          draft.conditions = JobCondition.of(last, Instant.now());
        });
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
