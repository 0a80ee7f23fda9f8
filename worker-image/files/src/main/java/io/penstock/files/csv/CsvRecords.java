package io.penstock.files.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.penstock.engine.value.Cause;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.TextInput;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Takes fields from the parser straight into the record buffer, with no String for each. */
final class CsvRecords extends CsvCallbackHandler<Boolean> implements Format.Records {
  private static final int MOST_FIELDS = 16_384;

  private static final int UNWANTED = -1;

  /** A column without a name, such as a spreadsheet leaves at the end. It must be empty. */
  private static final int NAMELESS = -2;

  private final CsvFormat format;
  private final String path;
  private final TextInput input;
  private final RecordBuffer record;
  private final char[] nullValue;
  private final @Nullable Escapes escapes;
  private final CsvReader<Boolean> parser;
  private final Iterator<Boolean> records;

  /** For each of a record's fields, its index among the wanted ones. */
  private int[] targets = new int[0];

  private @Nullable List<String> collected;
  private int fields;

  /** Whether all of the record's fields so far are blank and have no quotes. */
  private boolean empty;

  private long skipped;

  CsvRecords(CsvFormat format, StoredFile file, RecordBuffer record) throws IOException {
    this.format = format;
    this.path = file.path();
    this.input = new TextInput(file, format.compression(), format.csv().encoding());
    this.record = record;
    this.nullValue = format.csv().nullValue().toCharArray();
    this.escapes = format.csv().escape().isEmpty() ? null : new Escapes(input, format);
    this.parser = format.parser().build(this, escapes == null ? input : escapes);
    try {
      parser.skipLines(format.csv().skipLines());
    } catch (CsvParseException e) {
      throw new EOFException("it has fewer lines than csv.skipLines");
    }
    this.records = parser.iterator();
  }

  /**
   * The fields of the first line that is not blank; none if there is no such line and none is
   * needed.
   */
  List<String> firstLine() throws IOException {
    List<String> line = new ArrayList<>();
    collected = line;
    while (line.stream().allMatch(String::isBlank) && (format.csv().header() || line.size() < 2)) {
      line.clear();
      if (!advance()) {
        break;
      }
    }
    collected = null;
    if (format.csv().header() && line.isEmpty()) {
      throw new EOFException("it is empty, and so has no header");
    }
    if (format.csv().header() && line.stream().anyMatch(name -> name.indexOf(0) >= 0)) {
      throw new IOException(
          "its first line is no "
              + format.csv().encoding()
              + " text; set source.files.csv.encoding, such as UTF-16, windows-1252 or GBK");
    }
    return line;
  }

  long linesBeforeTheFirst() throws IOException {
    if (format.csv().header()) {
      firstLine();
    }
    return advance() ? record.position() - 1 : Long.MAX_VALUE;
  }

  void choose(Wanted wanted) throws IOException {
    List<String> names =
        format.csv().header()
            ? firstLine()
            : IntStream.rangeClosed(1, wanted.width()).mapToObj(String::valueOf).toList();
    int[] places = wanted.placesIn(path, names, false);
    targets =
        names.stream()
            .mapToInt(
                name -> wanted.known() != null && Wanted.trim(name).isEmpty() ? NAMELESS : UNWANTED)
            .toArray();
    for (int index = 0; index < places.length; index++) {
      targets[places[index]] = index;
    }
  }

  @Override
  public boolean next() throws IOException {
    while (true) {
      if (!advance()) {
        return false;
      }
      if (!empty || targets.length == 1 || (fields > 1 && format.csv().keepsEmptyRows())) {
        break;
      }
      skipped += fields > 1 ? 1 : 0;
    }
    if (fields < targets.length && input.endedAbruptly()) {
      throw new EOFException(
          String.format(
              "it ends in the middle of a record, after %s of %s fields", fields, targets.length));
    }
    if (fields != targets.length) {
      record.refuse(
          null,
          Cause.BadRecord,
          "the record has "
              + fields
              + " fields instead of "
              + targets.length
              + "; put quotes around values that hold the separator, or set delimiter or skipLines"
              + " in source.files.csv"
              + (format.csv().header() ? "" : ", or list the file's fields in spec.columns"));
    }
    return true;
  }

  @Override
  public long skipped() {
    return skipped;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  /** The parser's own words may quote a character of a value. */
  private boolean advance() throws IOException {
    try {
      return records.hasNext() && records.next();
    } catch (CsvParseException e) {
      Throwable root = ExceptionUtils.getRootCause(e);
      if (!(root instanceof CsvParseException)) {
        throw e;
      }
      throw new IOException(
          "the record at line "
              + record.position()
              + (String.valueOf(root.getMessage()).startsWith("Unclosed")
                  ? " opens a quote that is never closed"
                  : " has text after a closing quote, or a quote that is not closed")
              + "; double each quote inside a value, or set delimiter, quote or escape in"
              + " source.files.csv");
    }
  }

  @Override
  protected void beginRecord(long line) {
    record.begin(line);
    input.beginRecord();
    fields = 0;
    empty = true;
  }

  @Override
  protected void addField(char[] chars, int offset, int length, boolean quoted) {
    int from = offset;
    int to = offset + length;
    if (empty || format.csv().trim()) {
      int first = from;
      while (first < to && chars[first] <= ' ') {
        first++;
      }
      empty &= first == to && !quoted;
      if (format.csv().trim() && !quoted) {
        from = first;
        while (to > from && chars[to - 1] <= ' ') {
          to--;
        }
      }
    }
    int target = fields < targets.length ? targets[fields] : UNWANTED;
    if (++fields > MOST_FIELDS) {
      throw new UncheckedIOException(
          new IOException("a record has more than " + MOST_FIELDS + " fields"));
    }
    boolean isNull =
        !quoted
            && (Arrays.equals(chars, from, to, nullValue, 0, nullValue.length)
                || (escapes != null && escapes.isNull(chars, from, to)));
    to = escapes == null || isNull ? to : escapes.undo(chars, from, to);
    if (collected != null) {
      collected.add(new String(chars, from, to - from));
    } else if (target >= 0 && !isNull) {
      record.set(target, chars, from, to);
    } else if (target == NAMELESS && from < to) {
      record.refuse(
          null,
          Cause.BadRecord,
          "field "
              + fields
              + " has a value but no name in the header; name it, or set source.files.csv.skipLines"
              + " if the first line is a title");
    }
  }

  /** In a file of one column, a blank line is that column's empty field. */
  @Override
  protected void setEmpty() {
    addField(nullValue, 0, targets.length == 1 ? nullValue.length : 0, false);
  }

  @Override
  protected void setComment(char[] chars, int offset, int length) {
    throw new IllegalStateException("comments are switched off");
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return fields;
  }

  @Override
  protected Boolean buildRecord() {
    return true;
  }
}
