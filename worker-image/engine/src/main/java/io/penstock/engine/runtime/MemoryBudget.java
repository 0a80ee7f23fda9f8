package io.penstock.engine.runtime;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Bytes;
import io.penstock.job.Reason;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Shares the heap among a worker's threads, so that memory follows neither the table's size nor its
 * rows'.
 */
public final class MemoryBudget {
  private static final long MB = 1 << 20;

  private final int batchBytes;
  private final int bufferBytes;
  private final long largestRow;
  private final Semaphore largeRowTurn = new Semaphore(1, true);

  public MemoryBudget(long heapBytes, int threads) {
    long share = heapBytes / 16 / threads;

    this.batchBytes = (int) Math.min(MB, share / 2);
    this.bufferBytes = (int) Math.min(8 * MB, share);
    this.largestRow = Math.min(256, heapBytes / 24 / MB) * MB;
  }

  /** What one of a thread's buffers may take. */
  public int bufferBytes() {
    return bufferBytes;
  }

  public int batchBytes() {
    return batchBytes;
  }

  public void checkRow(long bytes) {
    if (bytes > largestRow) {
      throw tooLarge("a row has " + Math.ceil(10.0 * (double) bytes / MB) / 10 + " MB of values");
    }
  }

  public Failure tooLarge(String finding) {
    return Failure.permanent(
        Reason.RowTooLarge,
        String.format(
            "%s, and this worker takes rows up to %s MB (a 24th of its heap, 256 MB at most); raise"
                + " spec.worker.memory, or -Xmx in JAVA_OPTS, or lower channel.concurrency",
            finding, largestRow / MB));
  }

  /** One thread's buffers. Only one thread at a time lets them outgrow its share. */
  public final class Allowance {
    private boolean asked;
    private boolean hasTurn;

    public Bytes newBuffer() {
      return new Bytes(bufferBytes, this::awaitTurn);
    }

    /** To be called once the buffers are cleared. */
    public void release() {
      if (hasTurn) {
        largeRowTurn.release();
      }
      asked = false;
      hasTurn = false;
    }

    private void awaitTurn() {
      if (asked) {
        return;
      }
      asked = true;
      try {
        // The turn's holder may be waiting for a database lock that this thread holds, so the wait
        // ends.
        hasTurn = largeRowTurn.tryAcquire(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw Failure.stopped();
      }
    }
  }
}
