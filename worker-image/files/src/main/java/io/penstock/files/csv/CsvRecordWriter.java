package io.penstock.files.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.files.format.Format;
import io.penstock.files.format.TextOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;

/**
 * Writes rows so that each reads back as it was: whatever could be taken for NULL or for markup
 * gets quotes.
 */
final class CsvRecordWriter implements Format.RecordWriter, QuoteStrategy {
  private static final int PLAIN_BYTES = 64 << 10;

  /**
   * The rows are UTF-8 already, so for such a file each byte passes through the writer as one
   * Latin-1 character.
   */
  private final boolean byteWise;

  private final String byteOrderMark;
  private final String nullValue;

  private final boolean quotes;

  /** Rows that need no quotes and no unescaping, on their way past the library. */
  private final Bytes plain = new Bytes();

  private final byte[] nullBytes;
  private final byte delimiter;
  private final byte quote;
  private boolean writerHoldsRows;
  private final TextOutput out;
  private final CsvWriter writer;
  private final String[] values;
  private final boolean[] nulls;

  CsvRecordWriter(CsvFormat format, TextOutput out, List<String> names) throws IOException {
    this.byteWise =
        format.csv().encoding().equals(UTF_8)
            && format.csv().delimiter().charAt(0) < 0x80
            && format.csv().quote().chars().allMatch(quote -> quote < 0x80);
    this.byteOrderMark = asWritten("\uFEFF");
    this.nullValue = asWritten(format.csv().nullValue());
    this.quotes = !format.csv().quote().isEmpty();
    this.out = out;
    this.nullBytes = nullValue.getBytes(ISO_8859_1);
    this.delimiter = (byte) format.csv().delimiter().charAt(0);
    this.quote = (byte) format.quoteCharacter();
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
      writer.writeRecord(names.stream().map(this::asWritten).toList());
      writer.flush();
      out.endHead(0);
    } else {
      // An encoder may begin with a byte-order mark.
      int mark =
          2 * "a".getBytes(format.csv().encoding()).length
              - "aa".getBytes(format.csv().encoding()).length;
      if (mark > 0) {
        out.endHead(mark);
      }
    }
  }

  @Override
  public void write(Batch rows, int row) throws IOException {
    if (byteWise && appendIfPlain(rows, row)) {
      if (plain.length() > PLAIN_BYTES) {
        flushPlain();
      }
      return;
    }
    flushPlain();
    writerHoldsRows = true;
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
    }
    try {
      writer.writeRecord(values);
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  @Override
  public boolean quoteEmpty(int line, int field) {
    return !nulls[field] && quotes;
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
  public long bytes() {
    return out.bytes();
  }

  @Override
  public long headBytes() {
    return out.headBytes();
  }

  @Override
  public void close() throws IOException {
    flushPlain();
    writer.close();
  }

  /** Most rows are the engine's text with other separators. */
  private boolean appendIfPlain(Batch rows, int row) {
    byte[] data = rows.text().array();
    int start = rows.start(row, 0);
    int end = rows.start(row + 1, 0);
    if (data[start] == (byte) byteOrderMark.charAt(0)
        || (quotes && ByteSearch.find(data, start, end, 1, quote) < end)) {
      return false;
    }
    int before = plain.length();
    for (int column = 0; column < values.length; column++) {
      int from = rows.start(row, column);
      int to = rows.end(row, column);
      if (RowText.isNull(data, from, to)) {
        plain.append(nullBytes, 0, nullBytes.length);
      } else if (from == to
          || ByteSearch.find(data, from, to, 0, '\\') < to
          || ByteSearch.find(data, from, to, 0, delimiter) < to
          || Arrays.equals(data, from, to, nullBytes, 0, nullBytes.length)) {
        plain.truncate(before);
        return false;
      } else {
        plain.append(data, from, to);
      }
      plain.append(column == values.length - 1 ? '\n' : delimiter);
    }
    return true;
  }

  /** What the library holds came before. */
  private void flushPlain() throws IOException {
    if (plain.length() > 0) {
      if (writerHoldsRows) {
        writer.flush();
        writerHoldsRows = false;
      }
      out.write(plain.array(), 0, plain.length());
      plain.clear();
    }
  }

  private String asWritten(String text) {
    return byteWise ? new String(text.getBytes(UTF_8), ISO_8859_1) : text;
  }
}
