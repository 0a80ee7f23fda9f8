package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;

import io.penstock.api.Grant;
import io.penstock.api.Phase;
import io.penstock.api.Progress;
import io.penstock.api.RunMemo;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.Resolver;
import io.penstock.api.worker.StatusFigures;
import io.penstock.api.worker.WorkerReport;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import io.penstock.job.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What becomes of a job that holds a grant, given its pods. Pure. */
final class Supervision {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /** For what the user is about to mend, and for a stream, whose log piles up. */
  private static final Duration SHORT_PAUSE = Duration.ofMinutes(1);

  /** What a failover looks like. */
  private static final Set<Reason> OUTAGES =
      Set.of(Reason.ConnectionFailed, Reason.StoreFailed, Reason.SqlFailed, Reason.SourceNotReady);

  /** Their pauses add up to 14 minutes. */
  private static final int RETRIES_IN_AN_OUTAGE = 7;

  private Supervision() {}

  /** Whether the attempt is over, so that its pods should stop. Its grant stays until they have. */
  static boolean isOver(SyncJobStatus status) {
    return status.finished() || status.phase() == Phase.Stopping;
  }

  /** An attempt keeps the rate of its grant, so it must start again when a quota allows less. */
  static SyncJobStatus underRate(SyncJobStatus status, @Nullable Long bytesPerThread) {
    Long granted = requireNonNull(status.grant()).bytesPerThread();
    return isOver(status)
            || bytesPerThread == null
            || (granted != null && granted <= bytesPerThread)
        ? status
        : status.in(
            Phase.Stopping,
            Reason.Restarting,
            "a quota allows a lower rate now, so the workers are restarting");
  }

  /** Whether the user wants something else than the attempt does. */
  static Optional<SyncJobStatus> interruption(JobView job, SyncJobStatus status) {
    if (job.deleting()) {
      return Optional.of(
          status.in(
              Phase.Stopping,
              Reason.Deleting,
              "the job is being deleted, and its workers are stopping"));
    }
    if (job.suspended()) {
      return Optional.of(
          status.in(
              Phase.Stopping,
              Reason.Suspended,
              "the job is suspended, and its workers are stopping"));
    }
    // The workers have their own copy of a Datastore, so deleting or spoiling it does not stop
    // them.
    return job.differsInSettings(status)
        ? Optional.of(
            status.in(
                Phase.Stopping,
                Reason.Restarting,
                "the settings have changed, so the workers are restarting"))
        : Optional.empty();
  }

  static SyncJobStatus next(
      JobView job, SyncJobStatus before, List<PodState> pods, Duration startTimeout) {
    List<WorkerReport> reports =
        pods.stream().map(PodState::report).filter(Objects::nonNull).toList();
    SyncJobStatus decided =
        isOver(before)
            ? before
            : decide(job, StatusFigures.merge(before, reports), pods, startTimeout);
    // A pod that outlives the result, or is cut off from it, knows less than the status does.
    SyncJobStatus status =
        before.phase() == Phase.Succeeded ? decided : StatusFigures.merge(decided, reports);
    Grant grant = requireNonNull(before.grant());
    OptionalInt slices =
        reports.stream()
            .map(WorkerReport::plan)
            .filter(Objects::nonNull)
            .mapToInt(WorkerReport.Plan::slices)
            .findAny();
    Optional<WorkerReport> handOver = isOver(status) ? Optional.empty() : handOver(pods);
    boolean released =
        (isOver(status) || handOver.isPresent()) && pods.stream().noneMatch(PodState::isAlive);
    // A result must not be taken for that of an edit which came after it.
    boolean current =
        !status.finished() || (!before.finished() && interruption(job, before).isEmpty());
    SyncJobStatus observed =
        status.with(
            draft -> {
              draft.observedGeneration = current ? job.generation() : draft.observedGeneration;
              draft.workers =
                  WorkerList.of(
                      before,
                      pods,
                      job.stage(before) == Stage.Stream
                          ? Integer.MAX_VALUE
                          : slices.orElse(Integer.MAX_VALUE));
              draft.duration =
                  status.phase() == Phase.Running || status.finished()
                      ? durationOf(status, job.now())
                      : draft.duration;
              draft.grant = grant.shrunkTo(slices.orElse(Integer.MAX_VALUE));
              RunMemo memo = JobView.memoOf(status);
              memo = before.finished() ? memo : memo.withRetry(job.retryAnnotation());
              draft.run =
                  slices.isPresent() && before.phase() != Phase.Succeeded
                      ? memo.withPlan(committed(status, reports))
                      : memo;
            });
    return released ? release(job, observed, grant, handOver) : observed;
  }

