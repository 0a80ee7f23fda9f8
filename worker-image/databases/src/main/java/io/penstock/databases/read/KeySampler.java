package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.KeyDistribution;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Measures a key's distribution from a random sample, which the server sorts. A server that cannot
 * draw one sends all keys.
 */
record KeySampler(Session session, Dialect dialect, SourceQuery query, SplitKey key) {
  private static final int KEYS_A_SLICE = 100;
  private static final int MOST_KEYS = 300_000;

  /** A page's keys lie together, so it is pages that make a sample even. */
  private static final int PAGES_A_SLICE = 32;

  private static final int PAGE_BYTES = 8192;
  private static final int LONGEST_BOUND = 4000;
  private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)");

  /**
   * Measures the rows that meet some conditions.
   *
   * @param bytes their size if pages can be sampled, else 0
   */
  void measure(
      KeyDistribution distribution, List<String> conditions, long rows, int slices, double bytes)
      throws SQLException {
    double ofPages = Math.min(1, (double) PAGES_A_SLICE * slices * PAGE_BYTES / Math.max(1, bytes));
    double ofRows =
        dialect.syntax().random() == null
            ? 1
            : Math.min(
                1,
                (double) Math.min(MOST_KEYS, KEYS_A_SLICE * slices) / (double) Math.max(1, rows));
    while (true) {
      double pages = Math.max(ofPages, ofRows) > 0.5 ? 1 : Math.max(ofPages, ofRows);
      Thinned sample = new Thinned(Math.max(2000, 8 * slices));
      forEachKey(sampleQuery(conditions, pages, ofRows / pages), sample::add);
      if (sample.seen >= 10L * slices || ofRows == 1) {
        double weight = (double) sample.seen / ofRows / Math.max(1, sample.keys.size());
        sample.keys.forEach(each -> distribution.add(each, weight));
        return;
      }
      // The estimate was too high.
      ofPages = Math.min(1, ofPages * 20);
      ofRows = Math.min(1, ofRows * 20);
    }
  }

  /** Runs a query of the key's columns, and visits the keys that can serve as bounds. */
  void forEachKey(String sql, Consumer<List<String>> visit) throws SQLException {
    Batch row = new Batch(key.columns().size());
    try {
      Bulk.Cursor cursor =
          dialect
              .bulk()
              .read(session, sql, key.columns().stream().map(ColumnInfo::column).toList());
      while (cursor.appendRow(row) != RowReader.END) {
        List<String> values = row.values(0).stream().filter(Objects::nonNull).toList();
        if (values.size() == row.columns()
            && IntStream.range(0, values.size())
                .allMatch(part -> canBound(values.get(part), key.columns().get(part).type()))) {
          visit.accept(values);
        }
        row.clear();
      }
    } catch (SQLException e) {
      session.abort();
      throw e;
    }
  }

  private String sampleQuery(List<String> conditions, double ofPages, double ofRows) {
    List<String> all = new ArrayList<>(conditions);
    all.addAll(key.notNull());
    if (ofRows < 1) {
      all.add(dialect.syntax().random() + " < " + BigDecimal.valueOf(ofRows).toPlainString());
    }
    String clause = ofPages < 1 ? requireNonNull(dialect.syntax().pageSample(ofPages)) : "";
    return query.filtered(
            dialect
                .syntax()
                .listForReading(key.columns().stream().map(ColumnInfo::column).toList()),
            clause,
            all)
        + " ORDER BY "
        + key.list();
  }

  /**
   * Servers compare zero and impossible dates erratically, and damaged text does not survive as a
   * literal.
   */
  private static boolean canBound(String value, ValueType type) {
    Matcher date = DATE.matcher(value);
    if ((type instanceof ValueType.Date || type instanceof ValueType.Timestamp)
        && date.lookingAt()) {
      int year = Integer.parseInt(date.group(1));
      int month = Integer.parseInt(date.group(2));
      return year > 0
          && month > 0
          && YearMonth.of(year, month).isValidDay(Integer.parseInt(date.group(3)));
    }
    return value.length() <= LONGEST_BOUND && value.indexOf('\uFFFD') < 0;
  }

  /** Evenly spaced keys of a stream of any length. */
  private static final class Thinned {
    private final int fewest;
    private List<List<String>> keys = new ArrayList<>();
    private long stride = 1;
    private long seen;

    Thinned(int fewest) {
      this.fewest = fewest;
    }

    void add(List<String> key) {
      if (seen++ % stride != 0) {
        return;
      }
      keys.add(key);
      if (keys.size() == 2 * fewest) {
        List<List<String>> all = keys;
        keys =
            IntStream.range(0, fewest)
                .mapToObj(index -> all.get(2 * index))
                .collect(Collectors.toCollection(ArrayList::new));
        stride *= 2;
      }
    }
  }
}
