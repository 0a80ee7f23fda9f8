package io.penstock.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Spells doubles for the JSON parser of MySQL 8. It divides a number's digits by a power of ten in
 * doubles, and so misreads the last digit of about one long number in six.
 */
final class RoughDoubles {
  private static final int EXACT_DIGITS = 15;
  private static final int EXACT_POWERS = 22;
  private static final int LARGEST_POWER = 308;
  private static final int DIGITS_OF_A_LONG = 18;
  private static final int MOST_ZEROS = 250;
  private static final double[] POWERS =
      IntStream.rangeClosed(0, LARGEST_POWER)
          .mapToDouble(power -> Double.parseDouble("1e" + power))
          .toArray();

  private RoughDoubles() {}

  /** Whether digits and power are both exact as doubles, so that only the result is rounded. */
  static boolean isSafe(BigDecimal number) {
    return number.signum() == 0
        || (number.precision() <= EXACT_DIGITS && Math.abs(number.scale()) <= EXACT_POWERS);
  }

  /** A spelling that both that parser and an exact one read as the value, if one is found. */
  static Optional<String> spell(double value) {
    BigDecimal exact = new BigDecimal(value);
    BigDecimal step = new BigDecimal(Math.ulp(value)).divide(BigDecimal.valueOf(8));
    for (int zeros = 0; zeros <= MOST_ZEROS; zeros++) {
      for (int steps : new int[] {0, 1, -1, 3, -3}) {
        for (int length : new int[] {EXACT_DIGITS, DIGITS_OF_A_LONG - 1, DIGITS_OF_A_LONG}) {
          BigDecimal near =
              exact.add(step.multiply(BigDecimal.valueOf(steps))).round(new MathContext(length));
          near = near.setScale(near.scale() + zeros, RoundingMode.UNNECESSARY);
          if (read(near.unscaledValue(), -near.scale()) == value && near.doubleValue() == value) {
            return Optional.of(near.unscaledValue() + "e" + -near.scale());
          }
        }
      }
    }
    return Optional.empty();
  }

  /** As the parser reads it. The digits that do not fit in 64 bits are zeros. */
  private static double read(BigInteger digits, int power) {
    if (digits.bitLength() > (digits.signum() < 0 ? 63 : 64)) {
      return scale(read(digits.divide(BigInteger.TEN), 0) * 10, power);
    }
    return scale(digits.doubleValue(), power);
  }

  private static double scale(double digits, int power) {
    if (power < -LARGEST_POWER) {
      return scale(digits / POWERS[LARGEST_POWER], power + LARGEST_POWER);
    }
    return power < 0 ? digits / POWERS[-power] : digits * POWERS[power];
  }
}
