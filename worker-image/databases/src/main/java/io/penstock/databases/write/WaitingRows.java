package io.penstock.databases.write;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Spool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of a table that refers to itself, on disk, with what puts parents before their children. */
final class WaitingRows implements AutoCloseable {
  private static final int NONE = -1;

  /** A row follows the latest one whose {@code to} columns equal its own {@code from} columns. */
  private static final class Link {
    final int[] from;
    final int[] to;
    final boolean sameKey;

    Link(int[] from, int[] to, boolean sameKey) {
      this.from = from;
      this.to = to;
      this.sameKey = sameKey;
    }
  }

  private final List<Link> links = new ArrayList<>();
  private final Spool<byte[]> spool = new Spool<>(Spool.BYTES);
  private final int columns;
  private long[] offsets = new long[64];
  private int[][] before = new int[0][];

  WaitingRows(WritePlan plan) {
    this.columns = plan.columns().size();
    List<String> names = plan.names();
    for (TableInfo.ForeignKey key : plan.table().keysTo(plan.table().name())) {
      int[] from = key.columns().stream().mapToInt(names::indexOf).toArray();
      int[] to = key.parentColumns().stream().mapToInt(names::indexOf).toArray();
      int[] copied =
          IntStream.range(0, from.length)
              .filter(part -> from[part] >= 0 && to[part] >= 0)
              .toArray();
      if (copied.length > 0) {
        links.add(
            new Link(
                IntStream.of(copied).map(part -> from[part]).toArray(),
                IntStream.of(copied).map(part -> to[part]).toArray(),
                false));
      }
    }
    int[] key = plan.conflictKey().stream().mapToInt(Integer::intValue).toArray();
    if (key.length > 0) {
      links.add(new Link(key, key, true));
    }
  }

  int count() {
    return (int) spool.count();
  }

  void add(Batch batch, int row) {
    if (count() == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * count());
    }
    offsets[count()] = spool.size();
    spool.add(batch.textOf(row, row + 1));
  }

  void appendTo(Batch batch, int row) {
    spool.read(offsets[row], 1).forEach(batch::addRows);
  }

  /**
   * All rows, each after its parents and after the earlier rows of its key, unless they form a
   * cycle.
   */
  int[] inOrder() {
    before = links.stream().map(this::follow).toArray(int[][]::new);
    int[] order = new int[count()];
    int placed = 0;
    BitSet seen = new BitSet();
    Deque<Integer> path = new ArrayDeque<>();
    for (int first = seen.nextClearBit(0); first < count(); first = seen.nextClearBit(first)) {
      seen.set(first);
      for (path.push(first); !path.isEmpty(); ) {
        OptionalInt next = before(path.element()).filter(row -> !seen.get(row)).findFirst();
        if (next.isPresent()) {
          seen.set(next.getAsInt());
          path.push(next.getAsInt());
        } else {
          order[placed++] = path.pop();
        }
      }
    }
    return order;
  }

  /** The rows that {@link #inOrder} has found one to follow. */
  IntStream before(int row) {
    return Stream.of(before).mapToInt(link -> link[row]).filter(other -> other != NONE);
  }

  @Override
  public void close() {
    spool.close();
  }

  private int[] follow(Link link) {
    Map<Long, Integer> holders = new HashMap<>();
    long[] wanted = new long[count()];
    int[] found = new int[count()];
    Batch one = new Batch(columns);
    int row = 0;
    for (byte[] text : spool.read(0, count())) {
      one.clear();
      one.addRows(text);
      wanted[row] = one.hash(0, link.from);
      found[row] = requireNonNullElse(holders.put(one.hash(0, link.to), row), NONE);
      row++;
    }
    if (!link.sameKey) {
      Arrays.setAll(found, child -> holders.getOrDefault(wanted[child], NONE));
    }
    return found;
  }
}
