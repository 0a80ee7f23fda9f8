package io.penstock.databases.read;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.engine.slice.KeyDistribution;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Job;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses a source's key and cuts its rows into even ranges. */
record Splitter(Session session, Dialect dialect, SourceQuery query, SliceSizing sizing) {
  /** Below this many rows, walking an index is cheaper than probing it. */
  private static final long FEW_ROWS = 20_000;

  private static final int ASSUMED_ROW_BYTES = 200;
  private static final int CHECKS_A_QUERY = 100;
  private static final int FEWEST_PAGES = 8;

  /** In place of a key. No column can have this name. */
  static final List<String> PAGES = List.of("ctid");

  record Cut(List<KeyRange> ranges, long rows, Split.@Nullable Limit limit, String note) {}

  Cut cut(@Nullable String splitKey, boolean inKeyOrder, Job job) throws SQLException {
    long rows = dialect.catalog().estimateRows(session, query.filtered("1", "", List.of()));
    long tableBytes = query.storedTable().map(TableInfo::bytes).orElse(0L);
    long allRows =
        query.isFiltered() && tableBytes > 0
            ? dialect.catalog().estimateRows(session, query.unfiltered("1", "", List.of()))
            : rows;
    if (query.isAggregate()) {
      return whole(rows, Split.Limit.Aggregate, "an expression aggregates over rows");
    }
    List<String> names =
        splitKey == null
            ? query
                .storedTable()
                .flatMap(TableInfo::primaryKey)
                .map(TableInfo.Index::columns)
                .orElse(List.of())
            : List.of(query.column("splitKey", splitKey).name());
    if (inKeyOrder) {
      KeyRange all =
          new KeyRange(
              names,
              SplitKey.of(dialect.syntax(), query, names).order(),
              List.of(),
              List.of(),
              false);
      return new Cut(
          List.of(all),
          rows,
          Split.Limit.SelfReference,
          "the destination refers to itself, and has triggers or a login that may not create a"
              + " staging table");
    }
    // Rows keep their pages only within a snapshot. Where keys repeat, one slice keeps their order.
    if (names.isEmpty()
        && job.readsSnapshots()
        && !job.destination().mode().usesConflictKey()
        && query.storedTable().isPresent()) {
      TableInfo table = query.storedTable().get();
      long pages = dialect.catalog().pages(session, table);
      int slices =
          (int)
              Math.min(
                  pages / FEWEST_PAGES,
                  sizing.slices(Math.max(rows, sizing.fewest()), table.bytes()));
      if (slices > 1) {
        return new Cut(
            KeyRange.cutAt(
                PAGES,
                "",
                IntStream.range(1, slices)
                    .mapToObj(slice -> List.of(String.valueOf(pages * slice / slices)))
                    .toList(),
                false),
            rows,
            null,
            "split by pages");
      }
    }
    if (names.isEmpty()) {
      return whole(
          rows,
          Split.Limit.NoSplitKey,
          "the source has no primary key; set source.splitKey to an indexed column");
    }
    if (job.destination() instanceof Output.Files || !Collections.disjoint(names, query.masked())) {
      String first = names.get(0);
      names = exported(names);
      if (names.isEmpty()) {
        return whole(
            rows,
            Split.Limit.KeyNotExported,
            "bounds on "
                + first
                + ", which is not copied as it stands, would be stored in the ledger; set"
                + " source.splitKey to a column that is");
      }
    }
    SplitKey given = SplitKey.of(dialect.syntax(), query, names);
    int trusted =
        (int)
            given.columns().stream()
                .takeWhile(
                    column ->
                        dialect.syntax().hasTrustedOrder(column.type(), given.index() != null))
                .count();
    if (trusted == 0) {
      return unordered(rows, given);
    }
    SplitKey key = SplitKey.of(dialect.syntax(), query, names.subList(0, trusted));
    double rowBytes =
        tableBytes == 0 || allRows <= 1
            ? ASSUMED_ROW_BYTES
            : (double) tableBytes / (double) allRows;
    if (sizing.share() < 1 && slices(key, Math.max(rows, sizing.fewest()), rowBytes) == 1) {
      return new Cut(List.of(KeyRange.EVERYTHING), rows, null, "a small part of the run");
    }
    KeyDistribution distribution =
        measure(
            key, rows, allRows, tableBytes, slices(key, Math.max(rows, sizing.fewest()), rowBytes));
    List<List<String>> bounds = distribution.bounds(slices(key, distribution.rows(), rowBytes));
    if (overlap(key, bounds)) {
      return unordered(rows, key);
    }
    String note =
        "split on "
            + String.join(", ", key.names())
            + (key.index() == null
                ? ", which has no known index, so each slice may scan the source"
                : "");
    Split.Limit limit =
        trusted < names.size() && bounds.size() + 1 < sizing.threads()
            ? Split.Limit.UnorderedSplitKey
            : null;
    return new Cut(
        KeyRange.cutAt(key.names(), key.order(), bounds, key.isNullable()),
        distribution.rows(),
        limit,
        note);
  }

