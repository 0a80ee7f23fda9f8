package io.penstock.engine.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.NormalForm;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.ValueRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Digests rows by their values as the destination holds them. One thread uses it. */
public final class RowDigester {
  private static final int LONGEST_SHOWN = 200;
  private static final Hasher64 HASHES = Hashing.xxh3_64();

  private final int[] all;
  private final int[] key;
  private final int shown;
  private final List<NormalForm> forms;
  private final RowMapper mapper;
  private final RowMapper keyMapper;
  private final Bytes normal = new Bytes();

  /** The key is positions among the columns, of which so many may be shown. */
  public RowDigester(List<ColumnPair> columns, List<Integer> key, int shown, ValueRules rules) {
    this.all = IntStream.range(0, columns.size()).toArray();
    this.key = key.stream().mapToInt(Integer::intValue).toArray();
    this.shown = shown;
    this.forms = columns.stream().map(NormalForm::new).toList();
    this.mapper = new RowMapper(columns, rules, new Bytes());
    this.keyMapper = new RowMapper(key.stream().map(columns::get).toList(), rules, new Bytes());
  }

  public void ofSource(
      Batch rows, Map<Integer, Refusal> badRecords, int place, Consumer<RowDigest> out) {
    RowMapper.Converted converted = mapper.convert(rows, badRecords);
    converted
        .rejected()
        .keySet()
        .forEach(
            row ->
                out.accept(
                    new RowDigest(true, keyOfUnfit(rows, row), 0, place, shownKey(rows, row))));
    digest(true, converted.rows(), place, out);
    mapper.clear();
  }

  public void ofDestination(Batch rows, int place, Consumer<RowDigest> out) {
    digest(false, rows, place, out);
  }

  /**
   * Those of a source's rows that can cross, as their destination would hold them. They are valid
   * until the next call.
   */
  Batch mapped(Batch rows, Map<Integer, Refusal> badRecords) {
    return mapper.convert(rows, badRecords).rows();
  }

  long ofValues(Batch rows, int row) {
    return hash(rows, row, all, all);
  }

  private void digest(boolean ofSource, Batch rows, int place, Consumer<RowDigest> out) {
    for (int row = 0; row < rows.rows(); row++) {
      out.accept(
          new RowDigest(
              ofSource,
              hash(rows, row, key, key),
              key.length == 0 ? 1 : hash(rows, row, all, all),
              place,
              shownKey(rows, row)));
    }
  }

  /** The key of a row that the destination could not hold: as it would hold that, if it could. */
  private long keyOfUnfit(Batch rows, int row) {
    Batch alone = new Batch(key.length);
    IntStream.of(key).forEach(column -> alone.copyValue(rows, row, column));
    Batch mapped = keyMapper.convert(alone, Map.of()).rows();
    return hash(mapped.rows() == 1 ? mapped : alone, 0, Arrays.copyOf(all, key.length), key);
  }

  private long hash(Batch rows, int row, int[] positions, int[] columns) {
    normal.clear();
    for (int index = 0; index < positions.length; index++) {
      if (rows.isNull(row, positions[index])) {
        RowText.appendNull(normal);
      } else {
        forms
            .get(columns[index])
            .append(
                rows.text().array(),
                rows.start(row, positions[index]),
                rows.end(row, positions[index]),
                normal);
      }
      normal.append('\t');
    }
    return HASHES.hashBytesToLong(normal.array(), 0, normal.length());
  }

  private String shownKey(Batch rows, int row) {
    String text = "";
    for (int index = 0; index < shown; index++) {
      int start = rows.start(row, key[index]);
      text +=
          (index == 0 ? "" : ", ")
              + new String(
                  rows.text().array(),
                  start,
                  Math.min(LONGEST_SHOWN, rows.end(row, key[index]) - start),
                  UTF_8);
    }
    return text;
  }
}
