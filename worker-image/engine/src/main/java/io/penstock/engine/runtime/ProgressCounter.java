package io.penstock.engine.runtime;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.job.Counts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gathers the figures of a worker's threads. */
public final class ProgressCounter {
  private static final long RATE_SPAN_NANOS = TimeUnit.SECONDS.toNanos(5);

  private record Sample(long nanoTime, long rows, long bytes) {}

  private record Span(long startNanos, long endNanos) {}

  private final Map<Integer, Counts> openSlices = new HashMap<>();
  private final Map<Integer, Integer> tablesOfOpenSlices = new HashMap<>();
  private final Map<Integer, Span> spans = new HashMap<>();
  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Set<String> failedTables = new LinkedHashSet<>();
  private List<Committed> tables = List.of();
  private long tablesDue = System.nanoTime();
  private @Nullable RunRecord record;
  private @Nullable RunPlan plan;
  private @Nullable Instant lastProgress;
  private long rows;
  private long bytes;
  private long throttledNanos;

  /** Threads report records out of order, so an older one is ignored. */
  public synchronized void observe(RunRecord seen) {
    if (record == null
        || (seen.committed().slices() >= record.committed().slices()
            && !record.isFinished()
            && record.failure() == null)) {
      record = seen;
    }
  }

  /** Counting starts once the run's plan is known, and what earlier attempts left is in order. */
  public synchronized void start(RunPlan planned, RunRecord seen) {
    plan = planned;
    record = seen;
  }

  public synchronized void observe(List<Committed> seen) {
    tables = seen;
  }

  /** True for one caller every two seconds, or more rarely the more slices there are to count. */
  public synchronized boolean tablesAreDue() {
    boolean due = System.nanoTime() - tablesDue >= 0;
    tablesDue =
        due
            ? System.nanoTime() + TimeUnit.SECONDS.toNanos(2 + requireNonNull(plan).slices() / 2000)
            : tablesDue;
    return due;
  }

  public synchronized void noteFailed(String table) {
    failedTables.add(table);
  }

  /** The same for one of the plan's tables, if it has several. */
  public synchronized void noteFailed(int table) {
    if (requireNonNull(plan).tables().size() > 1) {
      noteFailed(plan.names().get(table));
    }
  }

  /** Observes a record, and fails if the run has. */
  public void heed(RunRecord seen) {
    observe(seen);
    seen.checkNotFailed();
  }

  public synchronized int slicesDone() {
    return record == null ? 0 : record.committed().slices();
  }

  public synchronized void open(int slice, int table) {
    openSlices.put(slice, Counts.ZERO);
    tablesOfOpenSlices.put(slice, table);
    spans.putIfAbsent(table, new Span(System.nanoTime(), System.nanoTime()));
  }

  public synchronized void update(int slice, Counts counts) {
    openSlices.put(slice, counts);
  }

  public synchronized void close(int slice, @Nullable RunRecord afterCommit) {
    openSlices.remove(slice);
    Optional.ofNullable(tablesOfOpenSlices.remove(slice))
        .ifPresent(
            table ->
                spans.computeIfPresent(
                    table, (same, span) -> new Span(span.startNanos, System.nanoTime())));
    if (afterCommit != null) {
      observe(afterCommit);
    }
  }

  public synchronized void passed(long moreRows, long moreBytes, long waitedNanos) {
    rows += moreRows;
    bytes += moreBytes;
    throttledNanos += waitedNanos;
    if (moreRows > 0) {
      lastProgress = Instant.now();
    }
  }

  public synchronized void sample() {
    long now = System.nanoTime();
    samples.addLast(new Sample(now, rows, bytes));
    while (now - samples.getFirst().nanoTime > RATE_SPAN_NANOS) {
      samples.removeFirst();
    }
  }

  public synchronized WorkerProgress progress() {
    Counts uncommitted = openSlices.values().stream().reduce(Counts.ZERO, Counts::plus);
    if (record != null && record.failure() != null) {
      uncommitted = Counts.ZERO;
    }
    Sample oldest =
        samples.isEmpty() ? new Sample(System.nanoTime(), rows, bytes) : samples.getFirst();
    double seconds = Math.max(1, (double) (System.nanoTime() - oldest.nanoTime) / 1e9);
    return new WorkerProgress(
        record,
        plan,
        uncommitted,
        openSlices.size(),
        new WorkerProgress.Moved(rows, bytes, throttledNanos),
        (long) ((double) (bytes - oldest.bytes) / seconds),
        (long) ((double) (rows - oldest.rows) / seconds),
        lastProgress,
        tables,
        List.copyOf(failedTables),
        tableTimes());
  }

  private Map<String, WorkerProgress.TableTime> tableTimes() {
    Map<String, WorkerProgress.TableTime> times = new TreeMap<>();
    Set<Integer> open = Set.copyOf(tablesOfOpenSlices.values());
    spans.forEach(
        (table, span) ->
            times.put(
                requireNonNull(plan).tables().get(table).name(),
                new WorkerProgress.TableTime(
                    Duration.ofNanos(span.endNanos - span.startNanos), open.contains(table))));
    return times;
  }
}
