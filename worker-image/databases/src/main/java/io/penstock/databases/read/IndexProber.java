package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.session.Session;
import io.penstock.engine.slice.KeyDistribution;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures a key's distribution without reading the table, on a server that cannot sample pages. It
 * guesses points between two keys, lets the index turn them into real keys, asks how many rows lie
 * between those, and goes on inside the ranges that are still too large.
 */
record IndexProber(
    Session session, Dialect dialect, SourceQuery query, SplitKey key, KeySampler sampler) {
  private static final int MOST_GUESSES = 64;
  private static final int MOST_DEPTH = 24;
  private static final int PIECES_A_SLICE = 2;

  void measure(KeyDistribution distribution, long rows, int slices) throws SQLException {
    List<List<String>> first = keys(edge(key.notNull(), ""));
    if (first.isEmpty()) {
      sampler.measure(distribution, List.of(), rows, slices, 0);
    } else {
      refine(
          distribution,
          first.get(0),
          List.of(),
          (double) rows,
          (double) rows / slices / PIECES_A_SLICE,
          0);
    }
  }

  private void refine(
      KeyDistribution distribution,
      List<String> from,
      List<String> to,
      double rows,
      double piece,
      int depth)
      throws SQLException {
    List<String> range = key.conditions().between(from, to);
    List<List<String>> last = rows < 1.5 * piece ? List.of(from) : keys(edge(range, " DESC"));
    if (last.contains(from)) {
      distribution.add(from, rows);
      return;
    }
    int parts = (int) Math.min(MOST_GUESSES, Math.ceil(rows / piece));
    List<List<String>> starts =
        last.isEmpty() || depth == MOST_DEPTH
            ? List.of()
            : realKeys(KeyInterpolation.between(key.columns(), from, last.get(0), parts), from, to);
    if (starts.size() < 2) {
      sampler.measure(distribution, range, (long) rows, parts, 0);
      return;
    }
    List<List<String>> ends = Stream.concat(starts.stream().skip(1), Stream.of(to)).toList();
    List<String> ranges =
        IntStream.range(0, starts.size())
            .mapToObj(
                index ->
                    query.unfiltered(
                        "1",
                        key.indexHint(),
                        key.conditions().between(starts.get(index), ends.get(index))))
            .toList();
    List<Long> sizes = requireNonNull(dialect.catalog().measureRanges(session, ranges));
    // Estimates are right only in proportion to one another.
    double scale = rows / (double) Math.max(1, sizes.stream().mapToLong(Long::longValue).sum());
    for (int index = 0; index < starts.size(); index++) {
      refine(
          distribution,
          starts.get(index),
          ends.get(index),
          (double) sizes.get(index) * scale,
          piece,
          depth + 1);
    }
  }

  /** The range's start, then in the server's order the first key at or after each guess. */
  private List<List<String>> realKeys(
      List<List<String>> guesses, List<String> from, List<String> to) throws SQLException {
    Set<List<String>> starts = new LinkedHashSet<>(List.of(from));
    if (!guesses.isEmpty()) {
      String firsts =
          guesses.stream()
              .map(
                  guess ->
                      "("
                          + edge(
                              Stream.concat(
                                      key.conditions().between(from, to).stream(),
                                      key.conditions().between(guess, List.of()).stream())
                                  .toList(),
                              "")
                          + ")")
              .collect(joining(" UNION ALL "));
      starts.addAll(keys("SELECT * FROM (" + firsts + ") penstock_keys ORDER BY " + key.list()));
    }
    return List.copyOf(starts);
  }

  private String edge(List<String> conditions, String direction) {
    String order =
        key.names().stream()
            .map(name -> dialect.syntax().quote(name) + direction)
            .collect(joining(", "));
    return dialect
        .syntax()
        .limit(query.unfiltered(key.list(), key.indexHint(), conditions) + " ORDER BY " + order, 1);
  }

  private List<List<String>> keys(String sql) throws SQLException {
    List<List<String>> keys = new ArrayList<>();
    sampler.forEachKey(sql, keys::add);
    return keys;
  }
}
