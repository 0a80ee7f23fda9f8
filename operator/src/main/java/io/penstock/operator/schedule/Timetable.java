package io.penstock.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.CronSyncJobSpec;
import io.penstock.api.CronSyncJobStatus;
import io.penstock.api.JobCondition;
import io.penstock.api.Phase;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Schedule;
import io.penstock.job.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what a CronSyncJob does at one moment. Pure. */
final class Timetable {
  /** What to do, in this order: start the run, store the status, delete the jobs. */
  record Step(Schedule.@Nullable Run start, CronSyncJobStatus status, List<String> delete) {}

  private final CronSyncJobSpec spec;
  private final long generation;
  private final CronSyncJobStatus before;
  private final List<Child> children;
  private final Instant now;

  private final List<String> delete = new ArrayList<>();
  private final List<String> active = new ArrayList<>();
  private CronSyncJobStatus.@Nullable Missed missed;
  private @Nullable String startedEarlier;
  private Schedule.@Nullable Run start;

  Timetable(
      CronSyncJobSpec spec,
      long generation,
      CronSyncJobStatus before,
      List<Child> children,
      Instant now) {
    this.spec = spec;
    this.generation = generation;
    this.before = before;
    // Names end in the scheduled time, so this puts the newest first.
    this.children = children.stream().sorted(Comparator.comparing(Child::name).reversed()).toList();
    this.now = now;
    this.missed = before.missed();
    this.startedEarlier = before.lastScheduleTime();
    this.children.stream()
        .filter(child -> child.result() == null)
        .map(Child::name)
        .forEach(active::add);
  }

  /**
   * A spec that cannot work starts nothing. Its times stay due, so that they show as missed once it
   * is mended.
   */
  Step stalled(InvalidSpecException problem) {
    return step(
        before.schedule(),
        before.nextScheduleTime(),
        false,
        problem.reason(),
        problem.getMessage());
  }

  Step next(Schedule schedule, Instant created) {
    Instant next = firstOpenTime(schedule, created);
    // The operator may have stopped between starting a run and storing that.
    if (wasStarted(schedule, next)) {
      startedEarlier = next.toString();
      next = schedule.after(next);
    }
    if (Boolean.TRUE.equals(spec.suspend())) {
      return step(
          schedule.describe(),
          next.toString(),
          true,
          Reason.Suspended,
          "spec.suspend is true, so no run starts");
    }
    next = next.isAfter(now) ? next : serve(schedule, next);
    String message =
        next.isAfter(now)
            ? "the next run is at " + next
            : "the run of " + next + " waits for " + String.join(", ", active) + " to end";
    return step(schedule.describe(), next.toString(), true, Reason.Scheduled, message);
  }

  private Instant firstOpenTime(Schedule schedule, Instant created) {
    if (before.nextScheduleTime() == null) {
      return schedule.after(created);
    }
    Instant next = Instant.parse(before.nextScheduleTime());
    if (schedule.describe().equals(before.schedule())) {
      return next;
    }
    // A new schedule counts from now: moving 02:00 to 03:00 at noon must not copy the day again.
    if (!next.isAfter(now) && !wasStarted(schedule, next)) {
      // In the new schedule's times, which a backfill from the edited manifest needs.
      List<Instant> times = schedule.between(next, now).limit(DueTimes.MOST_COUNTED).toList();
      miss(
          times.isEmpty()
              ? new CronSyncJobStatus.Missed(next.toString(), next.toString(), 1)
              : new CronSyncJobStatus.Missed(
                  times.get(0).toString(),
                  DueTimes.of(schedule, times.get(0), now).latest().toString(),
                  times.size()));
    }
    Instant first = schedule.after(now);
    return repeatsLastRun(schedule, first) ? schedule.after(first) : first;
  }

  /** Moving 02:00 to 14:00 at noon gives a time with the same business date. */
  private boolean repeatsLastRun(Schedule schedule, Instant time) {
    return hasParameters()
        && startedEarlier != null
        && Objects.equals(
            schedule.at(time).spec().parameters(),
            schedule.at(Instant.parse(startedEarlier)).spec().parameters());
  }

  private boolean hasParameters() {
    return spec.parameters() != null
        && spec.parameters().values().stream()
            .anyMatch(value -> value != null && value.contains("$"));
  }

  /** Whether each run takes all that is new, whatever its time. */
  private boolean catchesUp() {
    return !hasParameters()
        && Optional.ofNullable(spec.jobTemplate())
            .map(CronSyncJobSpec.JobTemplate::spec)
            .map(SyncJobSpec::source)
            .filter(
                source ->
                    source.incremental() != null
                        || (source.files() != null
                            && Boolean.TRUE.equals(source.files().onlyNew())))
            .isPresent();
  }