  /** The report of a pod that has finished a real-time job's stage. */
  static Optional<WorkerReport> handOver(List<PodState> pods) {
    return pods.stream()
        .filter(pod -> pod.reported(WorkerReport.State.CONTINUES))
        .findFirst()
        .map(PodState::report);
  }

  /** As in 1h2m3s. */
  private static String durationOf(SyncJobStatus status, Instant now) {
    Instant end = status.completionTime() == null ? now : Instant.parse(status.completionTime());
    return Duration.between(Instant.parse(requireNonNull(status.startTime())), end)
        .truncatedTo(ChronoUnit.SECONDS)
        .toString()
        .substring(2)
        .toLowerCase(Locale.ROOT);
  }

  private static Progress committed(SyncJobStatus status, List<WorkerReport> reports) {
    return requireNonNull(
        StatusFigures.merge(status.with(draft -> draft.phase = Phase.Stopping), reports)
            .progress());
  }

  /** What a crashed pod had in hand is rolled back, though it could not say so. */
  private static SyncJobStatus release(
      JobView job, SyncJobStatus status, Grant grant, Optional<WorkerReport> handOver) {
    // After anything but a hand-over, the stream's worker decides again what is to be loaded.
    RunMemo memo =
        grant.reads() == null
            ? JobView.memoOf(status)
            : JobView.memoOf(status).in(handOver.map(WorkerReport::nextStage).orElse(Stage.Stream));
    SyncJobStatus.Rate rate = status.throttle();
    return status.with(
        draft -> {
          draft.grant = null;
          draft.run = memo.afterWorking(Duration.between(Instant.parse(grant.time()), job.now()));
          draft.progress = memo.committed();
          draft.throttle =
              rate == null
                  ? null
                  : new SyncJobStatus.Rate(
                      rate.ceilingBytesPerSecond(), rate.ceilingRowsPerSecond(), 0, 0);
          draft.stream = draft.stream == null ? null : draft.stream.atRest();
          if (!status.finished() && handOver.isEmpty()) {
            draft.phase = Phase.Pending;
            draft.concurrency =
                SyncJobStatus.Concurrency.none(
                    requireNonNull(status.concurrency()).requested(), null);
          }
        });
  }

  private static SyncJobStatus decide(
      JobView job, SyncJobStatus status, List<PodState> pods, Duration startTimeout) {
    Duration held =
        Duration.between(Instant.parse(requireNonNull(status.grant()).time()), job.now());
    return result(job, status, pods, WorkerReport.State.SUCCEEDED, Phase.Succeeded)
        .or(() -> interruption(job, status))
        .or(
            () ->
                handOver(pods)
                    .map(report -> status.in(Phase.Running, Reason.Copying, report.message())))
        .or(() -> afterRefusedLogin(job, status, pods))
        .or(() -> result(job, status, pods, WorkerReport.State.FAILED, Phase.Failed))
        .or(() -> pastDeadline(job, status, held))
        .or(
            () ->
                pods.stream()
                    .filter(pod -> pod.standing() == PodState.Standing.INVALID)
                    .findFirst()
                    .map(
                        pod ->
                            job.conclude(
                                status,
                                Phase.Failed,
                                Reason.InvalidSpec,
                                "spec.worker makes an invalid pod: " + pod.detail())))
        .or(
            () ->
                pods.stream()
                    .filter(PodState::hasEnded)
                    .min(Comparator.comparing(pod -> pod.standing() != PodState.Standing.EVICTED))
                    .map(pod -> afterLoss(job, status, pod)))
        .orElseGet(() -> underWay(job, status, pods, held.compareTo(startTimeout) > 0));
  }

