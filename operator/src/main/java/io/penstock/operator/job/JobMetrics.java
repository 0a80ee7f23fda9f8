package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.penstock.api.Grant;
import io.penstock.api.Phase;
import io.penstock.api.Progress;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.Schedule;
import io.penstock.job.Reason;
import io.penstock.job.Stage;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.support.Gauges;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Per-job series, which end with their job, or an hour after it has succeeded. */
public final class JobMetrics {
  private record Job(
      SyncJobStatus status, @Nullable Integer expectedMinutes, boolean endless, boolean hasSlot) {
    Optional<SyncJobStatus.Stream> stream() {
      return Optional.ofNullable(status.stream());
    }

    boolean isHistory(Instant now) {
      return status.phase() == Phase.Succeeded
          && !hasSlot
          && Instant.parse(requireNonNull(status.completionTime()))
              .plus(Duration.ofHours(1))
              .isBefore(now);
    }

    Optional<Progress> progress() {
      return Optional.ofNullable(status.progress());
    }
  }

  private final Map<JobKey, Job> jobs = new ConcurrentHashMap<>();
  private final Timer queueWait;
  private final InstantSource clock;

  public JobMetrics(PrometheusMeterRegistry registry, InstantSource clock) {
    this.clock = clock;
    Gauges<JobKey, Job> gauges =
        new Gauges<>(
            registry,
            this::current,
            List.of("syncjob_namespace", "syncjob"),
            job -> List.of(job.namespace(), job.name()));
    gauges.register(
        "penstock_job_phase",
        "1 for a job's phase and reason",
        List.of("phase", "reason"),
        (job, series) ->
            series.add(1, String.valueOf(job.status.phase()), String.valueOf(job.status.reason())));
    gauges.register(
        "penstock_job_rows",
        "A run's rows, by what became of them",
        List.of("outcome"),
        (job, series) ->
            job.progress()
                .ifPresent(
                    progress -> {
                      series.add(progress.rowsWritten(), "written");
                      series.add(progress.rowsDirty(), "dirty");
                      series.add(progress.rowsSkipped(), "skipped");
                    }));
    gauges.register(
        "penstock_job_slices",
        "A run's slices, done and planned",
        List.of("state"),
        (job, series) ->
            job.progress()
                .ifPresent(
                    progress -> {
                      series.add(progress.slicesDone(), "done");
                      series.add(progress.slicesTotal(), "planned");
                    }));
    gauges.register(
        "penstock_job_read_bytes",
        "The bytes that a run has read",
        job -> job.progress().map(Progress::bytesRead).orElse(null));
    gauges.register(
        "penstock_job_done_percent",
        "How much of a run is done",
        job -> job.progress().map(Progress::percentDone).orElse(null));
    gauges.register(
        "penstock_job_remaining_seconds",
        "How long a run needs at its present rate",
        job -> job.progress().map(Progress::secondsRemaining).orElse(null));
    gauges.register(
        "penstock_job_start_time_seconds",
        "When an unfinished run was first admitted",
        job ->
            job.status.finished() || job.endless
                ? null
                : Gauges.epochSeconds(job.status.startTime()));
    gauges.register(
        "penstock_job_expected_seconds",
        "spec.expectedMinutes",
        job -> job.expectedMinutes == null ? null : 60L * job.expectedMinutes);
    gauges.register(
        "penstock_job_progress_time_seconds",
        "When a running job last moved a row, or else began its attempt",
        JobMetrics::lastSignOfLife);
    gauges.register(
        "penstock_stream_lag_seconds",
        "How far a stream is behind its source",
        job -> job.stream().map(SyncJobStatus.Stream::lagSeconds).orElse(null));
    gauges.register(
        "penstock_stream_retained_bytes",
        "The WAL that a source keeps for a job's slot",
        job ->
            job.stream()
                .filter(stream -> job.hasSlot)
                .map(SyncJobStatus.Stream::retainedBytes)
                .orElse(null));
    gauges.register(
        "penstock_stream_spare_bytes",
        "How much more WAL it will keep",
        job ->
            job.stream()
                .filter(stream -> job.hasSlot)
                .map(SyncJobStatus.Stream::spareBytes)
                .orElse(null));
    gauges.register(
        "penstock_stream_stopped",
        "1 while nothing reads a log that a job should be following, or that its slot keeps",
        job ->
            job.stream().isEmpty()
                ? null
                : isStopped(job) ? Integer.valueOf(1) : Integer.valueOf(0));
    gauges.register(
        "penstock_stream_changes",
        "The changes that a run has applied",
        List.of("kind"),
        (job, series) ->
            job.stream()
                .ifPresent(
                    stream -> {
                      series.add(stream.inserts(), "insert");
                      series.add(stream.updates(), "update");
                      series.add(stream.deletes(), "delete");
                    }));
    queueWait =
        Timer.builder("penstock.queue.wait")
            .description("The time from joining the queue to the first admission")
            .serviceLevelObjectives(
                LongStream.of(1, 10, 60, 300, 900, 3600, 14_400)
                    .mapToObj(Duration::ofSeconds)
                    .toArray(Duration[]::new))
            .register(registry);
  }

  void observe(SyncJob job, SyncJobStatus status) {
    if (status.phase() != null) {
      SourceSpec.Changes changes = requireNonNull(job.getSpec().source()).changes();
      // A schedule's next run reads the slot of one that has succeeded.
      boolean handedOn =
          status.phase() == Phase.Succeeded
              && job.getMetadata().getLabels().containsKey(Schedule.LABEL);
      // It keeps only what its series need.
      Job shown =
          new Job(
              status.with(
                  draft -> {
                    draft.conditions = null;
                    draft.message = null;
                    draft.tables = null;
                    draft.workers = null;
                    draft.marks = null;
                    draft.concurrency = null;
                    draft.throttle = null;
                    draft.queueTime = null;
                    draft.duration = null;
                    draft.runKey = null;
                    draft.startTime = status.finished() ? null : draft.startTime;
                    draft.run = status.stream() == null ? null : draft.run;
                  }),
              job.getSpec().expectedMinutes(),
              changes != null && !Boolean.TRUE.equals(changes.stopWhenCaughtUp()),
              job.hasFinalizer(SlotCleanup.FINALIZER) && !handedOn);
      jobs.compute(
          JobKey.of(job), (key, before) -> shown.isHistory(clock.instant()) ? null : shown);
    }
  }

  void forget(JobKey job) {
    jobs.remove(job);
  }

  void admittedAfter(Duration wait) {
    queueWait.record(wait);
  }

  private Map<JobKey, Job> current() {
    jobs.values().removeIf(job -> job.isHistory(clock.instant()));
    return jobs;
  }

  /** A load counts as work. */
  private static boolean isStopped(Job job) {
    boolean atWork =
        job.status.phase() == Phase.Running
            && (job.status.is(Reason.Streaming)
                || JobView.memoOf(job.status).stage() == Stage.Load);
    return !atWork && (job.hasSlot || (job.endless && job.status.phase() != Phase.Suspended));
  }

  private static @Nullable Long lastSignOfLife(Job job) {
    Grant grant = job.status.grant();
    if (grant == null || job.status.phase() != Phase.Running || job.status.is(Reason.Streaming)) {
      return null;
    }
    return Math.max(
        Instant.parse(grant.time()).getEpochSecond(),
        job.progress().map(Progress::lastProgressTime).map(Gauges::epochSeconds).orElse(0L));
  }
}
