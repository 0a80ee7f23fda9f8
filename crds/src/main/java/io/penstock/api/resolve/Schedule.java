package io.penstock.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.CronSyncJobSpec;
import io.penstock.api.CronSyncJobStatus;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Digests;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A checked CronSyncJob: when it fires, and the SyncJob of each time. Pure. */
public final class Schedule {
  /** The label that names a SyncJob's CronSyncJob. */
  public static final String LABEL = "penstock.io/schedule";

  private static final DateTimeFormatter NAME_SUFFIX =
      DateTimeFormatter.ofPattern("-uuuuMMdd-HHmm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final Pattern TIMED_NAME = Pattern.compile("-\\d{8}-\\d{4}$");

  private static final Pattern TIMED_KEY = Pattern.compile("([\\d-]{10}T[\\d:]{5}:00Z)(/.*)?");
  private static final String TRIGGER = "trigger-";

  /** The SyncJob of one scheduled time. */
  public record Run(
      Instant time,
      String name,
      Map<String, String> labels,
      Map<String, String> annotations,
      SyncJobSpec spec) {}

  private final String name;
  private final String expression;
  private final ZoneId zone;
  private final CronTimes times;
  private final Map<String, String> parameters;
  private final CronSyncJobSpec.Metadata metadata;
  private final SyncJobSpec template;

  /**
   * Throws an {@link InvalidSpecException} if the spec cannot work. The template is left to {@link
   * Resolver}.
   */
  public Schedule(String name, CronSyncJobSpec spec) {
    Fields.check(
        name.length() <= CronSyncJobSpec.LONGEST_NAME,
        "metadata.name is longer than 63 characters");
    Fields.optional(
        "spec.startingDeadlineSeconds",
        spec.startingDeadlineSeconds(),
        CronSyncJobSpec.SHORTEST_DEADLINE_SECONDS,
        Long.MAX_VALUE);
    Fields.optional("spec.catchUp", spec.catchUp(), 0, CronSyncJobStatus.MOST_UNCOPIED);
    Fields.optional(
        "spec.successfulJobsHistoryLimit",
        spec.successfulJobsHistoryLimit(),
        0,
        CronSyncJobSpec.LONGEST_HISTORY);
    Fields.optional(
        "spec.failedJobsHistoryLimit",
        spec.failedJobsHistoryLimit(),
        0,
        CronSyncJobSpec.LONGEST_HISTORY);
    CronSyncJobSpec.JobTemplate job = Fields.required("spec.jobTemplate", spec.jobTemplate());
    this.name = name;
    this.expression = Fields.required("spec.schedule", spec.schedule());
    this.zone =
        Fields.zone(
            "spec.timeZone", requireNonNullElse(spec.timeZone(), DatastoreSpec.DEFAULT_TIME_ZONE));
    this.parameters = requireNonNullElse(spec.parameters(), Map.of());
    // Both passes of a repeated hour would get the same parameters, and copy the same rows.
    this.times = new CronTimes(expression, zone, parameters.isEmpty());
    this.metadata = requireNonNullElse(job.metadata(), new CronSyncJobSpec.Metadata(null, null));
    this.template = Fields.required("spec.jobTemplate.spec", job.spec());
    Fields.check(
        template.runKey() == null,
        "leave spec.jobTemplate.spec.runKey out: each run's comes from its scheduled time");
    SourceSpec.Changes changes = template.source() == null ? null : template.source().changes();
    Fields.check(
        changes == null || Boolean.TRUE.equals(changes.stopWhenCaughtUp()),
        "a scheduled run must end; set spec.jobTemplate.spec.source.changes.stopWhenCaughtUp, or"
            + " apply a SyncJob");
  }

  public ZoneId zone() {
    return zone;
  }

  /** The first scheduled time later than a moment. */
  public Instant after(Instant moment) {
    return times.after(moment);
  }

  /** The scheduled times from one moment to another, both included. */
  public Stream<Instant> between(Instant first, Instant last) {
    return Stream.iterate(after(first.minusNanos(1)), time -> !time.isAfter(last), this::after);
  }

  public Run at(Instant time) {
    return at(time, Map.of());
  }

  /** The run of a time, with some parameters over the spec's. */
  public Run at(Instant time, Map<String, String> overrides) {
    Map<String, String> expressions = new TreeMap<>(parameters);
    expressions.putAll(overrides);
    Map<String, String> values = new TreeMap<>(requireNonNullElse(template.parameters(), Map.of()));
    expressions.forEach(
        (key, text) ->
            values.put(
                key,
                ScheduleParameters.evaluate(
                    key, Fields.required("spec.parameters." + key, text), time.atZone(zone))));
    Map<String, String> labels = new TreeMap<>(requireNonNullElse(metadata.labels(), Map.of()));
    labels.put(LABEL, name);
    return new Run(
        time,
        name + NAME_SUFFIX.format(time),
        labels,
        requireNonNullElse(metadata.annotations(), Map.of()),
        template.scheduledBy(name, false).forRun(values, time.toString()));
  }

  /**
   * The run that a value of the trigger annotation starts. Its name and runKey come from that
   * value, so that it runs once.
   */
  public Run triggered(String value, Instant now) {
    Run run = at(now);
    String key = TRIGGER + Digests.of(value).substring(0, 12);
    return new Run(
        now,
        name + "-" + key,
        run.labels,
        run.annotations,
        run.spec.forRun(requireNonNullElse(run.spec.parameters(), Map.of()), key));
  }

  /**
   * The scheduled time of one of the SyncJobs of a schedule, by its name; none if a trigger started
   * it.
   */
  public static Optional<Instant> timeOf(String job) {
    Matcher suffix = TIMED_NAME.matcher(job);
    try {
      return suffix.find()
          ? Optional.of(NAME_SUFFIX.parse(suffix.group(), Instant::from))
          : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** The name of a schedule's job that has some runKey. A command's run has the schedule's own. */
  public static String jobOf(String schedule, String runKey) {
    String first = runKey.split("/", -1)[0];
    return timeOfKey(runKey)
        .map(time -> schedule + NAME_SUFFIX.format(time))
        .orElse(first.startsWith(TRIGGER) ? schedule + "-" + first : schedule);
  }

  /** The scheduled time that a runKey stands for. */
  public static Optional<Instant> timeOfKey(String runKey) {
    Matcher time = TIMED_KEY.matcher(runKey);
    try {
      return time.matches() ? Optional.of(Instant.parse(time.group(1))) : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** The zone of what {@link #describe} has returned. */
  public static ZoneId zoneIn(String description) {
    return ZoneId.of(description.substring(description.lastIndexOf(' ') + 1));
  }

  /** Equal for schedules that fire at the same times. */
  public String describe() {
    return expression.strip() + " in " + zone;
  }
}
