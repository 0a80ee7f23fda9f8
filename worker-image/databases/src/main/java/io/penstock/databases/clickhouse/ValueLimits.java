package io.penstock.databases.clickhouse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the values that fit their {@link ValueType}, and that the server would still change. */
final class ValueLimits {
  private final List<Column> columns;
  private final int[] limited;
  private final byte[][] first;
  private final byte[][] last;
  private final long[] fixedBytes;

  ValueLimits(List<Column> columns) {
    this.columns = columns;
    this.first = new byte[columns.size()][];
    this.last = new byte[columns.size()][];
    this.fixedBytes =
        columns.stream()
            .mapToLong(column -> ClickHouseTypes.fixedBytesOf(column).orElse(0))
            .toArray();
    for (int index = 0; index < columns.size(); index++) {
      ClickHouseTypes.Days days =
          ClickHouseTypes.daysOf(columns.get(index)).orElse(new ClickHouseTypes.Days("", ""));
      first[index] = days.first().getBytes(US_ASCII);
      last[index] = days.last().getBytes(US_ASCII);
    }
    this.limited =
        IntStream.range(0, columns.size())
            .filter(index -> first[index].length > 0 || fixedBytes[index] > 0)
            .toArray();
  }

  /** The dirty ones among some rows, by their index. */
  SortedMap<Integer, Refusal> check(Batch rows, int from, int to) {
    SortedMap<Integer, Refusal> dirty = new TreeMap<>();
    byte[] data = rows.text().array();
    for (int row = from; row < to; row++) {
      for (int index : limited) {
        int start = rows.start(row, index);
        int end = rows.end(row, index);
        if (!RowText.isNull(data, start, end) && !holds(index, data, start, end)) {
          dirty.putIfAbsent(row, refusal(index));
        }
      }
    }
    return dirty;
  }

  private boolean holds(int index, byte[] data, int start, int end) {
    if (fixedBytes[index] > 0) {
      return fixedBytes[index]
          == (columns.get(index).type() instanceof ValueType.Binary
                  ? RowText.binary(data, start, end)
                  : RowText.unescape(data, start, end))
              .length;
    }
    int day = start + first[index].length;
    return Arrays.compare(data, start, day, first[index], 0, first[index].length) >= 0
        && Arrays.compare(data, start, day, last[index], 0, last[index].length) <= 0;
  }

  private Refusal refusal(int index) {
    String name = columns.get(index).name();
    return fixedBytes[index] > 0
        ? Refusal.inOwnWords(
            name,
            Cause.InvalidValue,
            "the column holds only values of exactly " + fixedBytes[index] + " bytes")
        : Refusal.inOwnWords(
            name,
            Cause.OutOfRange,
            "the column holds only the days from "
                + new String(first[index], US_ASCII)
                + " to "
                + new String(last[index], US_ASCII));
  }
}
