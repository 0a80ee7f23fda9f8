package io.penstock.api.resolve;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinition;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;

/**
 * The moments at which a cron expression fires in a zone. The library matches wall-clock times, and
 * this class places them around a change of the clocks, so that a day's run is neither lost nor
 * doubled.
 */
final class CronTimes {
  private static final CronDefinition FIVE_FIELDS =
      CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX);
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@midnight",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *",
          "@annually",
          "0 0 1 1 *");

  private final ExecutionTime wallClock;
  private final ZoneId zone;
  private final boolean keepsPace;

  /**
   * With {@code mayRepeat}, an expression for every hour fires in both passes of an hour that is
   * repeated.
   */
  CronTimes(String expression, ZoneId zone, boolean mayRepeat) {
    String fields =
        NICKNAMES
            .getOrDefault(expression.strip(), expression.strip())
            .replace('?', '*')
            // The library would change the case in the JVM's locale, and takes Sunday for the
            // week's end.
            .toUpperCase(Locale.ROOT)
            .replace("SUN-", "0-");
    try {
      this.wallClock = ExecutionTime.forCron(new CronParser(FIVE_FIELDS).parse(fields).validate());
    } catch (IllegalArgumentException e) {
      throw new InvalidSpecException(
          String.format(
              "spec.schedule \"%s\" cannot be read; write minute, hour, day, month and weekday,"
                  + " such as \"30 2 * * *\", and put a zone in spec.timeZone (%s)",
              expression, e.getMessage()));
    }
    this.zone = zone;
    this.keepsPace = mayRepeat && fields.matches("\\S+\\s+(\\*|\\*/1|0-23)\\s.*");
    Fields.check(
        wallClock.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isPresent(),
        "spec.schedule \"" + expression + "\" names a day that never comes");
  }

  /** The first moment later than one. */
  Instant after(Instant moment) {
    Instant from = moment.truncatedTo(ChronoUnit.MINUTES);
    ZoneOffset offset = zone.getRules().getOffset(from);
    ZoneOffsetTransition change = zone.getRules().nextTransition(from);
    while (true) {
      LocalDateTime match =
          wallClock
              .nextExecution(LocalDateTime.ofInstant(from, offset).atZone(ZoneOffset.UTC))
              .orElseThrow()
              .toLocalDateTime();
      Instant next = match.toInstant(offset);
      if (change == null || next.isBefore(change.getInstant())) {
        if (keepsPace || ZonedDateTime.of(match, zone).getOffset().equals(offset)) {
          return next;
        }
        from = next;
      } else if (change.isGap() && match.isBefore(change.getDateTimeAfter())) {
        return change.getInstant();
      } else {
        from = change.getInstant().minus(1, ChronoUnit.MINUTES);
        offset = change.getOffsetAfter();
        change = zone.getRules().nextTransition(change.getInstant());
      }
    }
  }
}