  /** Starts, holds or misses the times that have come, and returns the first that is still open. */
  private Instant serve(Schedule schedule, Instant first) {
    DueTimes due = DueTimes.of(schedule, first, now);
    Instant time = due.latest();
    if (due.overtaken() != null) {
      miss(due.overtaken());
    }
    Long deadline = spec.startingDeadlineSeconds();
    CronSyncJobSpec.ConcurrencyPolicy policy =
        requireNonNullElse(spec.concurrencyPolicy(), CronSyncJobSpec.ConcurrencyPolicy.Forbid);
    boolean replacing =
        policy == CronSyncJobSpec.ConcurrencyPolicy.Replace
            && missed != null
            && missed.to().equals(startedEarlier);
    if (wasStarted(schedule, time)) {
      start = schedule.at(time);
    } else if (deadline != null
        && !replacing
        && Duration.between(time, now).toSeconds() > deadline) {
      miss(new CronSyncJobStatus.Missed(time.toString(), time.toString(), 1));
    } else if (active.isEmpty() || policy == CronSyncJobSpec.ConcurrencyPolicy.Allow) {
      start = schedule.at(time);
      active.add(0, start.name());
    } else {
      if (policy == CronSyncJobSpec.ConcurrencyPolicy.Replace) {
        delete.addAll(active);
        if (startedEarlier != null && (missed == null || isAfter(startedEarlier, missed.to()))) {
          miss(new CronSyncJobStatus.Missed(startedEarlier, startedEarlier, 1));
        }
      }
      return time;
    }
    return schedule.after(time);
  }

  private boolean wasStarted(Schedule schedule, Instant time) {
    String name = schedule.at(time).name();
    return children.stream().anyMatch(child -> child.name().equals(name));
  }

  private void miss(CronSyncJobStatus.Missed more) {
    boolean unbroken = missed != null && !isAfter(startedEarlier, missed.to());
    missed =
        missed != null && unbroken
            ? new CronSyncJobStatus.Missed(
                missed.from(),
                more.to(),
                Math.min(DueTimes.MOST_COUNTED, missed.runs() + more.runs()))
            : more;
  }

  private Step step(
      @Nullable String schedule,
      @Nullable String next,
      boolean ready,
      Reason reason,
      String message) {
    trim(
        Phase.Succeeded,
        requireNonNullElse(
            spec.successfulJobsHistoryLimit(), CronSyncJobSpec.DEFAULT_SUCCESSFUL_HISTORY));
    trim(
        Phase.Failed,
        requireNonNullElse(spec.failedJobsHistoryLimit(), CronSyncJobSpec.DEFAULT_FAILED_HISTORY));
    String lastSuccess =
        children.stream()
            .filter(child -> child.result() == Phase.Succeeded)
            .map(Child::completionTime)
            .reduce(before.lastSuccessfulTime(), (one, other) -> isAfter(other, one) ? other : one);
    List<JobCondition> conditions =
        List.of(
            condition("Ready", ready, reason, message),
            condition(
                "Stalled",
                !ready && !reason.equals(Reason.DatastoreNotFound),
                reason,
                ready ? "" : message),
            missedSchedule(),
            lastRunFailed());
    return new Step(
        start,
        new CronSyncJobStatus(
            generation,
            conditions,
            List.copyOf(active),
            schedule,
            next,
            start == null ? startedEarlier : start.time().toString(),
            lastSuccess,
            missed),
        List.copyOf(delete));
  }

  private void trim(Phase result, int kept) {
    children.stream()
        .filter(child -> child.result() == result)
        .skip(kept)
        .map(Child::name)
        .forEach(delete::add);
  }

  /**
   * True from a miss until the second run after it starts: the first may start in the moment that
   * the miss is seen.
   */
  private JobCondition missedSchedule() {
    boolean recovered = missed == null || (start != null && isAfter(startedEarlier, missed.to()));
    if (missed == null
        || recovered
        || (missed.equals(before.missed()) && !before.holds(CronSyncJobStatus.MISSED_SCHEDULE))) {
      return condition(CronSyncJobStatus.MISSED_SCHEDULE, false, Reason.Scheduled, "");
    }
    return condition(
        CronSyncJobStatus.MISSED_SCHEDULE,
        true,
        Reason.MissedSchedule,
        (missed.runs() == DueTimes.MOST_COUNTED ? "at least " : "")
            + missed.runs()
            + (missed.runs() == 1 ? " run" : " runs")
            + (spec.concurrencyPolicy() == CronSyncJobSpec.ConcurrencyPolicy.Replace
                ? " did not start or end in time; "
                : " did not start in time; ")
            + (catchesUp()
                ? "the next run catches up"
                : "`penstock backfill --from "
                    + missed.from()
                    + " --to "
                    + missed.to()
                    + "` prints the SyncJobs"));
  }

  /** It outlives the job that it is about, which the history limit may delete at once. */
  private JobCondition lastRunFailed() {
    String type = "LastRunFailed";
    Optional<JobCondition> known = JobCondition.find(before.conditions(), type);
    String knownJob = known.map(condition -> condition.message().split(" ", -1)[0]).orElse("");
    return children.stream()
        .filter(child -> child.result() != null && child.name().compareTo(knownJob) >= 0)
        .findFirst()
        .map(
            child ->
                condition(
                    type,
                    child.result() == Phase.Failed,
                    String.valueOf(child.result()),
                    child.name() + " ended with " + child.message()))
        .or(() -> known.map(old -> condition(type, old.holds(), old.reason(), old.message())))
        .orElseGet(() -> condition(type, false, Reason.Scheduled, ""));
  }

  private JobCondition condition(String type, boolean holds, Reason reason, String message) {
    return condition(type, holds, reason.name(), message);
  }

  private JobCondition condition(String type, boolean holds, String reason, String message) {
    return JobCondition.following(
        before.conditions(), type, holds, reason, message, generation, now);
  }

  private static boolean isAfter(@Nullable String time, @Nullable String other) {
    return time != null && (other == null || Instant.parse(time).isAfter(Instant.parse(other)));
  }
}