  private static Optional<SyncJobStatus> result(
      JobView job,
      SyncJobStatus status,
      List<PodState> pods,
      WorkerReport.State state,
      Phase phase) {
    return pods.stream()
        .filter(pod -> pod.reported(state))
        .findFirst()
        .map(PodState::report)
        .map(report -> job.conclude(status, phase, report.reason(), report.message()));
  }

  /** A login that has worked in this run may have a new password, which the next pod reads. */
  private static Optional<SyncJobStatus> afterRefusedLogin(
      JobView job, SyncJobStatus status, List<PodState> pods) {
    return pods.stream()
        .filter(pod -> pod.reported(WorkerReport.State.FAILED))
        .map(pod -> requireNonNull(pod.report()))
        .findFirst()
        .filter(
            report ->
                report.reason() == Reason.ConnectionFailed
                    && (report.plan() != null || JobView.memoOf(status).hasPlan()))
        .map(report -> failedForNow(job, status, report.reason(), report.message()));
  }

  private static Optional<SyncJobStatus> pastDeadline(
      JobView job, SyncJobStatus status, Duration held) {
    Integer minutes = job.spec().deadlineMinutes();
    if (minutes == null
        || held.plusSeconds(JobView.memoOf(status).activeSeconds()).toMinutes() < minutes) {
      return Optional.empty();
    }
    return Optional.of(
        job.conclude(
            status,
            Phase.Failed,
            Reason.DeadlineExceeded,
            "the run has worked for its "
                + minutes
                + " minutes; change the annotation "
                + SyncJob.RETRY_ANNOTATION
                + " to give it as long again"));
  }

  private static SyncJobStatus afterLoss(JobView job, SyncJobStatus status, PodState pod) {
    if (pod.wasEvictedByItsNode()) {
      return stalled(
          job, status, Reason.Evicted, "pod " + pod.name() + " " + pod.detail(), LONGEST_PAUSE);
    }
    if (pod.standing() == PodState.Standing.EVICTED || pod.reported(WorkerReport.State.STOPPED)) {
      return status.in(
          Phase.Stopping,
          Reason.Restarting,
          "pod " + pod.name() + " " + pod.detail() + ", so the workers are restarting");
    }
    WorkerReport report = pod.report();
    if (report != null) {
      return failedForNow(job, status, report.reason(), report.message());
    }
    return pod.standing() == PodState.Standing.OUT_OF_MEMORY
        ? failedForNow(
            job,
            status,
            Reason.OutOfMemory,
            "pod " + pod.name() + " ran out of memory; raise spec.worker.memory")
        : failedForNow(
            job,
            status,
            Reason.WorkerCrashed,
            "pod " + pod.name() + " " + pod.detail() + "; see its log");
  }

