package io.penstock.databases.read;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arithmetic of one kind of incremental column, on values as the source prints them. */
interface MarkScale extends Comparator<String> {
  /**
   * The mark that a run leaves, if any of its values can be one.
   *
   * @param highestUpTo asks the source for its highest value within a limit
   */
  Optional<String> markOf(String highest, UnaryOperator<String> highestUpTo);

  /** Where the run after a mark starts. */
  String lookBack(String mark);

  /** Whether a later row may still get the mark's own value. */
  boolean mayRepeat();

  /** Marks that are integers or decimals. */
  record NumberScale(ValueType type, BigDecimal lookback, boolean unique) implements MarkScale {
    @Override
    public Optional<String> markOf(String highest, UnaryOperator<String> highestUpTo) {
      return Optional.of(highest).filter(value -> value.matches("[-\\d.]+"));
    }

    @Override
    public String lookBack(String mark) {
      BigDecimal bound = new BigDecimal(mark).subtract(lookback);
      return type instanceof ValueType.Int range
          ? bound.setScale(0, RoundingMode.FLOOR).toBigInteger().max(range.min()).toString()
          : bound.toPlainString();
    }

    @Override
    public boolean mayRepeat() {
      return lookback.signum() > 0 || !unique;
    }

    @Override
    public int compare(String one, String other) {
      return new BigDecimal(one).compareTo(new BigDecimal(other));
    }
  }

  /**
   * Marks that are dates or timestamps.
   *
   * @param zone the one in which the source prints them
   */
  record TimeScale(boolean dates, Duration lookback, ZoneId zone, Instant now)
      implements MarkScale {
    private static final Pattern TIME =
        Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)(?:\\+00)?)?");

    /**
     * A row that is dated in the future must not take the mark there, or all rows until then would
     * be missed.
     */
    @Override
    public Optional<String> markOf(String highest, UnaryOperator<String> highestUpTo) {
      LocalDateTime present = LocalDateTime.ofInstant(now, zone).truncatedTo(ChronoUnit.MICROS);
      boolean past =
          highest.isEmpty() || time(highest).filter(time -> !time.isAfter(present)).isPresent();
      return Optional.of(past ? highest : highestUpTo.apply(spell(present)))
          .filter(value -> time(value).isPresent());
    }

    @Override
    public String lookBack(String mark) {
      LocalDateTime time = time(mark).orElseThrow();
      // In the hour that the clocks repeat, later rows have earlier times.
      ZoneOffsetTransition change = zone.getRules().getTransition(time);
      LocalDateTime byTheClock =
          (change != null && change.isOverlap() ? change.getDateTimeAfter() : time).minus(lookback);
      // Across the hour that they skip, rows just before have much earlier times.
      LocalDateTime elapsed = time.atZone(zone).minus(lookback).toLocalDateTime();
      return spell(elapsed.isBefore(byTheClock) ? elapsed : byTheClock);
    }

    @Override
    public boolean mayRepeat() {
      return true;
    }

    @Override
    public int compare(String one, String other) {
      return time(one).orElseThrow().compareTo(time(other).orElseThrow());
    }

    private String spell(LocalDateTime time) {
      return dates
          ? time.toLocalDate().toString()
          : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }

    private static Optional<LocalDateTime> time(String text) {
      Matcher parts = TIME.matcher(text);
      try {
        return parts.matches()
            ? Optional.of(
                LocalDateTime.parse(
                    parts.group(1) + "T" + requireNonNullElse(parts.group(2), "00:00")))
            : Optional.empty();
      } catch (DateTimeParseException zeroDate) {
        return Optional.empty();
      }
    }
  }
}
