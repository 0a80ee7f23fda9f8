package io.penstock.files.parquet;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.rows.Batch;
import io.penstock.files.format.Format;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Hands rows to the Parquet library. */
final class ParquetRecordWriter implements Format.RecordWriter {
  /**
   * The library adds up all its buffers to tell a file's size, so it is asked only after so much
   * more text.
   */
  private static final int BYTES_BETWEEN_MEASURES = 32 << 10;

  /** Smaller than usual, so that a page dies young and a useless dictionary is given up early. */
  private static final int PAGE_BYTES = 256 << 10;

  private record Row(Batch batch, int index) {}

  private final List<ParquetColumn> columns;
  private final ParquetWriter<Row> writer;
  private long measured;
  private long sinceMeasured;

  ParquetRecordWriter(
      OutputStream out, List<ParquetColumn> columns, CompressionCodecName codec, long rowGroupBytes)
      throws IOException {
    this.columns = columns;
    this.writer =
        new Builder(new Output(out))
            .withConf(new PlainParquetConfiguration())
            .withCodecFactory(new PageCodecs())
            .withCompressionCodec(codec)
            .withRowGroupSize(rowGroupBytes)
            .withPageSize(PAGE_BYTES)
            .withDictionaryPageSize(PAGE_BYTES)
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(100)
            .withStatisticsTruncateLength(64)
            .build();
  }

  @Override
  public void write(Batch rows, int row) throws IOException {
    writer.write(new Row(rows, row));
    sinceMeasured += rows.start(row + 1, 0) - rows.start(row, 0);
    if (sinceMeasured > BYTES_BETWEEN_MEASURES) {
      measured = writer.getDataSize();
      sinceMeasured = 0;
    }
  }

  @Override
  public long bytes() {
    return measured;
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private final class Rows extends WriteSupport<Row> {
    private @Nullable RecordConsumer consumer;

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    public WriteContext init(Configuration unused) {
      return new WriteContext(
          new MessageType("row", columns.stream().map(ParquetColumn::type).toList()), Map.of());
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
      return init(new Configuration());
    }

    @Override
    public void prepareForWrite(RecordConsumer newConsumer) {
      consumer = newConsumer;
    }

    @Override
    public void write(Row row) {
      Batch batch = row.batch;
      RecordConsumer out = requireNonNull(consumer);
      out.startMessage();
      for (int index = 0; index < columns.size(); index++) {
        if (!batch.isNull(row.index, index)) {
          String name = columns.get(index).type().getName();
          out.startField(name, index);
          columns
              .get(index)
              .writer()
              .write(
                  batch.text().array(),
                  batch.start(row.index, index),
                  batch.end(row.index, index),
                  out);
          out.endField(name, index);
        }
      }
      out.endMessage();
    }
  }

  private final class Builder extends ParquetWriter.Builder<Row, Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    protected WriteSupport<Row> getWriteSupport(Configuration unused) {
      return new Rows();
    }

    @Override
    protected WriteSupport<Row> getWriteSupport(ParquetConfiguration unused) {
      return new Rows();
    }
  }

  record Output(OutputStream out) implements OutputFile {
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
