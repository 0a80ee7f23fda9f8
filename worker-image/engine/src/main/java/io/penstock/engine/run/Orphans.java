package io.penstock.engine.run;

import io.penstock.engine.connector.Reject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows of a slice that wait for their parents in the same table, in chunks of about a batch.
 */
final class Orphans implements AutoCloseable {
  private record Chunk(long position, int rows) {}

  private final RejectSpool spool = new RejectSpool();
  private final Deque<Chunk> chunks = new ArrayDeque<>();
  private final int chunkBytes;

  Orphans(int chunkBytes) {
    this.chunkBytes = chunkBytes;
  }

  void add(Reject row) {
    boolean full = chunks.isEmpty() || spool.size() - chunks.getFirst().position > chunkBytes;
    Chunk chunk = full ? new Chunk(spool.size(), 0) : chunks.removeFirst();
    chunks.addFirst(new Chunk(chunk.position, chunk.rows + 1));
    spool.add(row);
  }

  long count() {
    return spool.count();
  }

  /** Visits the last chunk first: a parent that came late is further on. */
  void forEachChunk(Consumer<List<Reject>> visit) {
    chunks.forEach(chunk -> visit.accept(spool.read(chunk.position, chunk.rows).toList()));
  }

  @Override
  public void close() {
    spool.close();
  }
}
