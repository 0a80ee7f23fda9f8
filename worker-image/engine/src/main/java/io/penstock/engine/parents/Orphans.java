package io.penstock.engine.parents;

import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Spool;
import io.penstock.engine.value.Refusal;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows that wait for their parents, on disk, by their number. They keep their bytes, which need not
 * be valid text.
 */
final class Orphans implements AutoCloseable {
  /** Some of them, each with why it waits. */
  record Chunk(Batch rows, List<Refusal> refusals) {
    void add(Batch from, int row, Refusal refusal) {
      rows.copyRow(from, row);
      refusals.add(refusal);
    }

    void forEach(Taker taker) {
      for (int row = 0; row < refusals.size(); row++) {
        taker.add(rows, row, refusals.get(row));
      }
    }
  }

  /** Takes a row of a batch. */
  @FunctionalInterface
  interface Taker {
    void add(Batch rows, int row, Refusal refusal);
  }

  private static final class Row {
    private final Refusal refusal;
    private final byte[] line;

    Row(Refusal refusal, byte[] line) {
      this.refusal = refusal;
      this.line = line;
    }
  }

  private static final Spool.Codec<Row> CODEC =
      new Spool.Codec<>() {
        @Override
        public void write(Row row, DataOutput out) throws IOException {
          RejectSpool.writeRefusal(row.refusal, out);
          out.writeInt(row.line.length);
          out.write(row.line);
        }

        @Override
        public Row read(DataInput in) throws IOException {
          Refusal refusal = RejectSpool.readRefusal(in);
          byte[] line = new byte[in.readInt()];
          in.readFully(line);
          return new Row(refusal, line);
        }
      };

  private final Spool<Row> spool = new Spool<>(CODEC);
  private final Batch buffer;
  private final int chunkBytes;

  /** Where each row starts, and then where the last one ends. */
  private long[] positions = new long[64];

  /** Each chunk is read into the buffer, in place of the one before. */
  Orphans(Batch buffer, int chunkBytes) {
    this.buffer = buffer;
    this.chunkBytes = chunkBytes;
  }

  void add(Batch rows, int row, Refusal refusal) {
    spool.add(new Row(refusal, rows.line(row)));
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
  Stream<Chunk> chunks() {
    return chunks(IntStream.range(0, count()).toArray());
  }

  /** Some of them, about a batch at a time. */
  Stream<Chunk> chunks(int[] rows) {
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
    return chunks.stream().map(this::read);
  }

  @Override
  public void close() {
    buffer.clear();
    spool.close();
  }

  private Chunk read(int[] rows) {
    buffer.clear();
    List<Refusal> refusals = new ArrayList<>();
    for (int number : rows) {
      Row row = spool.read(positions[number], 1).iterator().next();
      buffer.addLine(row.line);
      refusals.add(row.refusal);
    }
    return new Chunk(buffer, refusals);
  }
}
