package io.penstock.api.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.penstock.api.Mark;
import io.penstock.api.Phase;
import io.penstock.api.Progress;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.TablesStatus;
import io.penstock.api.resolve.Wire;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A worker's view of its run: served live over HTTP, and left as its termination message.
 *
 * @param committed the whole run's counts as this worker last read them from the ledger
 * @param uncommitted this worker's counts that the ledger does not have
 * @param plan unset until the run has one
 */
public record WorkerReport(
    State state,
    String reason,
    String message,
    @Nullable String runKey,
    @Nullable Plan plan,
    Counts committed,
    Counts uncommitted,
    Load load,
    @Nullable String lastProgressTime,
    Details details) {
  /** What it has to say about single tables. */
  public record Details(
      @Nullable TablesStatus tables, List<String> failedTables, List<Mark> marks) {
    public static final Details NONE = new Details(null, List.of(), List.of());
    public static final int MOST_LISTED = 20;

    /** Each list's first entries. */
    public Details limitedTo(int entries) {
      return new Details(
          tables == null
              ? null
              : new TablesStatus(tables.done(), tables.total(), first(tables.list(), entries)),
          first(failedTables, entries),
          first(marks, entries));
    }

    private static <T> List<T> first(List<T> all, int entries) {
      return all.stream().limit(entries).toList();
    }
  }

  public enum State {
    RUNNING,
    SUCCEEDED,
    /** Trying again would fail again. */
    FAILED,
    /** Another attempt may get further. */
    FAILED_TRANSIENTLY,
    /** It was told to stop. */
    STOPPED
  }

  public record Plan(int slices, int slicesDone, long rowsEstimated, @Nullable String limitedBy) {}

  public record Counts(
      long written,
      long dirty,
      long skipped,
      long bytes,
      long zeroDates,
      long nulCharacters,
      long excessPrecision) {
    long read() {
      return written + dirty + skipped;
    }

    Counts plus(Counts other) {
      return new Counts(
          written + other.written,
          dirty + other.dirty,
          skipped + other.skipped,
          bytes + other.bytes,
          zeroDates + other.zeroDates,
          nulCharacters + other.nulCharacters,
          excessPrecision + other.excessPrecision);
    }
  }

  /** The ceilings are the whole job's; the rest is this worker's. */
  public record Load(
      int threadsRunning,
      int cpuPercent,
      int memoryPercent,
      long bytesPerSecond,
      long rowsPerSecond,
      @Nullable Long ceilingBytesPerSecond,
      @Nullable Long ceilingRowsPerSecond) {}

  /** The same in so many bytes of JSON, with shorter lists and a shorter message if need be. */
  public WorkerReport fittedInto(int bytes) {
    WorkerReport fitted = this;
    for (int entries = Details.MOST_LISTED;
        Wire.write(fitted).getBytes(UTF_8).length > bytes;
        entries = entries * 3 / 4) {
      String shorter =
          fitted.message.substring(
              0,
              entries > 5
                  ? Math.min(1500, fitted.message.length())
                  : fitted.message.length() * 3 / 4);
      fitted =
          new WorkerReport(
              state,
              reason,
              shorter,
              runKey,
              plan,
              committed,
              uncommitted,
              load,
              lastProgressTime,
              details.limitedTo(entries));
    }
    return fitted;
  }

  /**
   * The status with the figures of an attempt's reports. Without a plan among them, it is
   * unchanged.
   */
  public static SyncJobStatus merge(SyncJobStatus before, List<WorkerReport> reports) {
    List<String> failed =
        reports.stream()
            .flatMap(report -> report.details.failedTables.stream())
            .distinct()
            .limit(Details.MOST_LISTED)
            .toList();
    return mergeFigures(
        before.with(draft -> draft.failedTables = failed.isEmpty() ? draft.failedTables : failed),
        reports);
  }

  private static SyncJobStatus mergeFigures(SyncJobStatus status, List<WorkerReport> reports) {
    WorkerReport freshest =
        reports.stream()
            .filter(report -> report.plan != null)
            .max(Comparator.comparingInt(report -> requireNonNull(report.plan).slicesDone))
            .orElse(null);
    if (freshest == null) {
      return status;
    }
    Plan plan = requireNonNull(freshest.plan);
    // What workers still hold is rolled back, or already counted, once their attempt is over.
    boolean over = status.finished() || status.phase() == Phase.Stopping;
    Counts total =
        reports.stream()
            .filter(report -> !over)
            .map(WorkerReport::uncommitted)
            .reduce(freshest.committed, Counts::plus);
    Progress before = status.progress();
    String lastProgressTime =
        reports.stream()
            .map(WorkerReport::lastProgressTime)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(before == null ? null : before.lastProgressTime());
    List<Load> loads =
        reports.stream()
            .filter(report -> !over && report.state == State.RUNNING)
            .map(WorkerReport::load)
            .toList();
    long rowsPerSecond = loads.stream().mapToLong(Load::rowsPerSecond).sum();
    Forecast forecast = new Forecast(plan, freshest.committed.read(), total.read());
    boolean succeeded = reports.stream().anyMatch(report -> report.state == State.SUCCEEDED);
    return status.with(
        draft -> {
          draft.progress =
              new Progress(
                  total.read(),
                  total.written,
                  total.dirty,
                  total.skipped,
                  total.bytes,
                  plan.slicesDone,
                  plan.slices,
                  plan.slicesDone + "/" + plan.slices,
                  plan.rowsEstimated,
                  succeeded ? 100 : forecast.percentDone(),
                  forecast.secondsRemaining(rowsPerSecond),
                  new Progress.Converted(
                      total.zeroDates, total.nulCharacters, total.excessPrecision),
                  lastProgressTime);
          draft.tables = freshest.details.tables == null ? draft.tables : freshest.details.tables;
          draft.marks =
              reports.stream()
                  .map(report -> report.details.marks)
                  .filter(marks -> !marks.isEmpty())
                  .findFirst()
                  .orElse(draft.marks);
          draft.throttle =
              new SyncJobStatus.Rate(
                  freshest.load.ceilingBytesPerSecond,
                  freshest.load.ceilingRowsPerSecond,
                  loads.stream().mapToLong(Load::bytesPerSecond).sum(),
                  rowsPerSecond);
          SyncJobStatus.Concurrency threads = draft.concurrency;
          if (threads != null) {
            threads =
                SyncJobStatus.Concurrency.of(
                    threads.requested(), threads.granted(), plan.slices, plan.limitedBy);
            draft.concurrency = threads.withIdle(forecast.idleThreads(threads.actual()));
          }
        });
  }
}
