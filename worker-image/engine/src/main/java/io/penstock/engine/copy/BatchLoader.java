package io.penstock.engine.copy;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.Counts;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Takes batches through the value checks and into a writer, narrowing a refused one to its bad
 * rows.
 */
public final class BatchLoader implements RowWriter.Exceptions {
  private final RowMapper mapper;
  private final int columns;
  private final Supplier<Bytes> buffers;
  private RowMapper.Rejections rejections = (row, refusal) -> {};
  private long skipped;
  private long refused;

  public BatchLoader(List<ColumnPair> columns, ValueRules rules, Supplier<Bytes> buffers) {
    this.mapper = new RowMapper(columns, rules, buffers.get());
    this.buffers = buffers;
    this.columns = columns.size();
  }

  public Batch newBatch() {
    return new Batch(columns, buffers.get());
  }

  /**
   * Loads a batch, and returns the counts of the rows that were not refused. A rejection that
   * throws ends the load at once.
   */
  public Counts load(
      Batch input,
      Map<Integer, Refusal> badRecords,
      RowWriter writer,
      RowMapper.Rejections onRejection) {
    skipped = 0;
    refused = 0;
    rejections =
        (row, refusal) -> {
          refused++;
          onRejection.reject(row, refusal);
        };
    try {
      narrow(mapper.map(input, badRecords, rejections), writer);
      return Counts.ofRows(input.rows() - refused - skipped, 0, skipped).plus(mapper.conversions());
    } finally {
      mapper.clear();
    }
  }

  /**
   * Rows that have passed the checks before, as they are written. They are valid until the next
   * call.
   */
  public Batch convert(Batch checked) {
    return mapper.map(
        checked,
        Map.of(),
        (row, refusal) -> {
          throw new IllegalStateException();
        });
  }

  /** The counts of such rows, once they are written. */
  public Counts count(Batch checked) {
    return Counts.ofRows(convert(checked).rows(), 0, 0).plus(mapper.conversions());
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
      } else {
        rejected(from++, refusal);
      }
    }
  }
}
