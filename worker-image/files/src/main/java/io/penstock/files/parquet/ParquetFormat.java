package io.penstock.files.parquet;

import io.penstock.engine.value.Column;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/**
 * Parquet files.
 *
 * @param codec what pages are written with
 * @param threads how many may write at once, and so share the heap
 */
public record ParquetFormat(Compression codec, int threads) implements Format {
  private static final long LARGEST_ROW_GROUP = 64 << 20;
  private static final int PIECE_BYTES = 256 << 10;

  @Override
  public Kind kind() {
    return Kind.TYPED;
  }

  @Override
  public String name() {
    return "Parquet";
  }

  @Override
  public String extension() {
    return ".parquet";
  }

  @Override
  public boolean namesFields() {
    return true;
  }

  @Override
  public boolean mayEndWith(String path, String tail) {
    return tail.equals("PAR1");
  }

  @Override
  public List<Field> fields(StoredFile file) throws IOException {
    try (ParquetFileReader reader = open(file)) {
      return reader.getFileMetaData().getSchema().getFields().stream()
          .map(ParquetValues::fieldOf)
          .toList();
    }
  }

  @Override
  public Records read(StoredFile file, Wanted wanted, RecordBuffer into) throws IOException {
    return new ParquetRecords(file.path(), open(file), wanted, into);
  }

  @Override
  public RecordWriter write(OutputStream out, List<Column> columns, Set<Integer> asText)
      throws IOException {
    return new ParquetRecordWriter(
        out,
        IntStream.range(0, columns.size())
            .mapToObj(index -> ParquetColumn.of(columns.get(index), asText.contains(index)))
            .toList(),
        codec == Compression.NONE
            ? CompressionCodecName.UNCOMPRESSED
            : CompressionCodecName.valueOf(codec.name()),
        Math.min(LARGEST_ROW_GROUP, Runtime.getRuntime().maxMemory() / 8 / threads));
  }

  private static ParquetFileReader open(StoredFile file) throws IOException {
    InputFile input =
        new InputFile() {
          @Override
          public long getLength() {
            return file.size();
          }

          @Override
          public SeekableInputStream newStream() {
            return new DelegatingSeekableInputStream(file) {
              @Override
              public long getPos() {
                return file.position();
              }

              @Override
              public void seek(long position) {
                file.seek(position);
              }

              /**
               * A store's stream may keep the last array that it filled, which must not be a row
               * group.
               */
              @Override
              public void readFully(ByteBuffer into) throws IOException {
                byte[] piece = new byte[Math.min(into.remaining(), PIECE_BYTES)];
                while (into.hasRemaining()) {
                  int length = Math.min(piece.length, into.remaining());
                  readFully(piece, 0, length);
                  into.put(piece, 0, length);
                }
              }
            };
          }
        };
    return ParquetFileReader.open(
        input,
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new PageCodecs())
            .usePageChecksumVerification(true)
            // A page that spans two buffers would be copied, and some writers make pages of 100 MB.
            .withMaxAllocationInBytes(Integer.MAX_VALUE)
            .build());
  }
}
