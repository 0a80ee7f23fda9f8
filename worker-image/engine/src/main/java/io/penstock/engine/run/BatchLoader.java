package io.penstock.engine.run;

import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Takes batches through the value checks and into a writer, narrowing a refused one to its bad
 * rows.
 */
final class BatchLoader implements RowWriter.Exceptions {
  private final RowMapper mapper;
  private final boolean parentsMayFollow;
  private final List<Integer> awaitingParents = new ArrayList<>();
  private RowMapper.Rejections rejections = (row, refusal) -> {};
  private long skipped;
  private long dirty;

  /** Parents may follow their children in a table that refers to itself. */
  BatchLoader(RowMapper mapper, boolean parentsMayFollow) {
    this.parentsMayFollow = parentsMayFollow;
    this.mapper = mapper;
  }

  /** Loads a batch. A rejection that throws ends the load at once. */
  Counts load(
      Batch input,
      Map<Integer, Refusal> badRecords,
      RowWriter writer,
      RowMapper.Rejections onRejection) {
    skipped = 0;
    dirty = 0;
    awaitingParents.clear();
    rejections =
        (row, refusal) -> {
          dirty++;
          onRejection.reject(row, refusal);
        };
    try {
      Batch rows = mapper.map(input, badRecords, rejections);
      if (rows.rows() > 0) {
        narrow(rows, writer);
        retryOrphans(rows, writer);
      }
      return new Counts(input.rows() - dirty - skipped, dirty, skipped, 0, mapper.conversions());
    } finally {
      mapper.clear();
    }
  }

  @Override
  public void skipped(int row) {
    skipped++;
    mapper.uncount(row);
  }

  @Override
  public void rejected(int row, Refusal refusal) {
    mapper.uncount(row);
    rejections.reject(mapper.origin(row), refusal);
  }

  /**
   * Sends half as many rows after a refusal and twice as many after a success, so the cost follows
   * the bad rows.
   */
  private void narrow(Batch rows, RowWriter writer) {
    int size = rows.rows();
    for (int from = 0; from < rows.rows(); ) {
      size = Math.min(size, rows.rows() - from);
      Refusal refusal = writer.write(rows, from, from + size, this);
      if (refusal == null) {
        from += size;
        size *= 2;
      } else if (size > 1) {
        size /= 2;
      } else if (refusal.cause() == Cause.ForeignKey && parentsMayFollow) {
        awaitingParents.add(from++);
      } else {
        rejected(from++, refusal);
      }
    }
  }

  /**
   * A row whose parent comes later in its batch fails alone, so it is tried until no more parents
   * arrive.
   */
  private void retryOrphans(Batch rows, RowWriter writer) {
    SortedMap<Integer, Refusal> orphans = new TreeMap<>();
    while (!awaitingParents.isEmpty()) {
      orphans.clear();
      for (int index = awaitingParents.size() - 1; index >= 0; index--) {
        int row = awaitingParents.get(index);
        Refusal refusal = writer.write(rows, row, row + 1, this);
        if (refusal != null) {
          orphans.put(row, refusal);
        }
      }
      boolean anyArrived = orphans.size() < awaitingParents.size();
      awaitingParents.clear();
      if (anyArrived) {
        awaitingParents.addAll(orphans.keySet());
      }
    }
    orphans.forEach(this::rejected);
  }
}
