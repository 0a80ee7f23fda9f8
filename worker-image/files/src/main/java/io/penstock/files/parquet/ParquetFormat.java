package io.penstock.files.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Failure;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import io.penstock.job.Reason;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * Parquet files.
 *
 * @param codec what pages are written with
 * @param threads how many may write at once, and so share the heap
 */
public record ParquetFormat(Compression codec, int threads) implements Format {
  private static final long LARGEST_ROW_GROUP = 48 << 20;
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
    return schemaOf(file).getFields().stream().map(ParquetValues::fieldOf).toList();
  }

  @Override
  public Records read(StoredFile file, Wanted wanted, RecordBuffer into) throws IOException {
    return new ParquetRecords(file.path(), open(file), null, wanted, into);
  }

  @Override
  public Records read(StoredFile file, Slice.Span span, Wanted wanted, RecordBuffer into)
      throws IOException {
    return new ParquetRecords(file.path(), open(file), span, wanted, into);
  }

  /** A span is found again by its rows, since writers get the offsets of row groups wrong. */
  @Override
  public List<Slice.Span> cut(StoredFile file, Cuts cuts) throws IOException {
    List<Slice.Span> spans = new ArrayList<>();
    try (ParquetFileReader reader = open(file)) {
      long from = 0;
      long to = 0;
      long first = 0;
      long end = 0;
      for (BlockMetaData group : reader.getRowGroups()) {
        if (end > first && group.getRowCount() > 0 && cuts.isAt(to - from, end)) {
          spans.add(new Slice.Span(0, from, to, first, end, "", ""));
          from = to;
          first = end;
        }
        to += group.getCompressedSize();
        end += group.getRowCount();
      }
      spans.add(new Slice.Span(0, from, to, first, end, "", ""));
    }
    return spans;
  }

  /** Spark 3 cannot open a folder that has a time of day. */
  @Override
  public ValueType portable(ValueType type) {
    if (type instanceof ValueType.Decimal decimal && decimal.precision() == 0) {
      return ParquetColumn.UNSIZED_DECIMAL;
    }
    return type instanceof ValueType.Time ? ValueType.ANY_TEXT : type;
  }

  @Override
  public Optional<String> typeOf(Column column) {
    return Optional.of(asRead(ParquetColumn.of(column).type()));
  }

  @Override
  public Map<String, String> typesIn(StoredFile file) throws IOException {
    return schemaOf(file).getFields().stream().collect(toMap(Type::getName, ParquetFormat::asRead));
  }

  /** Readers go by the logical type, where there is one. */
  private static String asRead(Type type) {
    return requireNonNullElse(
            type.getLogicalTypeAnnotation(), type.asPrimitiveType().getPrimitiveTypeName())
        .toString();
  }

  @Override
  public RowCheck check(List<Column> columns) {
    List<ParquetColumn> types = columns.stream().map(ParquetColumn::of).toList();
    int[] limited =
        IntStream.range(0, types.size())
            .filter(index -> types.get(index).limit() != null)
            .toArray();
    return (rows, row) -> {
      for (int index : limited) {
        ParquetColumn.Limit limit = requireNonNull(types.get(index).limit());
        if (!rows.isNull(row, index)
            && !limit
                .holds()
                .test(rows.text().array(), rows.start(row, index), rows.end(row, index))) {
          return Refusal.inOwnWords(
              columns.get(index).name(),
              Cause.InvalidValue,
              "Parquet's "
                  + limit.words()
                  + ", or give the column an expression that casts it to text");
        }
      }
      return null;
    };
  }

  @Override
  public RecordWriter write(OutputStream out, List<Column> columns) throws IOException {
    return new ParquetRecordWriter(
        out,
        columns.stream().map(ParquetColumn::of).toList(),
        codec == Compression.NONE
            ? CompressionCodecName.UNCOMPRESSED
            : CompressionCodecName.valueOf(codec.name()),
        Math.min(LARGEST_ROW_GROUP, Runtime.getRuntime().maxMemory() / 8) / threads);
  }

  /** The row groups are copied as they are. */
  @Override
  public void join(List<Part> parts, OutputStream out, boolean anyReader) throws IOException {
    MessageType schema = schemaOf(parts.get(0).file());
    try (ParquetFileWriter joined = ParquetRecordWriter.start(out, schema)) {
      for (Part part : parts) {
        try (ParquetFileReader reader = open(part.file())) {
          if (!reader.getFileMetaData().getSchema().equals(schema)) {
            throw Failure.permanent(
                Reason.SourceChanged,
                "a column's type has changed in the source during this run; set a new runKey");
          }
          reader.appendTo(joined);
        }
      }
      joined.end(Map.of());
    }
  }

  private static MessageType schemaOf(StoredFile file) throws IOException {
    try (ParquetFileReader reader = open(file)) {
      return reader.getFileMetaData().getSchema();
    }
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
