package io.penstock.files.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.value.Column;
import io.penstock.files.format.Compression;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text, as RFC 4180 has it.
 *
 * @param quote null if no character is one
 * @param nullValue the field that, without quotes, is NULL
 * @param compression null where each file's name says
 */
public record CsvFormat(
    char delimiter,
    @Nullable Character quote,
    boolean header,
    String nullValue,
    Charset encoding,
    int skipLines,
    boolean trim,
    @Nullable Compression compression)
    implements Format {
  /** A character that no text holds, for a file without quotes. */
  private static final char NO_QUOTE = '\uFFFF';

  char quoteCharacter() {
    return requireNonNullElse(quote, NO_QUOTE);
  }

  @Override
  public Kind kind() {
    return Kind.DELIMITED;
  }

  @Override
  public String name() {
    return delimiter == '\t' ? "TSV" : "CSV";
  }

  @Override
  public String extension() {
    return (delimiter == '\t' ? ".tsv" : ".csv") + requireNonNull(compression).extension();
  }

  @Override
  public boolean namesFields() {
    return header;
  }

  @Override
  public List<Field> fields(StoredFile file) throws IOException {
    try (CsvRecords records = new CsvRecords(this, file, new RecordBuffer(List.of()))) {
      return records.firstLine().stream().map(Field::untyped).toList();
    }
  }

  @Override
  public Records read(StoredFile file, Wanted wanted, RecordBuffer into) throws IOException {
    CsvRecords records = new CsvRecords(this, file, into);
    records.choose(wanted);
    return records;
  }

  @Override
  public RecordWriter write(OutputStream out, List<Column> columns, Set<Integer> asText)
      throws IOException {
    return new CsvRecordWriter(
        this, requireNonNull(compression).wrap(out), columns.stream().map(Column::name).toList());
  }
}
