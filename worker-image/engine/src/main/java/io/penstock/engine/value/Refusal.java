package io.penstock.engine.value;

import org.jspecify.annotations.Nullable;

/**
 * Why one row is dirty.
 *
 * @param column the column or columns at fault, where that is known
 * @param mayQuoteRow whether the detail is a server's words, which go nowhere but into the ledger
 * @param origin the file and line that the row came from
 */
public record Refusal(
    @Nullable String column,
    Cause cause,
    String detail,
    boolean mayQuoteRow,
    @Nullable String origin) {
  public Refusal(@Nullable String column, Cause cause, String detail) {
    this(column, cause, detail, true, null);
  }

  /** One whose detail holds no row value. */
  public static Refusal inOwnWords(@Nullable String column, Cause cause, String detail) {
    return new Refusal(column, cause, detail, false, null);
  }

  public Refusal at(@Nullable String place) {
    return new Refusal(column, cause, detail, mayQuoteRow, place);
  }

  /** What may be logged. */
  public String summary() {
    return cause
        + (column == null ? "" : " in column " + column)
        + (origin == null ? "" : " at " + origin)
        + (mayQuoteRow ? "" : ": " + detail);
  }
}
