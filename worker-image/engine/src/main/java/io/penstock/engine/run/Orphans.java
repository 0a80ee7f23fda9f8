package io.penstock.engine.run;

import io.penstock.engine.connector.Reject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows that wait for their parents, on disk, by their number. */
final class Orphans implements AutoCloseable {
  private final RejectSpool spool = new RejectSpool();
  private final int chunkBytes;

  /** Where each row starts, and then where the last one ends. */
  private long[] positions = new long[64];

  Orphans(int chunkBytes) {
    this.chunkBytes = chunkBytes;
  }

  void add(Reject row) {
    spool.add(row);
    if (count() == positions.length) {
      positions = Arrays.copyOf(positions, 2 * count());
    }
    positions[count()] = spool.size();
  }

  int count() {
    return (int) spool.count();
  }

  long bytes() {
    return spool.size();
  }

  /** All of them, as they came. */
  Stream<List<Reject>> chunks() {
    return chunks(IntStream.range(0, count()).toArray());
  }

  /** Some of them, about a batch at a time. A chunk is read when it is reached. */
  Stream<List<Reject>> chunks(int[] rows) {
    List<int[]> chunks = new ArrayList<>();
    long bytes = 0;
    int first = 0;
    for (int index = 0; index < rows.length; index++) {
      bytes += positions[rows[index] + 1] - positions[rows[index]];
      if (bytes >= chunkBytes || index == rows.length - 1) {
        chunks.add(Arrays.copyOfRange(rows, first, index + 1));
        first = index + 1;
        bytes = 0;
      }
    }
    return chunks.stream()
        .map(chunk -> IntStream.of(chunk).mapToObj(row -> spool.at(positions[row])).toList());
  }

  @Override
  public void close() {
    spool.close();
  }
}
