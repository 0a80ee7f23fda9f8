package io.penstock.engine.slice;

/**
 * The values of an incremental column that a run reads.
 *
 * @param lower empty unless it starts at a mark
 * @param upper empty if the column has no value
 */
public record MarkRange(String column, Start start, String lower, String upper) {
  public enum Start {
    FIRST_RUN,
    ANY_VALUE,
    AT,
    PAST
  }

  public boolean isFromMark() {
    return !lower.isEmpty();
  }
}
