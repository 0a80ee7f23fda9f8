package io.penstock.engine.value;

import org.jspecify.annotations.Nullable;

/**
 * Why one row is dirty.
 *
 * @param column the column or columns at fault, where that is known
 * @param mayQuoteRow whether the detail is a server's words, which go nowhere but into the ledger
 */
public record Refusal(@Nullable String column, Cause cause, String detail, boolean mayQuoteRow) {

  public Refusal(@Nullable String column, Cause cause, String detail) {
    this(column, cause, detail, true);
  }

  /** What may be logged. */
  public String summary() {
    return cause
        + (column == null ? "" : " in column " + column)
        + (mayQuoteRow ? "" : ": " + detail);
  }
}
