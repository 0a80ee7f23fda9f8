package io.penstock.engine.parents;

import io.penstock.engine.Failure;
import io.penstock.engine.copy.Bisection;
import io.penstock.engine.copy.Loaded;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.runtime.MemoryBudget;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.Counts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one table's rows in one transaction, so that none is dirty for coming before its parent.
 * From the first such row on, rows wait on disk, and then go in with parents first.
 */
public final class TableLoader implements AutoCloseable {
  /** So much may be put off before it is tried. */
  private static final long MOST_UNTRIED_BYTES = 256 << 20;

  private static final int MOST_IN_A_STRETCH = 10_000;
  private static final Refusal UNTRIED = Refusal.inOwnWords(null, Cause.ForeignKey, "");

  /** Adds the parents that some rows lack. */
  @FunctionalInterface
  public interface Parents {
    Parents NONE = orphans -> false;

    /** Returns whether it found any. */
    boolean add(Batch orphans);
  }

  private final RowMapper mapper;
  private final Supplier<Batch> batches;
  private final WorkerRuntime runtime;
  private final Lineage lineage;
  private final RowWriter writer;
  private final MemoryBudget memory;
  private final Consumer<Reject> reject;
  private final LongSupplier room;
  private Orphans waiting;
  private long triedBytes;
  private Counts counts = Counts.ZERO;

  /**
   * {@code room} says how many more rows may be rejected. Once it is negative, the loader stops
   * writing.
   */
  public TableLoader(
      Lineage lineage,
      RowWriter writer,
      WorkerRuntime runtime,
      Supplier<Bytes> buffers,
      Consumer<Reject> reject,
      LongSupplier room) {
    this.mapper = new RowMapper(lineage.columns(), lineage.rules(), buffers.get());
    this.batches = () -> new Batch(lineage.columns().size(), buffers.get());
    this.lineage = lineage;
    this.writer = writer;
    this.runtime = runtime;
    this.memory = runtime.memory();
    this.reject = reject;
    this.room = room;
    this.waiting = new Orphans(batches.get(), memory.batchBytes());
  }

  /** Of the rows that no longer wait. */
  public Counts counts() {
    return counts;
  }

  public boolean hasWaitingRows() {
    return waiting.count() > 0;
  }

  public void load(
      Batch rows, Map<Integer, Refusal> badRecords, IntFunction<@Nullable String> origins) {
    attempt(rows, badRecords, origins, this::writeOrPutOff, waiting::add);
    if (waiting.count() >= memory.orphans()
        || waiting.bytes() >= MOST_UNTRIED_BYTES + 2 * triedBytes) {
      pass(Parents.NONE, this::keepWhileThereIsRoom);
      triedBytes = waiting.bytes();
    }
  }

  /** Loads the waiting rows that can be. The source must be free for the parents' sake. */
  public void settle(Parents parents) {
    if (lineage.toItself().isEmpty()) {
      pass(parents, this::reject);
      return;
    }
    passWhileRowsArrive();
    if (!parents.equals(Parents.NONE)) {
      pass(parents, this::keep);
      passWhileRowsArrive();
    }
  }

  /** Settles, and rejects the rows that are left. */
  public void finish(Parents parents) {
    settle(parents);
    waiting.chunks().forEach(chunk -> chunk.forEach(this::reject));
  }

  @Override
  public void close() {
    waiting.close();
  }

  /** Finding each orphan would cost a statement, so its neighbours wait with it. */
  private RowWriter.Result writeOrPutOff(Batch rows, int from, int to) {
    RowWriter.Result result =
        hasWaitingRows() ? new RowWriter.Refused(UNTRIED) : writer.write(rows, from, to);
    if (!(result instanceof RowWriter.Refused refused && lineage.mayMend(refused.refusal()))) {
      return result;
    }
    RowWriter.Written none = RowWriter.Written.all();
    IntStream.range(from, to).forEach(row -> none.rejected().put(row, UNTRIED));
    return none;
  }

  /** One is enough, unless the server takes keys for equal that are spelled differently. */
  private void passWhileRowsArrive() {
    for (int before = Integer.MAX_VALUE; waiting.count() < before; ) {
      before = waiting.count();
      pass(Parents.NONE, this::keep);
    }
  }

