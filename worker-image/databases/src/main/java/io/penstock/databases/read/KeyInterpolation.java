package io.penstock.databases.read;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Invents evenly spaced keys between two real ones. A wrong guess costs time, never rows. */
final class KeyInterpolation {
  private static final int DIGITS = 8;
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private KeyInterpolation() {}

  /** Each guess ends with the first column in which the two keys differ. */
  static List<List<String>> between(
      List<ColumnInfo> columns, List<String> first, List<String> last, int parts) {
    int part = Arrays.mismatch(first.toArray(), last.toArray());
    return values(columns.get(part).type(), first.get(part), last.get(part), parts).stream()
        .distinct()
        .map(value -> Stream.concat(first.subList(0, part).stream(), Stream.of(value)).toList())
        .toList();
  }

  private static List<String> values(ValueType type, String low, String high, int parts) {
    if (type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Year) {
      int scale = new BigDecimal(low).scale();
      return steps(
          new BigDecimal(low).unscaledValue(),
          new BigDecimal(high).setScale(scale, RoundingMode.CEILING).unscaledValue(),
          parts,
          step -> new BigDecimal(step, scale).toPlainString());
    }
    if (type instanceof ValueType.Date || type instanceof ValueType.Timestamp) {
      int length = Math.min(low.length(), 19);
      return steps(
          epochSecond(low),
          epochSecond(high),
          parts,
          step ->
              SECONDS
                  .format(LocalDateTime.ofEpochSecond(step.longValue(), 0, ZoneOffset.UTC))
                  .substring(0, length));
    }
    if (type instanceof ValueType.Binary) {
      int common = Arrays.mismatch(low.toCharArray(), high.toCharArray()) / 2 * 2;
      return digitSteps(low, high, common, 16, parts);
    }
    if (type instanceof ValueType.Text) {
      int common = Arrays.mismatch(low.toCharArray(), high.toCharArray());
      return common > 0 && Character.isHighSurrogate(low.charAt(common - 1))
          ? List.of()
          : digitSteps(low, high, common, 36, parts);
    }
    return List.of();
  }

  /** Reads what follows the common beginning as a number. Other characters count as the digit 0. */
  private static List<String> digitSteps(
      String low, String high, int common, int radix, int parts) {
    return steps(
        number(low, common, radix),
        number(high, common, radix),
        parts,
        step -> {
          String digits = step.toString(radix);
          return low.substring(0, common) + "0".repeat(DIGITS - digits.length()) + digits;
        });
  }

  private static BigInteger number(String text, int from, int radix) {
    long number = 0;
    for (int index = from; index < from + DIGITS; index++) {
      number =
          number * radix
              + (index < text.length()
                  ? Math.max(0, Character.digit(text.charAt(index), radix))
                  : 0);
    }
    return BigInteger.valueOf(number);
  }

  private static BigInteger epochSecond(String value) {
    return BigInteger.valueOf(
        LocalDateTime.parse((value + " 00:00:00").substring(0, 19), SECONDS)
            .toEpochSecond(ZoneOffset.UTC));
  }

  private static List<String> steps(
      BigInteger low, BigInteger high, int parts, Function<BigInteger, String> spell) {
    BigInteger span = high.subtract(low);
    return IntStream.range(1, span.signum() > 0 ? parts : 1)
        .mapToObj(
            step ->
                spell.apply(
                    high.subtract(
                        span.multiply(BigInteger.valueOf(step)).divide(BigInteger.valueOf(parts)))))
        .toList();
  }
}
