package io.penstock.operator.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides what a CronSyncJob does at one moment. Pure. */
final class Timetable {
  /** What to do, in this order: start the run, store the status, delete the jobs. */
  record Step(Schedule.@Nullable Run start, CronSyncJobStatus status, List<String> delete) {}

  private final CronSyncJobSpec spec;
  private final long generation;
  private final CronSyncJobStatus before;
  private final List<Child> children;
  private final List<Child> labelled;
  private final @Nullable String trigger;
  private final Uncopied uncopied;
  private final Instant now;

  private final List<String> delete = new ArrayList<>();
  private final List<String> active = new ArrayList<>();
  private CronSyncJobStatus.@Nullable Missed missed;
  private @Nullable String startedEarlier;
  private @Nullable String startedNow;
  private Schedule.@Nullable Run start;
  private CronSyncJobStatus.@Nullable CatchUp catchUp;
  private @Nullable String triggered;

  /** Until the schedule is known to work, each time stands only for itself. */
  private Function<Instant, Object> parameters = time -> time;

  Timetable(
      CronSyncJobSpec spec,
      long generation,
      @Nullable String trigger,
      CronSyncJobStatus before,
      List<Child> jobs,
      Instant now) {
    this.trigger = trigger;
    this.labelled = jobs;
    this.uncopied = new Uncopied(before, jobs);
    this.catchUp = before.catchUp();
    this.triggered = before.trigger();
    this.spec = spec;
    this.generation = generation;
    this.before = before;
    this.children =
        jobs.stream()
            .filter(Child::owned)
            .sorted(Comparator.comparing(Timetable::ageOf).reversed())
            .toList();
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
    Map<Instant, Object> evaluated = new HashMap<>();
    parameters =
        time ->
            evaluated.computeIfAbsent(
                time, same -> requireNonNullElse(schedule.at(time).spec().parameters(), Map.of()));
    Instant next = firstOpenTime(schedule, created);
    // The operator may have stopped between starting a run and storing that.
    if (wasStarted(schedule, next)) {
      startedEarlier = next.toString();
      next = schedule.after(next);
    }
    if (Boolean.TRUE.equals(spec.suspend())) {
      runIfTriggered(schedule);
      return step(
          schedule.describe(),
          next.toString(),
          true,
          Reason.Suspended,
          "spec.suspend is true, so no run starts");
    }
    next = next.isAfter(now) ? next : serve(schedule, next);
    runIfTriggered(schedule);
    if (next.isAfter(now)) {
      catchUp(schedule);
    }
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
    uncopied.move(time -> inTheNewZone(schedule, time));
    if (hasParameters(spec)) {
      noteTimesPassedOver(
          schedule,
          startedEarlier == null ? created : inTheNewZone(schedule, Instant.parse(startedEarlier)));
    }
    if (!next.isAfter(now) && !wasStarted(schedule, next)) {
      if (!hasParameters(spec)) {
        uncopied.add(next);
      }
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

  /**
   * Moving 14:00 to 02:00 at noon passes over a business date. Times with equal parameters copy the
   * same rows, so one stands for all.
   */
  private void noteTimesPassedOver(Schedule schedule, Instant since) {
    Set<Object> covered =
        uncopied.after(null).map(parameters).collect(Collectors.toCollection(HashSet::new));
    covered.add(parameters.apply(schedule.after(now)));
    if (startedEarlier != null) {
      covered.add(parameters.apply(since));
    }
    schedule
        .between(since.plusSeconds(1), now)
        .limit(DueTimes.MOST_COUNTED)
        .filter(time -> covered.add(parameters.apply(time)))
        .forEach(uncopied::add);
  }

  /** The time that now has the parameters which one had before an edit of the zone. */
  private Instant inTheNewZone(Schedule schedule, Instant time) {
    Instant sameClock =
        time.atZone(Schedule.zoneIn(requireNonNull(before.schedule())))
            .withZoneSameLocal(schedule.zone())
            .toInstant();
    return parameters.apply(sameClock).equals(parameters.apply(time)) ? time : sameClock;
  }

  /** Moving 02:00 to 14:00 at noon gives a time with the same business date. */
  private boolean repeatsLastRun(Schedule schedule, Instant time) {
    return hasParameters(spec)
        && startedEarlier != null
        && parameters
            .apply(time)
            .equals(parameters.apply(inTheNewZone(schedule, Instant.parse(startedEarlier))));
  }

  static boolean hasParameters(CronSyncJobSpec spec) {
    return spec.parameters() != null
        && spec.parameters().values().stream()
            .anyMatch(value -> value != null && value.contains("$"));
  }

  /** Whether each run takes all that is new, whatever its time. */
  private boolean catchesUp() {
    return !hasParameters(spec)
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
      DueTimes.latest(schedule, first, time, CronSyncJobStatus.MOST_UNCOPIED + 1).stream()
          .filter(each -> each.isBefore(time))
          .forEach(uncopied::add);
    }
    Long deadline = spec.startingDeadlineSeconds();
    CronSyncJobSpec.ConcurrencyPolicy policy =
        requireNonNullElse(spec.concurrencyPolicy(), CronSyncJobSpec.ConcurrencyPolicy.Forbid);
    boolean replacing =
        policy == CronSyncJobSpec.ConcurrencyPolicy.Replace
            && missed != null
            && missed.to().equals(startedEarlier);
    if (wasStarted(schedule, time)) {
      startOnSchedule(schedule.at(time));
    } else if (deadline != null
        && !replacing
        && Duration.between(time, now).toSeconds() > deadline) {
      miss(new CronSyncJobStatus.Missed(time.toString(), time.toString(), 1));
      uncopied.add(time);
    } else if (active.isEmpty() || policy == CronSyncJobSpec.ConcurrencyPolicy.Allow) {
      startOnSchedule(schedule.at(time));
    } else {
      if (policy == CronSyncJobSpec.ConcurrencyPolicy.Replace) {
        delete.addAll(active);
        if (startedEarlier != null
            && active.contains(schedule.at(Instant.parse(startedEarlier)).name())
            && (missed == null || isAfter(startedEarlier, missed.to()))) {
          miss(new CronSyncJobStatus.Missed(startedEarlier, startedEarlier, 1));
        }
      }
      return time;
    }
    return schedule.after(time);
  }

  private void startOnSchedule(Schedule.Run run) {
    begin(run);
    startedNow = run.time().toString();
    catchUp = catchUp == null ? null : new CronSyncJobStatus.CatchUp(catchUp.last(), 0);
  }

  private void begin(Schedule.Run run) {
    start = run;
    if (labelled.stream().noneMatch(job -> job.name().equals(run.name()))) {
      active.add(0, run.name());
    }
  }

  /** It replaces no run, and so waits for one that is unfinished. */
  private void runIfTriggered(Schedule schedule) {
    if (trigger != null
        && !trigger.equals(triggered)
        && start == null
        && (active.isEmpty()
            || spec.concurrencyPolicy() == CronSyncJobSpec.ConcurrencyPolicy.Allow)) {
      begin(schedule.triggered(trigger, now));
      triggered = trigger;
    }
  }

  /**
   * One at a time, and only after a scheduled run has shown that the job works. A failed job makes
   * way for one that goes on from its ledger.
   */
  private void catchUp(Schedule schedule) {
    uncopied.settle(labelled, parameters);
    int runs = catchUp == null ? 0 : catchUp.runs();
    if (start != null
        || !active.isEmpty()
        || startedEarlier == null
        || uncopied.list().contains(startedEarlier)
        || runs >= requireNonNullElse(spec.catchUp(), 0)) {
      return;
    }
    String last = catchUp == null ? null : catchUp.last();
    Set<String> backfills =
        labelled.stream().filter(job -> !job.owned()).map(Child::name).collect(toSet());
    uncopied
        .after(last)
        .filter(time -> isAfter(startedEarlier, time.toString()))
        .filter(time -> runs == 0 || isAfter(time.toString(), last))
        .map(schedule::at)
        .filter(run -> !backfills.contains(run.name()))
        .findFirst()
        .ifPresent(
            run -> {
              if (wasStarted(schedule, run.time())) {
                delete.add(run.name());
              } else {
                begin(run);
                catchUp = new CronSyncJobStatus.CatchUp(run.time().toString(), runs + 1);
              }
            });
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
    uncopied.settle(labelled, parameters);
    List<String> open = uncopied.list();
    List<JobCondition> conditions =
        List.of(
            condition("Ready", ready, reason, message),
            condition(
                "Stalled",
                !ready && !reason.equals(Reason.DatastoreNotFound),
                reason,
                ready ? "" : message),
            missedSchedule(),
            lastRunFailed(),
            condition(
                "Uncopied",
                !open.isEmpty(),
                open.isEmpty() ? Reason.Scheduled : Reason.MissedSchedule,
                open.isEmpty()
                    ? ""
                    : "the run of "
                        + open.get(0)
                        + (open.size() > 1 ? " and " + (open.size() - 1) + " more have" : " has")
                        + " not succeeded; "
                        + (hasParameters(spec)
                            ? (requireNonNullElse(spec.catchUp(), 0) > 0
                                    ? "catching up follows the next run that succeeds"
                                    : "set spec.catchUp")
                                + ", or apply what `penstock backfill` prints for the"
                                + " times in status.uncopied"
                            : "the next run that succeeds makes up for that")));
    return new Step(
        start,
        new CronSyncJobStatus(
            generation,
            conditions,
            List.copyOf(active),
            schedule,
            next,
            startedNow == null ? startedEarlier : startedNow,
            lastSuccess,
            missed,
            open.isEmpty() ? null : open,
            catchUp,
            triggered),
        delete.stream().distinct().toList());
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
    boolean recovered =
        missed == null || (startedNow != null && isAfter(startedEarlier, missed.to()));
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
                : "`penstock backfill -f MANIFEST --from "
                    + missed.from()
                    + " --to "
                    + missed.to()
                    + "` prints the SyncJobs"));
  }

  /** It outlives the job that it is about, which the history limit may delete at once. */
  private JobCondition lastRunFailed() {
    String type = "LastRunFailed";
    Optional<JobCondition> known = JobCondition.find(before.conditions(), type);
    Instant knownTime =
        known
            .flatMap(condition -> Schedule.timeOf(condition.message().split(" ", -1)[0]))
            .orElse(Instant.MIN);
    return children.stream()
        .filter(
            child ->
                child.result() != null
                    && child.time().filter(time -> !time.isBefore(knownTime)).isPresent())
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

  /** A triggered run has no scheduled time, so it counts from its end. */
  private static Instant ageOf(Child child) {
    return child
        .time()
        .or(() -> Optional.ofNullable(child.completionTime()).map(Instant::parse))
        .orElse(Instant.MAX);
  }

  private static boolean isAfter(@Nullable String time, @Nullable String other) {
    return time != null && (other == null || Instant.parse(time).isAfter(Instant.parse(other)));
  }
}
