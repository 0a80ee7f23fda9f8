package io.penstock.engine.connector;

import java.util.List;

/**
 * What a slice's transaction offers for rows that refer to each other, none of which can go in
 * first.
 */
public interface Knots {
  /** Marks the state that {@link #undo} goes back to. */
  void begin();

  void undo();

  /** Sets some columns of rows that are there already. */
  RowWriter updater(List<Integer> columns);
}
