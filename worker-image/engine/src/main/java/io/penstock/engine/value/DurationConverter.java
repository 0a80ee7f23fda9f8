package io.penstock.engine.value;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Interval;
import io.penstock.engine.value.ValueType.Time;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts into times of day, elapsed times and intervals. */
record DurationConverter(ValueType target, Losses losses) implements Converter {
  /** A time, or an interval as PostgreSQL prints it. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?:(?<years>[+-]?\\d{1,10}) years? ?)?(?:(?<months>[+-]?\\d{1,10}) mon(?:th)?s?"
              + " ?)?(?:(?<days>[+-]?\\d{1,10}) days? ?)?"
              + "(?:(?<sign>[+-]?)(?<hours>\\d{1,10}):(?<minutes>[0-5]\\d)(?::(?<seconds>[0-5]\\d(?:\\.\\d{1,9})?))?"
              + "(?<offset>Z|[+-](?:0\\d|1[0-5])(?::[0-5]\\d){0,2})?)?");

  private static final long DAY = 86_400;
  private static final BigDecimal LONGEST_ELAPSED = BigDecimal.valueOf(838 * 3600 + 59 * 60 + 59);

  static Converter between(ValueType from, ValueType to, Losses losses) {
    if (from instanceof Time known
        && to instanceof Time wanted
        && known.precision() <= wanted.precision()
        && known.zoned() == wanted.zoned()
        && (wanted.elapsed() || !known.elapsed())) {
      return NONE;
    }
    return new DurationConverter(to, losses);
  }

  @Override
  public boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue {
    String text = RowText.text(data, from, to);
    if (text.endsWith("infinity") && target instanceof Interval) {
      return false;
    }
    Matcher form = FORM.matcher(text);
    if (text.isEmpty() || !form.matches()) {
      throw BadValue.invalid("a time such as 10:00:00, or an interval such as 3 days 10:00:00");
    }
    long months = whole(form, "years") * 12 + whole(form, "months");
    BigDecimal seconds =
        new BigDecimal(requireNonNullElse(form.group("seconds"), "0"))
            .add(BigDecimal.valueOf(whole(form, "hours") * 3600 + whole(form, "minutes") * 60));
    if ("-".equals(form.group("sign"))) {
      seconds = seconds.negate();
    }
    if (target instanceof Time time) {
      writeTime(
          time,
          months,
          seconds.add(BigDecimal.valueOf(whole(form, "days") * DAY)),
          form.group("offset"),
          out);
    } else if (form.group("offset") == null) {
      writeInterval((Interval) target, months, whole(form, "days"), seconds, out);
    } else {
      throw BadValue.invalid("an interval");
    }
    return true;
  }

  private void writeTime(
      Time type, long months, BigDecimal exact, @Nullable String offset, Bytes out)
      throws BadValue {
    BigDecimal seconds = rounded(exact, type.precision());
    boolean fits =
        type.elapsed()
            ? seconds.abs().compareTo(LONGEST_ELAPSED) <= 0
            : seconds.signum() >= 0 && seconds.compareTo(BigDecimal.valueOf(DAY)) <= 0;
    if (months != 0 || !fits) {
      throw BadValue.outOfRange();
    }
    if (offset != null
        && !type.zoned()
        && !fixedOffset(losses.rules().destinationZone()).equals(ZoneOffset.of(offset))) {
      throw new BadValue(
          Cause.AmbiguousTime,
          "the column would drop the time's offset, which is not that of the job's timeZone");
    }
    writeClock(seconds, out);
    if (type.zoned()) {
      out.append(offset == null ? fixedOffset(losses.rules().sourceZone()).getId() : offset);
    }
  }

  private void writeInterval(Interval type, long months, long days, BigDecimal exact, Bytes out)
      throws BadValue {
    BigDecimal seconds = rounded(exact, type.precision());
    ChronoUnit unit = type.smallestUnit();
    boolean kept =
        switch (unit) {
          case YEARS -> months % 12 == 0 && days == 0 && seconds.signum() == 0;
          case MONTHS -> days == 0 && seconds.signum() == 0;
          case DAYS -> seconds.signum() == 0;
          case HOURS, MINUTES ->
              seconds.remainder(BigDecimal.valueOf(unit.getDuration().toSeconds())).signum() == 0;
          default -> true;
        };
    if (!kept) {
      throw new BadValue(
          Cause.ExcessPrecision,
          "the column keeps nothing smaller than " + unit.toString().toLowerCase(Locale.ROOT));
    }
    out.append(months + " mons " + days + " days " + (seconds.signum() < 0 ? "" : "+"));
    writeClock(seconds, out);
  }

  private BigDecimal rounded(BigDecimal seconds, int precision) throws BadValue {
    BigDecimal kept = seconds.setScale(precision, RoundingMode.HALF_UP);
    if (kept.compareTo(seconds) != 0) {
      losses.rounding();
    }
    return kept;
  }

  private static ZoneOffset fixedOffset(ZoneId zone) throws BadValue {
    if (zone.normalized() instanceof ZoneOffset offset) {
      return offset;
    }
    throw new BadValue(
        Cause.AmbiguousTime,
        "a time without a date has no one offset in " + zone + "; set timeZone to a fixed offset");
  }

  private static void writeClock(BigDecimal seconds, Bytes out) {
    long whole = seconds.abs().longValue();
    out.append(seconds.signum() < 0 ? "-" : "");
    out.appendDigits(whole / 3600, 2);
    out.append(':');
    out.appendDigits(whole / 60 % 60, 2);
    out.append(':');
    out.appendDigits(whole % 60, 2);
    out.append(seconds.abs().remainder(BigDecimal.ONE).toPlainString().substring(1));
  }

  private static long whole(Matcher form, String group) {
    return form.group(group) == null ? 0 : Long.parseLong(form.group(group));
  }
}