  /**
   * Tries every waiting row. A refused stretch with knots is halved, until a bad knot stands alone.
   */
  private void pass(Parents parents, Orphans.Taker onOrphan) {
    if (!hasWaitingRows()) {
      return;
    }
    try (Orphans tried = waiting) {
      waiting = new Orphans(batches.get(), memory.batchBytes());
      RowOrder order = lineage.order(tried);
      int size = MOST_IN_A_STRETCH;
      for (int from = 0; from < order.size(); ) {
        int to = order.end(from, size);
        int[] rows = order.rows(from, to);
        Optional<int[]> rest = order.hasKnot(from, to) ? tie(tried, rows) : Optional.of(rows);
        if (rest.isEmpty() && to > order.end(from, 1)) {
          size = rows.length / 2;
        } else {
          tried.chunks(rest.orElse(rows)).forEach(chunk -> retry(chunk, parents).forEach(onOrphan));
          from = to;
          size = Math.min(MOST_IN_A_STRETCH, 2 * size);
        }
      }
    }
  }

  /** Writes rows in one step, and returns those that it left out; nothing if they were refused. */
  private Optional<int[]> tie(Orphans orphans, int[] rows) {
    Optional<BitSet> written =
        runtime.watch(
            () ->
                writer.writeTogether(
                    () ->
                        orphans
                            .chunks(rows)
                            .map(chunk -> mapper.convert(chunk.rows(), Map.of()).rows())
                            .iterator()));
    written.ifPresent(
        places ->
            orphans
                .chunks(places.stream().map(place -> rows[place]).toArray())
                .forEach(
                    chunk ->
                        counts =
                            counts.plus(
                                Loaded.of(
                                        mapper,
                                        mapper.convert(chunk.rows(), Map.of()),
                                        RowWriter.Written.all())
                                    .counts())));
    return written.map(
        places ->
            IntStream.range(0, rows.length)
                .filter(place -> !places.get(place))
                .map(place -> rows[place])
                .toArray());
  }

  /** Returns the rows that still lack a parent. */
  private Orphans.Chunk retry(Orphans.Chunk chunk, Parents parents) {
    Orphans.Chunk refused = refusedAmong(chunk);
    return refused.rows().rows() > 0 && parents.add(refused.rows())
        ? refusedAmong(refused)
        : refused;
  }

  private Orphans.Chunk refusedAmong(Orphans.Chunk chunk) {
    Orphans.Chunk refused = new Orphans.Chunk(batches.get(), new ArrayList<>());
    attempt(
        chunk.rows(), Map.of(), row -> chunk.refusals().get(row).origin(), writer, refused::add);
    return refused;
  }

  private void attempt(
      Batch rows,
      Map<Integer, Refusal> badRecords,
      IntFunction<@Nullable String> origins,
      RowWriter into,
      Orphans.Taker onOrphan) {
    RowMapper.Converted converted = mapper.convert(rows, badRecords);
    // Rows that only wait are among the rejected, so a batch is never cut short.
    Loaded loaded =
        Loaded.of(
            mapper,
            converted,
            Bisection.write(
                into, converted.rows(), room.getAsLong() < 0 ? -1 : Long.MAX_VALUE, runtime));
    loaded
        .rejected()
        .forEach(
            (row, refusal) -> {
              Orphans.Taker taker = lineage.mayMend(refusal) ? onOrphan : this::reject;
              taker.add(rows, row, refusal.at(origins.apply(row)));
            });
    counts = counts.plus(loaded.counts());
  }

  private void keep(Batch rows, int row, Refusal refusal) {
    waiting.add(rows, row, refusal);
  }

  /** So many parents in other tables are not late, but left out. */
  private void keepWhileThereIsRoom(Batch rows, int row, Refusal refusal) {
    if (waiting.count() < memory.orphans() / 2) {
      keep(rows, row, refusal);
    } else if (lineage.toItself().isEmpty()) {
      reject(rows, row, refusal);
    } else {
      throw Failure.mismatch(
          "more than "
              + memory.orphans() / 2
              + " rows come long before their parents in a table that refers to itself; drop that"
              + " foreign key in preSql and add it again in postSql, or raise spec.worker.memory");
    }
  }

  private void reject(Batch rows, int row, Refusal refusal) {
    counts = counts.plus(Counts.ofRows(0, 1, 0));
    reject.accept(new Reject(refusal, rows.exactValues(row)));
  }
}
