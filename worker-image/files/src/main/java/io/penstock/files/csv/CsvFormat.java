package io.penstock.files.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.penstock.engine.Failure;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.LineCutter;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.TextInput;
import io.penstock.files.format.TextOutput;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import io.penstock.job.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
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
    return csv.delimiter().equals("\t") ? "TSV" : "CSV";
  }

  @Override
  public String extension() {
    return (csv.delimiter().equals("\t") ? ".tsv" : ".csv")
        + requireNonNull(compression).extension();
  }

  @Override
  public boolean namesFields() {
    return csv.header();
  }

  @Override
  public Map<String, String> examine(StoredFile file, List<String> names) throws IOException {
    return CsvLayout.of(this, file, names);
  }

  @Override
  public CsvFormat with(Map<String, String> found) {
    return new CsvFormat(csv.with(found), compression);
  }

  /** A parser that leaves a record's width to its caller. */
  CsvReader.CsvReaderBuilder parser() {
    return CsvReader.builder()
        .fieldSeparator(csv.delimiter())
        .quoteCharacter(quoteCharacter())
        .skipEmptyLines(false)
        .allowUnclosedQuote(false)
        .trimWhitespacesAroundQuotes(csv.trim())
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(Integer.MAX_VALUE - 8);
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

  /** A line break after an escape ends no record. */
  @Override
  public List<Slice.Span> cut(StoredFile file, Cuts cuts) throws IOException {
    if (!TextInput.isPlain(file, compression) || !csv.escape().isEmpty()) {
      return List.of();
    }
    long head;
    try (CsvRecords records = new CsvRecords(this, file, new RecordBuffer(List.of()))) {
      head = records.linesBeforeTheFirst();
    }
    return LineCutter.cut(
        file, new LineCutter.Lines(csv.encoding(), head, csv.delimiter(), csv.quote(), ""), cuts);
  }

  @Override
  public RowCheck check(List<Column> columns) {
    String unquotable = csv.quote().isEmpty() ? "\r\n\0" + csv.delimiter() + NO_QUOTE : "";
    int checked = unquotable.isEmpty() && isUnicode() ? 0 : columns.size();
    return (rows, row) -> {
      for (int column = 0; column < checked; column++) {
        String value = requireNonNullElse(rows.value(row, column), csv.nullValue());
        if (StringUtils.containsAny(value, unquotable)) {
          return Refusal.inOwnWords(
              columns.get(column).name(),
              Cause.InvalidValue,
              "the value holds the delimiter or a line break; set destination.files.csv.quote");
        }
        if (!survives(value)) {
          return Refusal.inOwnWords(
              columns.get(column).name(),
              Cause.InvalidValue,
              "the value has a character that destination.files.csv.encoding lacks");
        }
      }
      return null;
    };
  }

  @Override
  public RecordWriter write(OutputStream out, List<Column> columns) throws IOException {
    List<String> names = columns.stream().map(Column::name).toList();
    if (csv.header() && !names.stream().allMatch(this::survives)) {
      throw Failure.mismatch(
          "a column's name cannot be written in "
              + csv.encoding()
              + "; rename it in spec.columns, or set another csv.encoding");
    }
    return new CsvRecordWriter(this, new TextOutput(requireNonNull(compression), out), names);
  }

  @Override
  public void join(List<Part> parts, OutputStream out, boolean anyReader) throws IOException {
    TextOutput.join(requireNonNull(compression), parts, out, anyReader);
  }

  private boolean isUnicode() {
    return csv.encoding().name().startsWith("UTF-");
  }

  /** Some encodings take a character and give back a similar one. */
  private boolean survives(String value) {
    return isUnicode() || new String(value.getBytes(csv.encoding()), csv.encoding()).equals(value);
  }
}
