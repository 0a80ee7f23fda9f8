package io.penstock.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.penstock.job.Reason;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record SyncJobStatus(
    @Default("-1")
        @JsonPropertyDescription(
            "The generation that this status describes; -1 until the operator has looked.")
        long observedGeneration,
    @JsonPropertyDescription("Where the job stands.") @Nullable Phase phase,
    @JsonPropertyDescription("Why, as a stable word.") @Nullable String reason,
    @JsonPropertyDescription("Why, and what to do about it.") @Nullable String message,
    @JsonPropertyDescription("Admitted, Ready, Reconciling, Stalled, Complete and Failed.")
        @Nullable List<JobCondition> conditions,
    @JsonPropertyDescription("Threads asked for, granted and usable.")
        @Nullable Concurrency concurrency,
    @JsonPropertyDescription("The run's counts, over all its attempts.")
        @Nullable Progress progress,
    @JsonPropertyDescription("Progress by table, where a run has several.")
        @Nullable TablesStatus tables,
    @JsonPropertyDescription("The tables that a run of several failed on; the first 20.")
        @Nullable List<String> failedTables,
    @JsonPropertyDescription(
            "The incremental marks that the run has set by succeeding; the first 20.")
        @Nullable List<Mark> marks,
    @JsonPropertyDescription("The moment that the copy shows; absent under PerSlice.")
        @Nullable Snapshot snapshot,
    @JsonPropertyDescription("Where a real-time job is in its source's log.")
        @Nullable Stream stream,
    @JsonPropertyDescription("The rate limit in force and the current rate.")
        @Nullable Rate throttle,
    @JsonPropertyDescription("The pods of the latest attempt.") @Nullable List<Worker> workers,
    @JsonPropertyDescription("The connections that the job holds now.") @Nullable Grant grant,
    @JsonPropertyDescription("How many attempts have started.") int attempt,
    @JsonPropertyDescription("The run that this status describes.") @Nullable String runKey,
    @JsonPropertyDescription("The job's place in the queue.") @Nullable String queueTime,
    @JsonPropertyDescription("When the run was first admitted.") @Nullable String startTime,
    @JsonPropertyDescription("When the run succeeded or failed.") @Nullable String completionTime,
    @JsonPropertyDescription("The time from startTime to completionTime, or to the latest figures.")
        @Nullable String duration,
    @JsonPropertyDescription("The quota that the job waits for.") @Nullable String waitingFor,
    @JsonPropertyDescription("The operator's notes on the run.") @Nullable RunMemo run) {

  public static final SyncJobStatus UNSEEN =
      new SyncJobStatus(
          -1, null, null, null, null, null, null, null, null, null, null, null, null, null, null, 0,
          null, null, null, null, null, null, null);

  private static final int LONGEST_MESSAGE = 3000;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Concurrency(
      @JsonPropertyDescription("channel.concurrency.") int requested,
      @JsonPropertyDescription("The threads that admission allowed.") int granted,
      @JsonPropertyDescription("The threads that the plan can use.") int actual,
      @JsonPropertyDescription(
              "Why actual is below requested: Quota, NoSplitKey, UnorderedSplitKey, SelfReference,"
                  + " Aggregate, KeyNotExported, FewRegions, FewFiles, FileOrder or FewSlices.")
          @Nullable String limitedBy,
      @JsonPropertyDescription(
              "The threads that a skewed tail has left without a slice; unset if there is none.")
          @Nullable Integer idle) {
    /** Of a job that holds no grant. */
    public static Concurrency none(int requested, @Nullable String limitedBy) {
      return new Concurrency(requested, 0, 0, limitedBy, null);
    }

    public Concurrency withIdle(int threads) {
      return new Concurrency(requested, granted, actual, limitedBy, threads == 0 ? null : threads);
    }

    /**
     * The threads that a grant and a plan leave of those requested. A plan may name what kept it
     * small.
     */
    public static Concurrency of(
        int requested, int granted, int slices, @Nullable String planLimit) {
      int usable = "FileOrder".equals(planLimit) ? Math.min(1, slices) : slices;
      int actual = Math.min(granted, usable);
      if (actual == requested) {
        return new Concurrency(requested, granted, actual, null, null);
      }
      String limit = usable > granted ? "Quota" : requireNonNullElse(planLimit, "FewSlices");
      return new Concurrency(requested, granted, actual, limit, null);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Rate(
      @JsonPropertyDescription("The byte limit in force, over all workers; unset if there is none.")
          @Nullable Long ceilingBytesPerSecond,
      @JsonPropertyDescription("The row limit; unset if there is none.")
          @Nullable Long ceilingRowsPerSecond,
      @JsonPropertyDescription("Bytes read a second, over the last five seconds.")
          long bytesPerSecond,
      @JsonPropertyDescription("Rows read a second, over the last five seconds.")
          long rowsPerSecond) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Worker(
      @JsonPropertyDescription("The pod's name.") String pod,
      @JsonPropertyDescription("Its node.") @Nullable String node,
      @JsonPropertyDescription("When it started.") @Nullable String startTime,
      @JsonPropertyDescription("Its threads that hold a slice.") int threadsRunning,
      @JsonPropertyDescription("Its threads.") int threadsTotal,
      @JsonPropertyDescription("CPU in use, in percent of the request.") int cpuPercent,
      @JsonPropertyDescription("Memory in use by the JVM, in percent of the request.")
          int memoryPercent) {}

  /** A copy with the given changes. */
  public SyncJobStatus with(Consumer<Draft> changes) {
    Draft draft = new Draft(this);
    changes.accept(draft);
    return draft.build();
  }

  /** A copy in another state. */
  public SyncJobStatus in(Phase newPhase, Reason newReason, String newMessage) {
    return with(
        draft -> {
          draft.phase = newPhase;
          draft.reason = newReason.name();
          draft.waitingFor = null;
          draft.message =
              newMessage.length() > LONGEST_MESSAGE
                  ? newMessage.substring(0, LONGEST_MESSAGE) + "..."
                  : newMessage;
        });
  }

  /** The stored word may be one that this version does not know. */
  public boolean is(Reason wanted) {
    return wanted.name().equals(reason);
  }

  public boolean finished() {
    return phase == Phase.Succeeded || phase == Phase.Failed;
  }

  /** A status being edited. */
  public static final class Draft {
    public long observedGeneration;
    public @Nullable Phase phase;
    public @Nullable String reason;
    public @Nullable String message;
    public @Nullable List<JobCondition> conditions;
    public @Nullable Concurrency concurrency;
    public @Nullable Progress progress;
    public @Nullable TablesStatus tables;
    public @Nullable List<String> failedTables;
    public @Nullable List<Mark> marks;
    public @Nullable Snapshot snapshot;
    public @Nullable Stream stream;
    public @Nullable Rate throttle;
    public @Nullable List<Worker> workers;
    public @Nullable Grant grant;
    public int attempt;
    public @Nullable String runKey;
    public @Nullable String queueTime;
    public @Nullable String startTime;
    public @Nullable String completionTime;
    public @Nullable String duration;
    public @Nullable String waitingFor;
    public @Nullable RunMemo run;

    private Draft(SyncJobStatus from) {
      observedGeneration = from.observedGeneration;
      phase = from.phase;
      reason = from.reason;
      message = from.message;
      conditions = from.conditions;
      concurrency = from.concurrency;
      progress = from.progress;
      tables = from.tables;
      failedTables = from.failedTables;
      marks = from.marks;
      snapshot = from.snapshot;
      stream = from.stream;
      throttle = from.throttle;
      workers = from.workers;
      grant = from.grant;
      attempt = from.attempt;
      runKey = from.runKey;
      queueTime = from.queueTime;
      startTime = from.startTime;
      completionTime = from.completionTime;
      duration = from.duration;
      waitingFor = from.waitingFor;
      run = from.run;
    }

    private SyncJobStatus build() {
      return new SyncJobStatus(
          observedGeneration,
          phase,
          reason,
          message,
          conditions,
          concurrency,
          progress,
          tables,
          failedTables,
          marks,
          snapshot,
          stream,
          throttle,
          workers,
          grant,
          attempt,
          runKey,
          queueTime,
          startTime,
          completionTime,
          duration,
          waitingFor,
          run);
    }
  }

  public record Mark(
      @JsonPropertyDescription("The source table.") String table,
      @JsonPropertyDescription("Its incremental column.") String column,
      @JsonPropertyDescription("The value that the next run goes on from.") String value) {}

  public record Snapshot(
      @JsonPropertyDescription("When the latest attempt took it.") String time) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Stream(
      @JsonPropertyDescription(
              "The place in the log up to which all changes have arrived; unset before the first"
                  + " load is done.")
          @Nullable String position,
      @JsonPropertyDescription(
              "How long ago the source committed the oldest change that has not arrived; unset"
                  + " unless the job is streaming.")
          @Nullable Double lagSeconds,
      @JsonPropertyDescription(
              "The WAL that a PostgreSQL source keeps for the job's slot; 0 for other sources.")
          long retainedBytes,
      @JsonPropertyDescription(
              "How much more WAL it will keep before it gives the slot up; unset if it has no"
                  + " limit.")
          @Nullable Long spareBytes,
      @JsonPropertyDescription("The inserts that the run has applied.") long inserts,
      @JsonPropertyDescription("The updates that the run has applied.") long updates,
      @JsonPropertyDescription("The deletes that the run has applied.") long deletes) {

    /** The same while nothing measures the lag. */
    public Stream atRest() {
      return new Stream(position, null, retainedBytes, spareBytes, inserts, updates, deletes);
    }

    /** A worker that has not read the stream's position knows only what the source retains. */
    public Stream after(@Nullable Stream earlier) {
      return position != null || earlier == null
          ? this
          : new Stream(
              earlier.position,
              null,
              retainedBytes,
              spareBytes,
              earlier.inserts,
              earlier.updates,
              earlier.deletes);
    }
  }
}
