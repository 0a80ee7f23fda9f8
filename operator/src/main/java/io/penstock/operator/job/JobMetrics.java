package io.penstock.operator.job;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.penstock.api.Progress;
import io.penstock.api.SyncJobStatus;
import io.penstock.operator.admission.JobKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Per-job series, which end with their job. */
public final class JobMetrics {
  private final Map<JobKey, SyncJobStatus> jobs = new ConcurrentHashMap<>();
  private final MultiGauge phases;
  private final MultiGauge rows;
  private final MultiGauge bytes;
  private final MultiGauge slices;
  private final Timer queueWait;

  public JobMetrics(MeterRegistry registry) {
    phases =
        MultiGauge.builder("penstock.job.phase")
            .description("1 for a job's phase and reason")
            .register(registry);
    rows =
        MultiGauge.builder("penstock.job.rows")
            .description("A run's rows, by what became of them")
            .register(registry);
    bytes =
        MultiGauge.builder("penstock.job.read.bytes")
            .description("The bytes that a run has read")
            .register(registry);
    slices =
        MultiGauge.builder("penstock.job.slices")
            .description("A run's slices, done and planned")
            .register(registry);
    queueWait =
        Timer.builder("penstock.queue.wait")
            .description("The time from joining the queue to the first admission")
            .register(registry);
  }

  /** Brings the series up to date, before a scrape. */
  public synchronized void refresh() {
    List<MultiGauge.Row<?>> phaseRows = new ArrayList<>();
    List<MultiGauge.Row<?>> rowRows = new ArrayList<>();
    List<MultiGauge.Row<?>> byteRows = new ArrayList<>();
    List<MultiGauge.Row<?>> sliceRows = new ArrayList<>();
    jobs.forEach(
        (job, status) -> {
          Tags tags = Tags.of("syncjob_namespace", job.namespace(), "syncjob", job.name());
          phaseRows.add(
              MultiGauge.Row.of(
                  tags.and(
                      "phase",
                      String.valueOf(status.phase()),
                      "reason",
                      String.valueOf(status.reason())),
                  1));
          Progress progress = status.progress();
          if (progress != null) {
            rowRows.add(MultiGauge.Row.of(tags.and("outcome", "written"), progress.rowsWritten()));
            rowRows.add(MultiGauge.Row.of(tags.and("outcome", "dirty"), progress.rowsDirty()));
            rowRows.add(MultiGauge.Row.of(tags.and("outcome", "skipped"), progress.rowsSkipped()));
            byteRows.add(MultiGauge.Row.of(tags, progress.bytesRead()));
            sliceRows.add(MultiGauge.Row.of(tags.and("state", "done"), progress.slicesDone()));
            sliceRows.add(MultiGauge.Row.of(tags.and("state", "planned"), progress.slicesTotal()));
          }
        });
    phases.register(phaseRows, true);
    rows.register(rowRows, true);
    bytes.register(byteRows, true);
    slices.register(sliceRows, true);
  }

  void observe(JobKey job, SyncJobStatus status) {
    if (status.phase() != null) {
      jobs.put(job, status);
    }
  }

  void forget(JobKey job) {
    jobs.remove(job);
  }

  void admittedAfter(Duration wait) {
    queueWait.record(wait);
  }
}