  private static SyncJobStatus underWay(
      JobView job, SyncJobStatus status, List<PodState> pods, boolean overdue) {
    Optional<String> laggard =
        pods.stream()
            .filter(pod -> pod.standing() != PodState.Standing.RUNNING)
            .findFirst()
            .map(pod -> "pod " + pod.name() + " " + pod.detail());
    // Only the first worker can plan and finish a run into a folder.
    List<PodState> needed =
        job.resolved() != null && !(job.resolved().destination() instanceof Output.Tables)
            ? pods.subList(0, 1)
            : pods;
    if (needed.stream().anyMatch(pod -> pod.standing() == PodState.Standing.RUNNING)) {
      WorkerReport report = pods.get(0).report();
      if (report == null ? status.is(Reason.Streaming) : report.reason() == Reason.Streaming) {
        return report == null
            ? status
            : status.in(
                Phase.Running,
                Reason.Streaming,
                "attempt "
                    + status.attempt()
                    + " is streaming"
                    + (report.message().isEmpty() ? "" : "; " + report.message()));
      }
      return status.in(
          Phase.Running,
          Reason.Copying,
          "attempt "
              + status.attempt()
              + " is running"
              + (status.attempt() > 1
                      && slicesDone(status) > 0
                      && report != null
                      && report.plan() == null
                  ? ", and first compares the finished slices with the source"
                  : "")
              + (report == null
                      || report.state() != WorkerReport.State.RUNNING
                      || report.message().isEmpty()
                  ? ""
                  : "; " + report.message())
              + laggard.map(text -> "; " + text).orElse("")
              + skewNote(requireNonNull(status.concurrency())));
    }
    Optional<PodState> blocked =
        needed.stream()
            .filter(
                pod ->
                    pod.standing() == PodState.Standing.REFUSED
                        || pod.standing() == PodState.Standing.STUCK)
            .findFirst();
    if (blocked.isPresent()
        && needed.stream().noneMatch(pod -> pod.standing() == PodState.Standing.WAITING)) {
      return stalled(
          job,
          status,
          Reason.CannotStart,
          "pod " + blocked.get().name() + " " + blocked.get().detail(),
          LONGEST_PAUSE);
    }
    return overdue
        ? failedForNow(
            job,
            status,
            Reason.StartTimeout,
            "no worker started in time, so the grant was given back: " + laggard.orElseThrow())
        : status.phase() == Phase.Running
            ? status.in(Phase.Running, Reason.Copying, laggard.orElseThrow())
            : status.in(Phase.Pending, Reason.Starting, laggard.orElseThrow());
  }

  private static String skewNote(SyncJobStatus.Concurrency threads) {
    return threads.idle() == null
        ? ""
        : "; a skewed tail leaves "
            + threads.idle()
            + " of "
            + threads.actual()
            + " threads idle, as the last slices are much larger than the others. A splitKey with"
            + " fewer repeats, or files of like size, would share the work";
  }

  private static SyncJobStatus failedForNow(
      JobView job, SyncJobStatus status, Reason reason, String message) {
    Grant grant = requireNonNull(status.grant());
    if (Boolean.TRUE.equals(grant.endless())
        && status.stream() != null
        && status.stream().position() != null) {
      return stalled(job, status, reason, message, SHORT_PAUSE);
    }
    Integer given = job.spec().retries();
    if (given == null && reason == Reason.SecretNotFound) {
      return stalled(job, status, reason, message, SHORT_PAUSE);
    }
    RunMemo memo = JobView.memoOf(status).failed(slicesDone(status), job.now());
    int retries =
        given == null && OUTAGES.contains(reason)
            ? RETRIES_IN_AN_OUTAGE
            : Resolver.retries(job.spec());
    SyncJobStatus counted = status.with(draft -> draft.run = memo);
    return memo.failures() > retries
        ? job.conclude(counted, Phase.Failed, reason, message)
        : counted.in(
            Phase.Stopping,
            reason,
            message + " (retry " + memo.failures() + " of " + retries + " follows)");
  }

  /** Gives the grant back, and tries again for as long as it takes. */
  private static SyncJobStatus stalled(
      JobView job, SyncJobStatus status, Reason reason, String message, Duration longestPause) {
    Duration lasted =
        Duration.between(Instant.parse(requireNonNull(status.grant()).time()), job.now());
    RunMemo memo =
        JobView.memoOf(status).stalled(slicesDone(status), lasted, longestPause, job.now());
    return status
        .with(draft -> draft.run = memo)
        .in(Phase.Stopping, reason, message + " (the job tries again)");
  }

  private static int slicesDone(SyncJobStatus status) {
    return status.progress() == null ? 0 : status.progress().slicesDone();
  }
}
