package io.penstock.databases.read;

import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.UnaryOperator;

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
