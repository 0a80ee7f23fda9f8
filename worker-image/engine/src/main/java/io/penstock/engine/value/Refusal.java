package io.penstock.engine.value;

import org.jspecify.annotations.Nullable;

/**
 * Why one row is dirty.
 *
 * @param column the column or columns at fault, where that is known
 * @param detail may quote the row, so it goes nowhere but into the ledger
 */
public record Refusal(@Nullable String column, Cause cause, String detail) {

  /** What may be logged. */
  public String summary() {
    return column == null ? cause.name() : cause + " in column " + column;
  }
}
