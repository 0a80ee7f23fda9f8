package io.penstock.engine.value;

import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Calendar;
import io.penstock.engine.value.ValueType.Date;
import io.penstock.engine.value.ValueType.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts into dates and timestamps. A zone is consulted only between a zoned and a zoneless
 * value.
 */
final class DateTimeConverter implements Converter {
  private final DateTimeFields fields = new DateTimeFields();
  private final @Nullable Timestamp source;
  private final Timestamp target;
  private final boolean dateOnly;
  private final boolean sameKind;
  private final boolean onlyTheDateCanFail;
  private final int nanosPerStep;
  private final Losses losses;

  private DateTimeConverter(ValueType from, ValueType to, Losses losses) {
    this.source = Converters.isText(from) ? null : asTimestamp(from);
    this.target = asTimestamp(to);
    this.dateOnly = to instanceof Date;
    this.sameKind = from.getClass() == to.getClass();
    this.nanosPerStep = (int) Math.pow(10, 9 - target.precision());
    this.onlyTheDateCanFail =
        sameKind
            && source != null
            && !source.zoned()
            && !target.zoned()
            && source.precision() <= target.precision();
    this.losses = losses;
  }

  static Converter between(ValueType from, ValueType to, Losses losses) {
    if (from instanceof Timestamp known
        && to instanceof Timestamp wanted
        && known.precision() <= wanted.precision()
        && known.zoned() == wanted.zoned()
        && known.calendar() == wanted.calendar()) {
      return NONE;
    }
    return new DateTimeConverter(from, to, losses);
  }

  /** Whether the zones can change what values of one type become in another. */
  static boolean crossesZones(ValueType from, ValueType to) {
    boolean fromDateTime = from instanceof Date || from instanceof Timestamp;
    boolean toDateTime = to instanceof Date || to instanceof Timestamp;
    return toDateTime && (!fromDateTime || asTimestamp(from).zoned() != asTimestamp(to).zoned());
  }

  private static Timestamp asTimestamp(ValueType type) {
    return type instanceof Date date ? new Timestamp(0, false, date.calendar()) : (Timestamp) type;
  }

  @Override
  public boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue {
    return !(onlyTheDateCanFail && isEverydayDate(data, from, to))
        && convertInFull(data, from, to, out);
  }

  /**
   * Whether a server's value has a year from 1000 to 9999, a month, and a day that every month has.
   */
  private static boolean isEverydayDate(byte[] data, int from, int to) {
    if (to - from < 10 || data[from] == '0' || data[from + 4] != '-' || data[to - 1] > '9') {
      return false;
    }
    int day = (data[from + 8] - '0') * 10 + data[from + 9] - '0';
    return day >= 1 && day <= 28 && (data[from + 5] != '0' || data[from + 6] != '0');
  }

  private boolean convertInFull(byte[] data, int from, int to, Bytes out) throws BadValue {
    if (to > from && data[to - 1] == 'y' && RowText.text(data, from, to).matches("-?infinity")) {
      if (target.calendar() != Calendar.PROLEPTIC) {
        throw BadValue.outOfRange();
      }
      return false;
    }
    fields.parse(data, from, to);
    boolean changed;
    if (fields.isRealDate()) {
      changed = moveBetweenZones();
      changed |= round();
    } else if (holdsUnrealDate()) {
      changed = false;
    } else if (fields.hasZeroPart()) {
      losses.zeroDate();
      RowText.appendNull(out);
      return true;
    } else {
      throw DateTimeFields.invalid();
    }
    if (dateOnly && !fields.isMidnight()) {
      throw new BadValue(Cause.ExcessPrecision, "a date column would drop the value's time of day");
    }
    boolean fourDigits = target.calendar() != Calendar.PROLEPTIC;
    if (fourDigits && (fields.beforeChrist || fields.year > 9999)) {
      throw BadValue.outOfRange();
    }
    boolean asServersPrint =
        source == null
            && !fields.hasOffset
            && data[from + 4] == '-'
            && (dateOnly
                ? to - from == 10
                : to - from >= 19 && to - from <= 26 && data[from + 10] == ' ');
    if (!changed && (asServersPrint || (sameKind && !(fields.hasOffset && fourDigits)))) {
      return false;
    }
    fields.write(out, !dateOnly);
    return true;
  }

  private boolean holdsUnrealDate() {
    if (target.calendar() != Calendar.FOUR_DIGIT
        || fields.nano % nanosPerStep != 0
        || fields.offsetSeconds != 0) {
      return false;
    }
    if (target.zoned()) {
      return (fields.year | fields.month | fields.day) == 0 && fields.isMidnight();
    }
    return source != null || fields.hasZeroPart();
  }

  /**
   * Leaves the fields in UTC for a zoned column, and in the destination's zone for a zoneless one.
   */
  private boolean moveBetweenZones() throws BadValue {
    boolean zoned = fields.hasOffset || (source != null && source.zoned());
    if (!zoned && !target.zoned()) {
      return false;
    }
    int offset = zoned ? fields.offsetSeconds : offsetOfWallClock();
    if (offset != 0) {
      fields.set(fields.toLocal().minusSeconds(offset));
    }
    if (!target.zoned()) {
      fields.set(
          LocalDateTime.ofInstant(
              fields.toLocal().toInstant(ZoneOffset.UTC), losses.rules().destinationZone()));
    }
    return offset != 0 || !target.zoned() || (fields.hasOffset && fields.offsetSeconds != 0);
  }

  private int offsetOfWallClock() throws BadValue {
    ZoneId zone = losses.rules().sourceZone();
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(fields.toLocal());
    if (offsets.size() != 1) {
      String problem = offsets.isEmpty() ? "does not exist" : "happens twice";
      throw new BadValue(
          Cause.AmbiguousTime,
          "the time " + problem + " in " + zone + " because the clocks change");
    }
    return offsets.get(0).getTotalSeconds();
  }

  private boolean round() throws BadValue {
    int excess = fields.nano % nanosPerStep;
    if (excess == 0 || dateOnly) {
      return false;
    }
    losses.rounding();
    fields.set(
        fields.toLocal().plusNanos(excess * 2L >= nanosPerStep ? nanosPerStep - excess : -excess));
    return true;
  }
}
