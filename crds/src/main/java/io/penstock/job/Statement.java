package io.penstock.job;

/**
 * An entry of preSql or postSql.
 *
 * @param kind as its statements' own keywords declare it
 * @param single whether it holds only one statement
 */
public record Statement(String sql, Kind kind, boolean single) {
  public enum Kind {
    /** It sets up the session for the statements after it. */
    SETTING,
    /** Running it twice does no more than once. */
    REPEATABLE,
    /** It defines a table, key or trigger, or is a block that may. */
    DEFINITION,
    OTHER
  }
}
