package io.penstock.files.parquet;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowText;
import io.penstock.files.format.Format;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Hands values to the Parquet library's column writers, since flat rows need no assembly. */
final class ParquetRecordWriter implements Format.RecordWriter {
  /**
   * The library adds up all its buffers to tell a size, so it is asked only after so much more
   * text.
   */
  private static final int BYTES_BETWEEN_MEASURES = 32 << 10;

  /** Smaller than usual, so that a page dies young and a useless dictionary is given up early. */
  private static final int PAGE_BYTES = 256 << 10;

  private static final int SAMPLE_ROWS = 2048;
  private static final int BYTES_OF_A_BOUND = 64;

  private record RowGroup(
      ColumnChunkPageWriteStore pages, ColumnWriteStore values, List<ColumnWriter> writers) {}

  private final List<ParquetColumn> columns;
  private final MessageType schema;
  private final BytesInputCompressor compressor;
  private final long rowGroupBytes;
  private final ParquetFileWriter file;
  private @Nullable RowGroup group;
  private long rowsInGroup;
  private long measured;
  private long sinceMeasured;

  ParquetRecordWriter(
      OutputStream out, List<ParquetColumn> columns, CompressionCodecName codec, long rowGroupBytes)
      throws IOException {
    this.columns = columns;
    this.schema = new MessageType("row", columns.stream().map(ParquetColumn::type).toList());
    this.compressor = new PageCodecs().getCompressor(codec);
    this.rowGroupBytes = rowGroupBytes;
    this.file = start(out, schema);
  }

  static ParquetFileWriter start(OutputStream out, MessageType schema) throws IOException {
    ParquetFileWriter file =
        new ParquetFileWriter(
            new Output(out),
            schema,
            ParquetFileWriter.Mode.CREATE,
            0,
            0,
            null,
            ParquetProperties.builder().withStatisticsTruncateLength(BYTES_OF_A_BOUND).build());
    file.start();
    return file;
  }

  @Override
  public void write(Batch rows, int row) throws IOException {
    RowGroup open = group == null ? beginGroup(rows) : group;
    byte[] data = rows.text().array();
    for (int index = 0; index < columns.size(); index++) {
      int from = rows.start(row, index);
      int to = rows.end(row, index);
      if (RowText.isNull(data, from, to)) {
        open.writers.get(index).writeNull(0, 0);
      } else {
        columns.get(index).writer().write(data, from, to, open.writers.get(index));
      }
    }
    open.values.endRecord();
    rowsInGroup++;
    sinceMeasured += rows.start(row + 1, 0) - rows.start(row, 0);
    if (sinceMeasured > BYTES_BETWEEN_MEASURES) {
      long held = open.values.getBufferedSize();
      measured = file.getPos() + held;
      sinceMeasured = 0;
      if (held >= rowGroupBytes) {
        endGroup(open);
      }
    }
  }

  @Override
  public long bytes() {
    return measured;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (group != null) {
        endGroup(group);
      }
      file.end(Map.of());
    }
  }

  private RowGroup beginGroup(Batch sample) {
    ParquetProperties.Builder settings =
        ParquetProperties.builder()
            .withPageSize(PAGE_BYTES)
            .withDictionaryPageSize(PAGE_BYTES)
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(100)
            .withSizeStatisticsEnabled(false);
    IntStream.range(0, columns.size())
        .filter(index -> hardlyRepeats(sample, index))
        .forEach(index -> settings.withDictionaryEncoding(schema.getFieldName(index), false));
    ParquetProperties properties = settings.build();
    ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            compressor, schema, properties.getAllocator(), BYTES_OF_A_BOUND);
    ColumnWriteStore values = properties.newColumnWriteStore(schema, pages);
    group =
        new RowGroup(
            pages, values, schema.getColumns().stream().map(values::getColumnWriter).toList());
    return group;
  }

  /**
   * The library would find that out too, but only by building a dictionary and throwing it away.
   */
  private static boolean hardlyRepeats(Batch sample, int column) {
    int[] among = {column};
    long[] hashes =
        IntStream.range(0, Math.min(sample.rows(), SAMPLE_ROWS))
            .filter(row -> !sample.isNull(row, column))
            .mapToLong(row -> sample.hash(row, among))
            .sorted()
            .toArray();
    long repeats =
        IntStream.range(1, hashes.length).filter(at -> hashes[at] == hashes[at - 1]).count();
    return hashes.length >= SAMPLE_ROWS / 4 && repeats < hashes.length / 50;
  }

  private void endGroup(RowGroup open) throws IOException {
    group = null;
    try (ColumnChunkPageWriteStore pages = open.pages;
        ColumnWriteStore values = open.values) {
      file.startBlock(rowsInGroup);
      values.flush();
      pages.flushToFileWriter(file);
      file.endBlock();
    }
    rowsInGroup = 0;
  }

  private record Output(OutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      CountingOutputStream counted =
          new CountingOutputStream(new BufferedOutputStream(out, 64 << 10));
      return new DelegatingPositionOutputStream(counted) {
        @Override
        public long getPos() {
          return counted.getByteCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
