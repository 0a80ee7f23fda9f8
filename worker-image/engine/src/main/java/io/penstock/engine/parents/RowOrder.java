package io.penstock.engine.parents;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Rows with parents before their children, and otherwise as they came. Rows that refer to each
 * other stand together, as a knot. This is Tarjan's algorithm on arrays, since a library's graph
 * takes several times the memory.
 */
public final class RowOrder {
  public static final int NO_PARENT = -1;
  private static final int PLACED = Integer.MAX_VALUE;

  private final int[] rows;

  /** The places that go on with a knot. */
  private final BitSet insideKnot = new BitSet();

  private int placed;

  /** Each list of links has, for each row, one row that must come first. */
  public RowOrder(int count, List<int[]> links) {
    rows = new int[count];
    new Search(count, links).placeAll();
  }

  public int size() {
    return rows.length;
  }

  public int[] rows(int from, int to) {
    return Arrays.copyOfRange(rows, from, to);
  }

  public boolean hasKnot(int from, int to) {
    return !insideKnot.get(from, to).isEmpty();
  }

  /**
   * Where a stretch of at most so many rows ends, if it cuts no knot. It has at least one row or
   * knot.
   */
  public int end(int from, int most) {
    int end = insideKnot.previousClearBit(Math.min(rows.length, from + most));
    return end > from ? end : insideKnot.nextClearBit(from + 1);
  }

  private final class Search {
    private final List<int[]> links;

    /** From 1, in the order of the search; 0 for a row that it has not met. */
    private final int[] visit;

    /** The earliest visit among the unplaced rows that each row leads to. */
    private final int[] earliest;

    private final byte[] linksFollowed;
    private final int[] path;
    private final int[] unplaced;
    private int visits;
    private int depth;
    private int pending;

    Search(int count, List<int[]> links) {
      this.links = links;
      this.visit = new int[count];
      this.earliest = new int[count];
      this.linksFollowed = new byte[count];
      this.path = new int[count];
      this.unplaced = new int[count];
    }

    void placeAll() {
      for (int row = 0; row < rows.length; row++) {
        if (visit[row] == 0) {
          enter(row);
        }
        while (depth > 0) {
          step(path[depth - 1]);
        }
      }
    }

    private void enter(int row) {
      visit[row] = ++visits;
      earliest[row] = visits;
      path[depth++] = row;
      unplaced[pending++] = row;
    }

    private void step(int row) {
      if (linksFollowed[row] == links.size()) {
        leave(row);
        return;
      }
      int parent = links.get(linksFollowed[row])[row];
      if (parent != NO_PARENT && visit[parent] == 0) {
        enter(parent);
        return;
      }
      if (parent != NO_PARENT) {
        earliest[row] = Math.min(earliest[row], earliest[parent]);
      }
      linksFollowed[row]++;
    }

    private void leave(int row) {
      depth--;
      if (earliest[row] < visit[row]) {
        return;
      }
      int first = placed;
      while (earliest[row] != PLACED) {
        int member = unplaced[--pending];
        earliest[member] = PLACED;
        rows[placed++] = member;
      }
      Arrays.sort(rows, first, placed);
      insideKnot.set(first + 1, placed);
    }
  }
}
