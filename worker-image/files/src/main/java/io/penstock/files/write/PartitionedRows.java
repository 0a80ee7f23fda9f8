package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.Spool;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.files.format.Format;
import io.penstock.files.format.Partitions;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a slice's rows by their partitions, through a temporary file, so that only one piece is
 * ever open.
 */
final class PartitionedRows implements Closeable {
  /** Of one table in one run. */
  static final int MOST_PARTITIONS = 10_000;

  /** Each slice has a piece for each of its partitions. */
  private static final int MOST_PIECES = 250_000;

  private static final int LONGEST_NAME_BYTES = 255;
  private static final int MOST_BYTES_IN_MEMORY = 2 << 20;
  private static final long MOST_BYTES_SPOOLED = 512 << 20;
  private static final int MOST_CHUNKS_SPOOLED = 200_000;

  private final List<Column> columns;
  private final int[] by;
  private final int[] kept;
  private final int mostPartitions;
  private final PieceWriter writer;
  private final Batch scratch;

  /** Each partition's folder, by its values. */
  private final Map<List<@Nullable String>, String> folders = new HashMap<>();

  private final Map<String, Bytes> inMemory = new HashMap<>();

  /** Where each partition's chunks begin in the spool. */
  private final Map<String, List<Long>> spooled = new TreeMap<>();

  private Spool<byte[]> spool = new Spool<>(Spool.BYTES);
  private int bytesInMemory;

  /**
   * The writer takes the columns that are not partitioned {@code by}. The table has so many slices.
   */
  PartitionedRows(List<Column> columns, int[] by, int slices, PieceWriter writer) {
    this.columns = columns;
    this.by = by;
    this.kept = kept(columns, by);
    this.mostPartitions = Math.min(MOST_PARTITIONS, MOST_PIECES / slices);
    this.writer = writer;
    this.scratch = new Batch(kept.length);
  }

  static int[] kept(List<Column> columns, int[] by) {
    return IntStream.range(0, columns.size())
        .filter(column -> !ArrayUtils.contains(by, column))
        .toArray();
  }

  static Failure tooMany(int most) {
    return Failure.mismatch(
        "the rows have over "
            + most
            + " partitions"
            + (most < MOST_PARTITIONS
                ? " in one slice; set source.splitKey to the first column of"
                    + " destination.files.partitionBy, or partition"
                : "; partition")
            + " by a coarser value, such as the day or the month, which an expression in"
            + " spec.columns can give");
  }

  /** Returns why the row cannot be written, or else null. */
  @Nullable Refusal add(Batch rows, int row, Format.RowCheck check) throws IOException {
    List<@Nullable String> values = new ArrayList<>(by.length);
    for (int column : by) {
      values.add(rows.value(row, column));
    }
    String folder = folders.get(values);
    if (folder == null) {
      List<String> names = new ArrayList<>();
      for (int index = 0; index < by.length; index++) {
        String column = columns.get(by[index]).name();
        names.add(Partitions.nameOf(column, values.get(index)));
        if ("".equals(values.get(index))
            || names.get(index).getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
          return Refusal.inOwnWords(
              column,
              Cause.InvalidValue,
              "a partition's value cannot be empty, nor its folder's name over 255 bytes; give the"
                  + " column an expression, such as NULLIF("
                  + column
                  + ", '')");
        }
      }
      folder = String.join("/", names);
      folders.put(values, folder);
      if (folders.size() > mostPartitions) {
        throw tooMany(mostPartitions);
      }
    }
    scratch.clear();
    for (int column : kept) {
      scratch.copyValue(rows, row, column);
    }
    Refusal refusal = check.refusal(scratch, 0);
    if (refusal == null) {
      keepScratchFor(folder);
    }
    return refusal;
  }

  /** Hands all rows so far to the writer. */
  void flush() throws IOException {
    spill();
    for (Map.Entry<String, List<Long>> partition : spooled.entrySet()) {
      for (long position : partition.getValue()) {
        scratch.clear();
        spool.read(position, 1).forEach(scratch::addRows);
        for (int row = 0; row < scratch.rows(); row++) {
          writer.write(partition.getKey(), scratch, row);
        }
      }
    }
    spooled.clear();
    spool.close();
    spool = new Spool<>(Spool.BYTES);
  }

  @Override
  public void close() {
    spool.close();
  }

  private void keepScratchFor(String folder) throws IOException {
    inMemory
        .computeIfAbsent(folder, same -> new Bytes(Integer.MAX_VALUE, () -> {}))
        .append(scratch.text().array(), 0, scratch.text().length());
    bytesInMemory += scratch.text().length();
    if (bytesInMemory > MOST_BYTES_IN_MEMORY) {
      spill();
      if (spool.size() > MOST_BYTES_SPOOLED || spool.count() > MOST_CHUNKS_SPOOLED) {
        flush();
      }
    }
  }

  private void spill() {
    inMemory.forEach(
        (folder, rows) -> {
          spooled.computeIfAbsent(folder, same -> new ArrayList<>()).add(spool.size());
          spool.add(Arrays.copyOf(rows.array(), rows.length()));
        });
    inMemory.clear();
    bytesInMemory = 0;
  }
}
