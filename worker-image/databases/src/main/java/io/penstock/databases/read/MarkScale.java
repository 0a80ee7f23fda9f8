package io.penstock.databases.read;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The arithmetic of one kind of incremental column, on values as the source prints them. */
interface MarkScale extends Comparator<String> {
  /**
   * The mark that a run leaves, if any of its values can be one.
   *
   * @param highestUpTo asks the source for its highest value within a limit
   */
  Optional<String> markOf(String highest, UnaryOperator<String> highestUpTo);

  /** Where the run after a mark starts. */
  String lookBack(String mark);

  /** Whether a later row may still get the mark's own value. */
  boolean mayRepeat();
}
