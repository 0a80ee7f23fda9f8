package io.penstock.databases.read;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ThreadUtils;

/** The arithmetic of one kind of incremental column, on values as the source prints them. */
interface MarkScale extends Comparator<String> {
  /**
   * The value up to which a run has seen the rows, if any can be a mark. A few rows far ahead of
   * the rest do not count.
   *
   * @param top the highest values, from the top down
   * @param topFrom asks the source for those from a limit down
   */
  Optional<String> markOf(List<String> top, Function<String, List<String>> topFrom);

  /**
   * Whether the source has been put back to before a mark, so that it may use the values below it
   * again.
   */
  default boolean hasGoneBack(List<String> top, String mark) {
    return false;
  }

  /** The value of some time before another, where values are times. */
  default Optional<String> earlierBy(String value, Duration time) {
    return Optional.empty();
  }

  /**
   * The lowest of some values, from the top down, that the next higher one leaps from; or else the
   * highest.
   */
  private static Optional<String> belowLeaps(List<String> top, BiPredicate<String, String> leaps) {
    return IntStream.range(0, top.size())
        .filter(index -> index == 0 || leaps.test(top.get(index), top.get(index - 1)))
        .mapToObj(top::get)
        .reduce((higher, lower) -> lower);
  }

  /**
   * The highest value, up to one that was just seen, which no later row can get.
   *
   * @param lookbackIsGiven whether the user has said how late rows come
   */
  Optional<String> closedUpTo(String seen, boolean lookbackIsGiven);

  /** Where the run after a mark starts. */
  String lookBack(String mark);

  /** Whether a later row may still get the mark's own value. */
  boolean mayRepeat();

  /** Marks that are integers or decimals. */
  record NumberScale(ValueType type, BigDecimal lookback, boolean unique) implements MarkScale {
    /** Such as milliseconds among seconds. */
    private static final BigDecimal LEAP = BigDecimal.valueOf(100);

    @Override
    public Optional<String> markOf(List<String> top, Function<String, List<String>> topFrom) {
      return belowLeaps(
          numbers(top),
          (low, high) ->
              new BigDecimal(low).compareTo(LEAP) >= 0
                  && new BigDecimal(high).compareTo(new BigDecimal(low).multiply(LEAP)) >= 0);
    }

    @Override
    public Optional<String> closedUpTo(String seen, boolean lookbackIsGiven) {
      if (unique || lookbackIsGiven) {
        return Optional.of(lookBack(seen));
      }
      BigDecimal highest = new BigDecimal(seen);
      return Optional.of(highest.subtract(highest.ulp()).toPlainString())
          .filter(
              below ->
                  !(type instanceof ValueType.Int range)
                      || new BigInteger(below).compareTo(range.min()) >= 0);
    }

    @Override
    public boolean hasGoneBack(List<String> top, String mark) {
      return numbers(top).stream().allMatch(value -> compare(value, mark) < 0);
    }

    private static List<String> numbers(List<String> values) {
      return values.stream().filter(value -> value.matches("[-\\d.]+")).toList();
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
  record TimeScale(boolean dates, Duration lookback, ZoneId zone, boolean zoneIsKnown, Instant now)
      implements MarkScale {
    private static final Pattern TIME =
        Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)(?:\\+00)?)?");

    /**
     * A row that is dated in the future must not take the mark there, or all rows until then would
     * be missed. Times with no zone may be those of any place, whose present is up to 12 hours
     * behind.
     */
    @Override
    public Optional<String> markOf(List<String> top, Function<String, List<String>> topFrom) {
      LocalDateTime present = LocalDateTime.ofInstant(now, zone).truncatedTo(ChronoUnit.MICROS);
      boolean past =
          top.isEmpty() || time(top.get(0)).filter(time -> !time.isAfter(present)).isPresent();
      LocalDateTime come = zoneIsKnown ? present : present.minusHours(12);
      return belowLeaps(
          (past ? top : topFrom.apply(spell(present)))
              .stream().filter(value -> time(value).isPresent()).toList(),
          (low, high) ->
              time(high).orElseThrow().isAfter(come)
                  && time(high).orElseThrow().minus(lookback).isAfter(time(low).orElseThrow()));
    }

    /**
     * The writers' clock has reached the value, and in any zone the present of the last zone. With
     * no lookback, its tick is waited out.
     */
    @Override
    public Optional<String> closedUpTo(String seen, boolean lookbackIsGiven) {
      LocalDateTime value = time(seen).orElseThrow();
      Duration tick =
          dates
              ? Duration.ofDays(1)
              : value.equals(value.truncatedTo(ChronoUnit.SECONDS))
                  ? Duration.ofSeconds(1)
                  : Duration.ofMillis(1);
      LocalDateTime present =
          LocalDateTime.ofInstant(now, zone)
              .minusHours(zoneIsKnown ? 0 : 12)
              .truncatedTo(ChronoUnit.SECONDS);
      String closed =
          earlierBy(
                  present.isAfter(value)
                      ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(present).replace('T', ' ')
                      : seen,
                  lookback.plus(tick))
              .orElseThrow();
      if (compare(closed, seen) < 0 && (dates || !lookback.isZero())) {
        return Optional.of(closed);
      }
      ThreadUtils.sleepQuietly(compare(closed, seen) < 0 ? tick : Duration.ZERO);
      return Optional.of(seen);
    }

    @Override
    public Optional<String> earlierBy(String value, Duration time) {
      return Optional.of(new TimeScale(dates, time, zone, zoneIsKnown, now).lookBack(value));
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
