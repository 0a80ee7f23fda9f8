package io.penstock.engine.rows;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Rows of {@link RowText} in one reused buffer: tabs between values, and a newline after each row.
 */
public final class Batch {
  private static final Hasher128 FINGERPRINTS = Hashing.xxh3_128(new Random().nextLong());

  private final int columns;
  private final Bytes text;
  private final boolean binary;

  /** For each value, where the tab or newline after it is. */
  private int[] ends = new int[64];

  private int values;
  private int rows;
  private int column;

  public Batch(int columns) {
    this(columns, new Bytes(4 << 20, () -> {}));
  }

  public Batch(int columns, Bytes text) {
    this(columns, text, false);
  }

  private Batch(int columns, Bytes text, boolean binary) {
    this.binary = binary;
    this.columns = columns;
    this.text = text;
  }

  /** For rows in a format that only their two ends read. Each is one value. */
  public static Batch binary(Bytes buffer) {
    return new Batch(1, buffer, true);
  }

  public boolean isBinary() {
    return binary;
  }

  public int columns() {
    return columns;
  }

  /** The complete rows. */
  public int rows() {
    return rows;
  }

  /** The buffer. A reader appends a value to it and then calls {@link #endValue}. */
  public Bytes text() {
    return text;
  }

  /** The memory that its rows take. */
  public long size() {
    return text.length() + (long) Integer.BYTES * values;
  }

  /** Makes room for so many more rows and bytes of text at once. */
  public void reserve(int moreRows, int bytes) {
    text.reserve(bytes);
    if (ends.length < values + moreRows * columns) {
      ends = Arrays.copyOf(ends, values + moreRows * columns);
    }
  }

  public int start(int row, int index) {
    int value = row * columns + index;
    return value == 0 ? 0 : ends[value - 1] + 1;
  }

  public int end(int row, int index) {
    return ends[row * columns + index];
  }

  public boolean isNull(int row, int index) {
    return RowText.isNull(text.array(), start(row, index), end(row, index));
  }

  public @Nullable String value(int row, int index) {
    return isNull(row, index)
        ? null
        : RowText.text(text.array(), start(row, index), end(row, index));
  }

  public List<@Nullable String> values(int row) {
    List<@Nullable String> all = new ArrayList<>(columns);
    for (int index = 0; index < columns; index++) {
      all.add(value(row, index));
    }
    return all;
  }

  /** A row's values with every byte, whether or not it is {@link Undecodable}. */
  public List<@Nullable String> exactValues(int row) {
    List<@Nullable String> all = values(row);
    for (int index = 0; index < columns; index++) {
      String value = all.get(index);
      if (value != null && value.indexOf('\uFFFD') >= 0) {
        all.set(
            index,
            Undecodable.decode(RowText.unescape(text.array(), start(row, index), end(row, index))));
      }
    }
    return all;
  }

  /** Adds one of {@link #exactValues}. */
  public void addExact(@Nullable String value) {
    if (value == null) {
      add(null);
      return;
    }
    byte[] bytes = Undecodable.encode(value);
    RowText.appendEscaped(text, bytes, 0, bytes.length);
    endValue();
  }

  public void add(@Nullable String value) {
    if (value == null) {
      RowText.appendNull(text);
    } else {
      RowText.appendEscaped(text, value);
    }
    endValue();
  }

  public void endValue() {
    text.append(column == columns - 1 ? '\n' : '\t');
    markEnd(text.length() - 1);
  }

  /** Notes the separator of the next value, for a reader that appended whole rows. */
  public void markEnd(int position) {
    if (values == ends.length) {
      ends = Arrays.copyOf(ends, values * 2);
    }
    ends[values++] = position;
    if (++column == columns) {
      column = 0;
      rows++;
    }
  }

  /** Copies one value, which may have another place here. */
  public void copyValue(Batch source, int row, int index) {
    text.append(source.text.array(), source.start(row, index), source.end(row, index));
    endValue();
  }

  /** Copies a run of a row's values, which must end the row here if and only if it does there. */
  public void copyValues(Batch source, int row, int from, int to) {
    if (from == to) {
      return;
    }
    int start = source.start(row, from);
    int shift = text.length() - start;
    text.append(source.text.array(), start, source.end(row, to - 1) + 1);
    for (int index = from; index < to; index++) {
      markEnd(source.end(row, index) + shift);
    }
  }

  public void copyRow(Batch source, int row) {
    copyValues(source, row, 0, columns);
  }

  /** The text of the rows from one index up to another, for {@link #addRows}. */
  public byte[] textOf(int from, int to) {
    return Arrays.copyOfRange(text.array(), start(from, 0), start(to, 0));
  }

  public void addRows(byte[] more) {
    int base = text.length();
    text.append(more, 0, more.length);
    for (int index = 0; index < more.length; index++) {
      if (more[index] == '\t' || more[index] == '\n') {
        markEnd(base + index);
      }
    }
  }

  /** Equal for rows that have the same bytes in some columns. */
  public long hash(int row, int[] among) {
    byte[] data = text.array();
    long hash = 0;
    for (int index : among) {
      for (int at = start(row, index), end = end(row, index); at < end; at++) {
        hash = (hash ^ data[at]) * 0x9E3779B97F4A7C15L + 1;
      }
      hash ^= hash >>> 29;
    }
    return hash;
  }

  public void dropUnfinishedRow() {
    values = rows * columns;
    column = 0;
    text.truncate(start(rows, 0));
  }

  public void clear() {
    values = 0;
    rows = 0;
    column = 0;
    text.clear();
  }

  /** A hash of one row's bytes that is long enough to stand for them. */
  public HashValue128 fingerprint(int row) {
    int start = start(row, 0);
    return FINGERPRINTS.hashBytesTo128Bits(text.array(), start, start(row + 1, 0) - start);
  }
}
