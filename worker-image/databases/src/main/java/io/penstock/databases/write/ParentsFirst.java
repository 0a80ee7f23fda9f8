package io.penstock.databases.write;

import io.penstock.databases.destination.WritePlan;
import io.penstock.engine.Failure;
import io.penstock.engine.copy.Bisection;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Writes one slice of a table that refers to itself so that each row comes after its parent. Unlike
 * a staging table, that needs no privilege, and a trigger sees the rows one by one.
 */
public final class ParentsFirst implements TableWriter {
  private static final int BATCH_BYTES = 1 << 20;
  private static final int HEAP_BYTES_A_ROW = 200;
  private static final Set<Cause> MAY_WANT_A_PARENT =
      Set.of(Cause.ForeignKey, Cause.RefusedByTrigger);
  private static final Refusal AFTER_A_REFUSED_ROW =
      new Refusal(null, Cause.ForeignKey, "it follows a row that was refused");

  private final WritePlan plan;
  private final TableWriter direct;
  private final Optional<TableWriter> staging;
  private final long mostWaiting;
  private WaitingRows waiting;
  private boolean overflowed;
  private Counts changes = Counts.ZERO;

  /** {@code staging} takes the rows that no order helps, and those that are too many to sort. */
  public ParentsFirst(
      WritePlan plan, TableWriter direct, Optional<TableWriter> staging, int threads) {
    this.plan = plan;
    this.direct = direct;
    this.staging = staging;
    this.mostWaiting = Runtime.getRuntime().maxMemory() / threads / HEAP_BYTES_A_ROW;
    this.waiting = new WaitingRows(plan);
  }

  @Override
  public Result write(Batch batch, int from, int to) {
    if (overflowed) {
      return staging.orElseThrow().write(batch, from, to);
    }
    if (waiting.count() == 0) {
      Result result = direct.write(batch, from, to);
      if (!(result instanceof Refused refused
          && MAY_WANT_A_PARENT.contains(refused.refusal().cause()))) {
        return result;
      }
    }
    IntStream.range(from, to).forEach(row -> waiting.add(batch, row));
    if (waiting.count() >= mostWaiting) {
      writeThoseThatCan();
      overflowed = waiting.count() > mostWaiting / 2;
    }
    if (overflowed && staging.isEmpty()) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          "over "
              + mostWaiting / 2
              + " rows of "
              + plan.table().name()
              + " come before their parents; grant the login the right to create temporary tables,"
              + " or raise spec.worker.memory, then retry");
    }
    return Written.all();
  }

  @Override
  public Optional<String> binaryFormat() {
    return direct.binaryFormat();
  }

  @Override
  public Counts settle(LateRejects rejects) {
    // Another pass finds the parents that only the server takes for equal.
    for (int before = Integer.MAX_VALUE; !overflowed && waiting.count() < before; ) {
      before = waiting.count();
      writeThoseThatCan();
    }
    TableWriter last = staging.orElse(direct);
    Batch one = new Batch(plan.columns().size());
    inBatches(
        IntStream.range(0, waiting.count()).toArray(),
        (batch, rows) -> {
          if (!rejects.areTooMany()) {
            count(Bisection.write(last, batch, Long.MAX_VALUE))
                .forEach(
                    (row, refusal) -> {
                      one.clear();
                      one.copyRow(batch, row);
                      rejects.add(
                          one,
                          staging.isEmpty() && refusal.cause() == Cause.ForeignKey
                              ? Refusal.inOwnWords(
                                  refusal.column(),
                                  Cause.ForeignKey,
                                  "its parent is missing, or rows refer to each other and the login"
                                      + " may not create temporary tables")
                              : refusal);
                      changes = changes.plus(Counts.ofRows(-1, 1, 0));
                    });
          }
        });
    return changes.plus(last.settle(rejects));
  }

  @Override
  public void prepare() {
    direct.prepare();
  }

  @Override
  public void close() {
    waiting.close();
    direct.close();
  }

  /** The rows that are refused go on waiting, in the order in which they came. */
  private void writeThoseThatCan() {
    BitSet refused = new BitSet();
    inBatches(
        waiting.inOrder(),
        (batch, rows) -> {
          RowWriter sparing =
              (same, from, to) -> {
                boolean hopeless =
                    IntStream.range(from, to)
                        .flatMap(row -> waiting.before(rows[row]))
                        .anyMatch(refused::get);
                Result result =
                    hopeless ? new Refused(AFTER_A_REFUSED_ROW) : direct.write(batch, from, to);
                if (result instanceof Refused && to - from == 1) {
                  refused.set(rows[from]);
                }
                return result;
              };
          count(Bisection.write(sparing, batch, Long.MAX_VALUE))
              .keySet()
              .forEach(row -> refused.set(rows[row]));
        });
    WaitingRows left = new WaitingRows(plan);
    inBatches(
        refused.stream().toArray(),
        (batch, rows) -> IntStream.range(0, rows.length).forEach(row -> left.add(batch, row)));
    waiting.close();
    waiting = left;
  }

  /** Returns the rejected rows. All were counted as written when they began to wait. */
  private Map<Integer, Refusal> count(Written written) {
    int skipped = written.skipped().cardinality();
    changes =
        changes
            .plus(Counts.ofRows(-skipped, 0, skipped))
            .plus(Counts.ofEffects(written.unchanged(), 0, 0));
    return written.rejected();
  }

  private void inBatches(int[] rows, BiConsumer<Batch, int[]> visit) {
    Batch batch = new Batch(plan.columns().size());
    for (int first = 0; first < rows.length; first += batch.rows()) {
      batch.clear();
      while (first + batch.rows() < rows.length && batch.size() < BATCH_BYTES) {
        waiting.appendTo(batch, rows[first + batch.rows()]);
      }
      visit.accept(batch, Arrays.copyOfRange(rows, first, first + batch.rows()));
    }
  }
}