  /**
   * The start of a key as far as it is exported, or else an exported column that leads a unique
   * index.
   */
  private List<String> exported(List<String> key) {
    Predicate<String> harmless =
        name ->
            query.origins().containsKey(name)
                || query.column("split key", name).fill() == ColumnInfo.Fill.SURROGATE;
    return Stream.concat(
            Stream.of(key),
            query.storedTable().stream()
                .flatMap(table -> table.indexes().stream())
                .filter(TableInfo.Index::unique)
                .map(index -> index.columns().subList(0, 1)))
        .map(columns -> columns.stream().takeWhile(harmless).toList())
        .filter(columns -> !columns.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Without an index each slice costs a scan, so there are no more than keep the threads busy. */
  private int slices(SplitKey key, long rows, double rowBytes) {
    int slices = sizing.slices(rows, (long) ((double) rows * rowBytes));
    return key.index() == null ? Math.min(slices, sizing.fewest()) : slices;
  }

  private KeyDistribution measure(
      SplitKey key, long rows, long allRows, long tableBytes, int slices) throws SQLException {
    KeySampler sampler = new KeySampler(session, dialect, query, key);
    KeyDistribution distribution = new KeyDistribution();
    boolean canSamplePages =
        query.storedTable().isPresent() && dialect.syntax().pageSample(1) != null;
    // A filter that an index serves leaves few keys to walk; any other says nothing about where its
    // rows lie.
    if (dialect.catalog().measuresRanges()
        && key.index() != null
        && key.index().exact()
        && rows > FEW_ROWS
        && (double) rows > 0.6 * (double) allRows) {
      new IndexProber(session, dialect, query, key, sampler).measure(distribution, allRows, slices);
    } else {
      double matchingBytes =
          canSamplePages ? (double) tableBytes * (double) rows / (double) Math.max(1, allRows) : 0;
      sampler.measure(distribution, List.of(), rows, slices, matchingBytes);
    }
    return distribution;
  }

  /**
   * A server may sort texts otherwise than it compares them, such as long ones by their beginnings.
   * Bounds out of order would read rows twice.
   */
  private boolean overlap(SplitKey key, List<List<String>> bounds) throws SQLException {
    if (key.columns().stream()
        .noneMatch(
            column ->
                column.type() instanceof ValueType.Text
                    || column.type() instanceof ValueType.Binary)) {
      return false;
    }
    key.preferIndex(session);
    for (int first = 1; first < bounds.size(); first += CHECKS_A_QUERY) {
      String reversed =
          IntStream.range(first, Math.min(first + CHECKS_A_QUERY, bounds.size()))
              .mapToObj(
                  index ->
                      String.join(
                          " AND ",
                          key.conditions().between(bounds.get(index), bounds.get(index - 1))))
              .collect(joining(" OR ", "(", ")"));
      // With a limit the server would scan, hoping for an early match.
      if (session.number(query.unfiltered("count(*)", "", List.of(reversed))) > 0) {
        return true;
      }
    }
    return false;
  }

  private static Cut unordered(long rows, SplitKey key) {
    Column first = key.columns().get(0).column();
    return whole(
        rows,
        Split.Limit.UnorderedSplitKey,
        "the order of "
            + first.name()
            + " ("
            + first.declaredType()
            + ") cannot be trusted; set source.splitKey to another column");
  }

  private static Cut whole(long rows, Split.Limit limit, String note) {
    return new Cut(List.of(KeyRange.EVERYTHING), rows, limit, note);
  }
}
