package io.penstock.files.csv;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.value.Column;
import io.penstock.files.format.Codecs;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import io.penstock.job.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text, as RFC 4180 has it.
 *
 * @param compression null where each file's name says
 */
public record CsvFormat(FileFormat.Csv csv, @Nullable Compression compression) implements Format {
  /** A character that no text holds, for a file without quotes. */
  private static final char NO_QUOTE = '\uFFFF';

  char quoteCharacter() {
    return csv.quote().isEmpty() ? NO_QUOTE : csv.quote().charAt(0);
  }

  @Override
  public Kind kind() {
    return Kind.DELIMITED;
  }

  @Override
  public String name() {
    return csv.delimiter() == '\t' ? "TSV" : "CSV";
  }

  @Override
  public String extension() {
    return (csv.delimiter() == '\t' ? ".tsv" : ".csv") + requireNonNull(compression).extension();
  }

  @Override
  public boolean namesFields() {
    return csv.header();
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
        this,
        Codecs.wrap(requireNonNull(compression), out),
        columns.stream().map(Column::name).toList());
  }
}
