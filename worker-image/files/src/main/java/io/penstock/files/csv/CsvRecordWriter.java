package io.penstock.files.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.files.format.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows so that each reads back as it was: whatever could be taken for NULL or for markup
 * gets quotes.
 */
final class CsvRecordWriter implements Format.RecordWriter, QuoteStrategy {
  /**
   * The rows are UTF-8 already, so for such a file each byte passes through the writer as one
   * Latin-1 character.
   */
  private final boolean byteWise;

  private final String byteOrderMark;
  private final String nullValue;

  /** What no value may hold if there are no quotes; empty if there are. */
  private final String unquotable;

  private final List<String> names;
  private final @Nullable Charset narrow;
  private final CsvWriter writer;
  private final String[] values;
  private final boolean[] nulls;

  CsvRecordWriter(CsvFormat format, OutputStream out, List<String> names) {
    this.byteWise =
        format.csv().encoding().equals(UTF_8)
            && format.csv().delimiter().charAt(0) < 0x80
            && format.csv().quote().chars().allMatch(quote -> quote < 0x80);
    this.byteOrderMark = asWritten("\uFEFF");
    this.nullValue = asWritten(format.csv().nullValue());
    this.unquotable =
        format.csv().quote().isEmpty()
            ? "\r\n\0" + format.csv().delimiter() + format.quoteCharacter()
            : "";
    this.names = names;
    this.narrow =
        format.csv().encoding().name().startsWith("UTF-") ? null : format.csv().encoding();
    this.values = new String[names.size()];
    this.nulls = new boolean[names.size()];
    this.writer =
        CsvWriter.builder()
            .fieldSeparator(format.csv().delimiter().charAt(0))
            .quoteCharacter(format.quoteCharacter())
            .commentCharacter('\0')
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(this)
            .build(out, byteWise ? ISO_8859_1 : format.csv().encoding());
    if (format.csv().header()) {
      if (!names.stream().allMatch(this::survives)) {
        throw Failure.mismatch(
            "a column's name cannot be written in "
                + format.csv().encoding()
                + "; rename it in spec.columns, or set another csv.encoding");
      }
      writer.writeRecord(names.stream().map(this::asWritten).toList());
    }
  }

  @Override
  public @Nullable Refusal write(Batch rows, int row) throws IOException {
    for (int column = 0; column < values.length; column++) {
      String value =
          rows.isNull(row, column)
              ? null
              : RowText.text(
                  rows.text().array(),
                  rows.start(row, column),
                  rows.end(row, column),
                  byteWise ? ISO_8859_1 : UTF_8);
      nulls[column] = value == null;
      values[column] = requireNonNullElse(value, nullValue);
      if (!unquotable.isEmpty() && StringUtils.containsAny(values[column], unquotable)) {
        return Refusal.inOwnWords(
            names.get(column),
            Cause.InvalidValue,
            "the value holds the delimiter or a line break; set destination.files.csv.quote");
      }
      if (!survives(values[column])) {
        return Refusal.inOwnWords(
            names.get(column),
            Cause.InvalidValue,
            "the value has a character that destination.files.csv.encoding lacks");
      }
    }
    try {
      writer.writeRecord(values);
      return null;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  @Override
  public boolean quoteEmpty(int line, int field) {
    return !nulls[field] && unquotable.isEmpty();
  }

  /**
   * Readers take a leading U+FEFF for a byte-order mark, and PostgreSQL takes \. for the end of the
   * data.
   */
  @Override
  public boolean quoteValue(int line, int field, String value) {
    return quoteEmpty(line, field)
        && (value.equals(nullValue)
            || (field == 0 && (value.startsWith(byteOrderMark) || value.equals("\\."))));
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private String asWritten(String text) {
    return byteWise ? new String(text.getBytes(UTF_8), ISO_8859_1) : text;
  }

  /** Some encodings take a character and give back a similar one. */
  private boolean survives(String value) {
    return narrow == null || new String(value.getBytes(narrow), narrow).equals(value);
  }
}
