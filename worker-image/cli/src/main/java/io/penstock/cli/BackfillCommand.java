package io.penstock.cli;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Schedule;
import io.penstock.cli.manifest.ManifestPrinter;
import io.penstock.cli.manifest.Manifests;
import io.penstock.cli.manifest.Resource;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backfill",
    description = {
      "Prints the SyncJobs of a CronSyncJob's past times, for kubectl apply or penstock run. They"
          + " have the names and runKeys that the schedule gives, so a time that has been copied is"
          + " not copied again.",
      "With --run-key, the key is added to each of theirs, which does copy them again."
    },
    footer = {
      "%nExample:",
      "  penstock backfill -f nightly.yaml --from 2026-01-01 --to 2026-01-31 \\",
      "    | kubectl apply -f -"
    })
final class BackfillCommand implements Callable<Integer> {
  private static final int MOST_JOBS = 10_000;
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd['T'HH:mm[:ss][XXX]]", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions options;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "DATE",
      description =
          "The first scheduled day, such as 2026-01-31, or time, such as 2026-01-31T02:00, in the"
              + " schedule's zone.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "DATE",
      description = "The last one, which is included.")
  private String to = "";

  @Override
  public Integer call() {
    Manifests manifests = options.read();
    List<Resource<Schedule>> schedules = options.chosenSchedules(manifests);
    if (schedules.isEmpty()) {
      throw new InvalidSpecException("the manifests hold no CronSyncJob; add its file with -f");
    }
    List<ManifestPrinter.Manifest> jobs = new ArrayList<>();
    for (Resource<Schedule> resource : schedules) {
      String namespace =
          manifests.namesNamespace(resource) || options.namesNamespace()
              ? resource.namespace()
              : null;
      for (Instant time : resource.check(this::times)) {
        Schedule.Run run = options.runAt(resource, time);
        jobs.add(
            new ManifestPrinter.Manifest(
                "SyncJob",
                namespace,
                run.name(),
                run.labels(),
                run.annotations(),
                options.withRunKey(run.spec().scheduledBy(resource.name(), true))));
      }
    }
    ManifestPrinter.print(jobs, command.commandLine().getOut());
    return Penstock.SUCCESS;
  }

  private List<Instant> times(Schedule schedule) {
    Instant first = moment("--from", from, schedule.zone(), false);
    Instant last = moment("--to", to, schedule.zone(), true);
    if (first.isAfter(last)) {
      throw new InvalidSpecException("--from is later than --to; swap them");
    }
    Instant now = Instant.now();
    // A run made early would finish on half its rows, and the schedule would then not repeat it.
    if (!schedule.after(now).isAfter(last)) {
      command
          .commandLine()
          .getErr()
          .println("note: times that have not come yet are left to the schedule");
    }
    List<Instant> times =
        schedule.between(first, last.isAfter(now) ? now : last).limit(MOST_JOBS + 1).toList();
    if (times.isEmpty()) {
      throw new InvalidSpecException(
          String.format(
              "\"%s\" has no past time from %s to %s; check --from and --to",
              schedule.describe(), from, to));
    }
    if (times.size() > MOST_JOBS) {
      throw new InvalidSpecException(
          String.format(
              "it fires more than %s times from %s to %s; take a shorter range at a time",
              MOST_JOBS, from, to));
    }
    return times;
  }

  private static Instant moment(String option, String text, ZoneId zone, boolean endOfDay) {
    try {
      TemporalAccessor parsed =
          MOMENT.parseBest(
              text.strip().replace(' ', 'T'),
              OffsetDateTime::from,
              LocalDateTime::from,
              LocalDate::from);
      if (parsed instanceof LocalDate day) {
        return endOfDay
            ? day.plusDays(1).atStartOfDay(zone).toInstant().minusSeconds(1)
            : day.atStartOfDay(zone).toInstant();
      }
      return parsed instanceof LocalDateTime local
          ? local.atZone(zone).toInstant()
          : Instant.from(parsed);
    } catch (DateTimeParseException e) {
      throw new InvalidSpecException(
          option
              + " is \""
              + text
              + "\", but must be a day such as 2026-01-31 or a time such as 2026-01-31T02:00");
    }
  }
}
