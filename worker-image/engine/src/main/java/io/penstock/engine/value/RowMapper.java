package io.penstock.engine.value;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.job.Counts;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Checks and converts whole batches for one thread. A batch that needs no change is not copied. */
public final class RowMapper {

  /**
   * The rows to write, valid until {@link #clear}, and by their index in the input those that
   * cannot cross.
   */
  public record Converted(Batch rows, SortedMap<Integer, Refusal> rejected) {}

  private final List<ColumnPair> pairs;
  private final Losses losses;
  private final Converter[] converters;
  private final boolean[] required;
  private final int[] checked;
  private final Batch output;
  private final Bytes value = new Bytes();
  private int[] origins = new int[0];
  private long[] lossesByRow = new long[0];
  private boolean copying;
  private int column;

  public RowMapper(List<ColumnPair> pairs, ValueRules rules, Bytes outputBuffer) {
    this.pairs = pairs;
    this.losses = new Losses(rules);
    this.converters =
        pairs.stream()
            .map(pair -> requireNonNull(pair.converter(losses)))
            .toArray(Converter[]::new);
    this.required = new boolean[pairs.size()];
    for (int index = 0; index < required.length; index++) {
      required[index] = !pairs.get(index).target().nullable();
    }
    this.checked =
        IntStream.range(0, pairs.size())
            .filter(
                index -> converters[index] != Converter.NONE || pairs.get(index).needsNullCheck())
            .toArray();
    this.output = new Batch(pairs.size(), outputBuffer);
  }

  /**
   * Returns the rows to write, valid until {@link #clear}. Rows that stand for bad records are
   * rejected unseen.
   */
  public Converted convert(Batch input, Map<Integer, Refusal> badRecords) {
    clear();
    SortedMap<Integer, Refusal> rejected = new TreeMap<>();
    boolean anyBad = !badRecords.isEmpty();
    for (int row = 0;
        (checked.length > 0 || anyBad) && !input.isBinary() && row < input.rows();
        row++) {
      Refusal unread = anyBad ? badRecords.get(row) : null;
      if (unread != null) {
        startCopying(input, row);
        rejected.put(row, unread);
        continue;
      }
      try {
        mapRow(input, row);
      } catch (BadValue bad) {
        startCopying(input, row);
        output.dropUnfinishedRow();
        value.clear();
        losses.take();
        rejected.put(
            row,
            Refusal.inOwnWords(pairs.get(column).target().name(), bad.why(), bad.getMessage()));
      }
    }
    return new Converted(copying ? output : input, rejected);
  }

  /** The input row that a mapped row came from. */
  public int origin(int mappedRow) {
    return copying ? origins[mappedRow] : mappedRow;
  }

  /** Leaves a mapped row's conversions out of the count, since it was not written after all. */
  public void uncount(int mappedRow) {
    if (copying) {
      lossesByRow[mappedRow] = 0;
    }
  }

  /** The lossy changes in the mapped batch. */
  public Counts conversions() {
    long[] totals = new long[3];
    for (int row = 0; row < output.rows(); row++) {
      for (int field = 0; lossesByRow[row] != 0 && field < totals.length; field++) {
        totals[field] += Losses.unpack(lossesByRow[row], field);
      }
    }
    return new Counts(0, 0, 0, 0, totals[0], totals[1], totals[2], 0, 0, 0);
  }

  public void clear() {
    output.clear();
    copying = false;
  }

  private void mapRow(Batch input, int row) throws BadValue {
    byte[] data = input.text().array();
    int copied = 0;
    for (int index : checked) {
      column = index;
      int from = input.start(row, index);
      int to = input.end(row, index);
      if (RowText.isNull(data, from, to)) {
        checkNullAllowed();
      } else if (converters[index].convert(data, from, to, value)) {
        if (RowText.isNull(value.array(), 0, value.length())) {
          checkNullAllowed();
        }
        startCopying(input, row);
        output.copyValues(input, row, copied, index);
        output.text().append(value.array(), 0, value.length());
        output.endValue();
        value.clear();
        copied = index + 1;
      }
    }
    long lost = losses.take();
    if (lost != 0) {
      startCopying(input, row);
    }
    if (copying) {
      output.copyValues(input, row, copied, required.length);
      origins[output.rows() - 1] = row;
      lossesByRow[output.rows() - 1] = lost;
    }
  }

  private void checkNullAllowed() throws BadValue {
    if (required[column]) {
      throw new BadValue(Cause.NullNotAllowed, "the column does not allow NULL");
    }
  }

  private void startCopying(Batch input, int untouchedRows) {
    if (copying) {
      return;
    }
    copying = true;
    if (origins.length < input.rows()) {
      origins = new int[input.rows()];
      lossesByRow = new long[input.rows()];
    }
    for (int row = 0; row < untouchedRows; row++) {
      output.copyRow(input, row);
      origins[row] = row;
      lossesByRow[row] = 0;
    }
  }
}
