package io.penstock.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Bool;
import io.penstock.engine.value.ValueType.Decimal;
import io.penstock.engine.value.ValueType.Floating;
import io.penstock.engine.value.ValueType.Int;
import io.penstock.engine.value.ValueType.Year;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Converters into booleans, integers, years, decimals and floats. Plain digits are checked in
 * place.
 */
final class NumberConverters {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,5})?");
  private static final Set<String> SPECIAL = Set.of("NaN", "Infinity", "-Infinity");

  /** PostgreSQL's numeric has no more digits than this. */
  private static final int MOST_DIGITS = 150_000;

  private NumberConverters() {}

  static Converter between(ValueType from, ValueType to, Losses losses) {
    if (to instanceof Int type) {
      return toInt(from, type, losses);
    }
    if (to instanceof Decimal type) {
      return toDecimal(from, type, losses);
    }
    if (to instanceof Floating type) {
      return toFloating(from, type, losses);
    }
    return to instanceof Year ? toYear(from, losses) : toBool(from);
  }

  /**
   * The number that a value stands for. A float stands for the shortest decimal that reads back as
   * it.
   */
  static BigDecimal parse(ValueType from, String text) throws BadValue {
    if (from instanceof Bool) {
      return text.equals("t") ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (SPECIAL.contains(text)) {
      throw BadValue.outOfRange();
    }
    if (text.length() > MOST_DIGITS || !NUMBER.matcher(text).matches()) {
      throw BadValue.invalid("a plain number such as -1234.5");
    }
    if (from instanceof Bits) {
      return new BigDecimal(new BigInteger(text, 2));
    }
    if (from instanceof Floating floating) {
      double exact = exactValue(floating, text);
      // A float too large for a fraction is an exact integer, which its shortest spelling need not
      // be.
      if (exact == Math.rint(exact) && Math.abs(exact) <= 0x1p64) {
        return new BigDecimal(exact);
      }
      return new BigDecimal(floating.single() ? shortest((float) exact) : text)
          .stripTrailingZeros();
    }
    return new BigDecimal(text);
  }

  /** Java 17's own spelling is not always the shortest. */
  static String shortest(float value) {
    return NumberOutput.toString(value, true);
  }

  /** Whether a float, printed to as many digits as a decimal has, is that decimal. */
  static boolean readsBack(BigDecimal decimal, double value) {
    BigDecimal stripped = decimal.stripTrailingZeros();
    return Double.isFinite(value)
        && new BigDecimal(value)
                .round(new MathContext(stripped.precision(), RoundingMode.HALF_EVEN))
                .compareTo(stripped)
            == 0;
  }

  private static double exactValue(Floating type, String text) {
    return type.single() ? (double) Float.parseFloat(text) : Double.parseDouble(text);
  }

  private static Converter toInt(ValueType from, Int to, Losses losses) {
    if (from instanceof Int known
        && known.min().compareTo(to.min()) >= 0
        && known.max().compareTo(to.max()) <= 0) {
      return Converter.NONE;
    }
    long min = to.min().longValue();
    long max = to.max().min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    boolean decimalDigits = !(from instanceof Bits || from instanceof Floating);
    return (data, start, end, out) -> {
      if (decimalDigits && isSmallIntegerWithin(data, start, end, min, max)) {
        return false;
      }
      BigInteger value = wholeNumber(from, RowText.text(data, start, end), losses);
      if (value.compareTo(to.min()) < 0 || value.compareTo(to.max()) > 0) {
        throw BadValue.outOfRange();
      }
      out.append(value.toString());
      return true;
    };
  }

  private static boolean isSmallIntegerWithin(byte[] data, int from, int to, long min, long max) {
    int first = from < to && data[from] == '-' ? from + 1 : from;
    if (first == to || to - first > 18 || (data[first] == '0' && to - from > 1)) {
      return false;
    }
    long value = 0;
    for (int index = first; index < to; index++) {
      int digit = data[index] - '0';
      if (digit < 0 || digit > 9) {
        return false;
      }
      value = value * 10 + digit;
    }
    return first > from ? -value >= min : value <= max;
  }

  private static BigInteger wholeNumber(ValueType from, String text, Losses losses)
      throws BadValue {
    BigDecimal number = parse(from, text);
    // A spreadsheet turns a long id into 1.23457E+18, which is no longer that id.
    if (Converters.isText(from) && (text.contains("e") || text.contains("E"))) {
      throw BadValue.invalid("a whole number written in full");
    }
    return atScale(number, 0, losses).toBigInteger();
  }

  private static Converter toYear(ValueType from, Losses losses) {
    return (data, start, end, out) -> {
      BigInteger year = wholeNumber(from, RowText.text(data, start, end), losses);
      if (year.signum() != 0
          && (year.bitLength() > 12 || year.intValue() < 1901 || year.intValue() > 2155)) {
        throw BadValue.outOfRange();
      }
      out.appendDigits(year.intValue(), 4);
      return true;
    };
  }

  private static Converter toBool(ValueType from) {
    return (data, start, end, out) -> {
      if (end - start == 1 && (data[start] == '0' || data[start] == '1')) {
        out.append(data[start] == '1' ? 't' : 'f');
        return true;
      }
      String text = RowText.text(data, start, end);
      String word =
          Converters.isText(from)
              ? text.toLowerCase(Locale.ROOT)
              : parse(from, text).stripTrailingZeros().toString();
      switch (word) {
        case "1", "t", "true" -> out.append('t');
        case "0", "f", "false" -> out.append('f');
        default -> throw BadValue.invalid("true, false, 1 or 0");
      }
      return true;
    };
  }

  private static Converter toDecimal(ValueType from, Decimal to, Losses losses) {
    boolean unbounded = to.precision() == 0;
    int wholeDigits = unbounded ? MOST_DIGITS : to.precision() - to.scale();
    int scale = unbounded ? MOST_DIGITS : to.scale();
    if (from instanceof Int known && scale >= 0 && known.max().toString().length() <= wholeDigits) {
      return Converter.NONE;
    }
    if (from instanceof Decimal known
        && (to.special() || !known.special())
        && (unbounded
            || (known.precision() > 0
                && known.scale() <= scale
                && known.precision() - known.scale() <= wholeDigits))) {
      return Converter.NONE;
    }
    boolean decimalDigits = !(from instanceof Bits || from instanceof Floating) && scale >= 0;
    return (data, start, end, out) -> {
      if (decimalDigits && isPlainDecimalWithin(data, start, end, wholeDigits, scale)) {
        return false;
      }
      String text = RowText.text(data, start, end);
      if (to.special() && SPECIAL.contains(text)) {
        return false;
      }
      BigDecimal value = unbounded ? parse(from, text) : atScale(parse(from, text), scale, losses);
      if (value.signum() != 0 && value.precision() - value.scale() > wholeDigits) {
        throw BadValue.outOfRange();
      }
      out.append(value.toPlainString());
      return true;
    };
  }

  private static boolean isPlainDecimalWithin(
      byte[] data, int from, int to, int wholeDigits, int scale) {
    int first = from < to && data[from] == '-' ? from + 1 : from;
    int point = to;
    for (int index = first; index < to; index++) {
      if (data[index] == '.' && point == to) {
        point = index;
      } else if (data[index] < '0' || data[index] > '9') {
        return false;
      }
    }
    return point > first
        && point - first <= wholeDigits
        && point != to - 1
        && to - point - 1 <= scale;
  }

  private static BigDecimal atScale(BigDecimal value, int scale, Losses losses) throws BadValue {
    BigDecimal scaled = value.setScale(scale, RoundingMode.HALF_UP);
    if (scaled.compareTo(value) != 0) {
      losses.rounding();
    }
    return scaled;
  }

  private static Converter toFloating(ValueType from, Floating to, Losses losses) {
    if (from instanceof Floating known && !known.single() && !to.single() && to.scale() < 0) {
      return known.special() && !to.special() ? NumberConverters::refuseSpecial : Converter.NONE;
    }
    boolean textToDouble = Converters.isText(from) && !to.single() && to.scale() < 0;
    return (data, start, end, out) -> {
      if (textToDouble && isPlainDouble(data, start, end)) {
        return false;
      }
      String text = RowText.text(data, start, end);
      if (to.special() && SPECIAL.contains(text)) {
        return false;
      } // Spelled as a double, a float reads the same whether a server parses it as one or the
      // other.
      out.append(NumberOutput.toString(nearestFloating(from, text, to, losses), true));
      return true;
    };
  }

  /**
   * Any decimal of 15 digits reads back from a double, and so does a double's shortest spelling.
   */
  private static boolean isPlainDouble(byte[] data, int from, int to) {
    if (!isPlainDecimalWithin(data, from, to, 17, 20)) {
      return false;
    }
    if (to - from <= 15) {
      return true;
    }
    String text = new String(data, from, to - from, ISO_8859_1);
    return NumberOutput.toString(NumberInput.parseDouble(text, true), true).equals(text);
  }

  private static double nearestFloating(ValueType from, String text, Floating to, Losses losses)
      throws BadValue {
    boolean exact;
    double value;
    if (from instanceof Floating known && to.scale() < 0 && !SPECIAL.contains(text)) {
      double given = exactValue(known, text);
      value = to.single() ? (double) (float) given : given;
      exact = value == given;
    } else {
      BigDecimal given = parse(from, text);
      BigDecimal kept = to.scale() < 0 ? given : given.setScale(to.scale(), RoundingMode.HALF_UP);
      value = Math.copySign(exactValue(to, kept.toString()), text.startsWith("-") ? -1 : 1);
      exact =
          (readsBack(given, value) || isShortest(given, value, to))
              && kept.compareTo(given) == 0
              && (!(from instanceof Int) || new BigDecimal(value).compareTo(given) == 0);
    }
    if (Double.isInfinite(value)) {
      throw BadValue.outOfRange();
    }
    if (!exact) {
      losses.rounding();
    }
    return value;
  }

  /** Next to a power of two, a float's shortest spelling need not be the nearest of its length. */
  private static boolean isShortest(BigDecimal decimal, double value, Floating type) {
    return Double.isFinite(value)
        && new BigDecimal(
                    type.single() ? shortest((float) value) : NumberOutput.toString(value, true))
                .compareTo(decimal)
            == 0;
  }

  private static boolean refuseSpecial(byte[] data, int from, int to, Bytes out) throws BadValue {
    if (data[to - 1] > '9') {
      throw BadValue.outOfRange();
    }
    return false;
  }
}
