package io.penstock.databases.source;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.Selection;
import io.penstock.databases.jdbc.Bulk;
import io.penstock.engine.Failure;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.LedgerJson;
import io.penstock.engine.connector.Memories;
import io.penstock.engine.connector.Memory;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.plan.Layout;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.Split;
import io.penstock.engine.value.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table or query, or of the shards of one table.
 *
 * @param windows null unless it is incremental
 * @param alreadyCopied whether its rows are those up to its marks instead of those past them
 */
record JdbcFeed(
    JdbcSource.Memo stored,
    List<Part> parts,
    @Nullable Windows windows,
    Memories memories,
    boolean alreadyCopied)
    implements Feed {
  JdbcFeed remembering(Memories newMemories, boolean copied) {
    return new JdbcFeed(stored, parts, windows, newMemories, copied);
  }

  @Override
  public String name() {
    return stored.name();
  }

  @Override
  public Feed check() {
    describe(List.of());
    return this;
  }

  @Override
  public SourceTable describe(List<Column> wanted) {
    Part first = parts.get(0);
    Map<String, String> addresses = new HashMap<>();
    Set<String> nullable = new HashSet<>();
    for (Part part : parts) {
      checkSameColumns(first, part);
      if (windows != null) {
        windows.columnOf(part.query());
      }
      String other = addresses.put(part.pool().addressOf(part.query().name()), part.datastore());
      if (other != null) {
        throw Failure.mismatch(
            "the Datastores "
                + other
                + " and "
                + part.datastore()
                + " both give the shard "
                + part.query().name()
                + ", whose rows would arrive twice; keep one");
      }
      part.query().columns().stream()
          .filter(Column::nullable)
          .forEach(column -> nullable.add(column.name()));
    }
    SourceQuery query = first.query();
    Selection selection = first.selection();
    return new SourceTable(
        query.name() + (parts.size() > 1 ? " and " + (parts.size() - 1) + " more shards" : ""),
        addresses.keySet(),
        query.columns().stream()
            .map(
                column ->
                    new Column(
                        column.name(),
                        column.type(),
                        column.declaredType(),
                        nullable.contains(column.name())))
            .toList(),
        query.origins(),
        query.generated(),
        !selection.fields().isEmpty(),
        windows == null
            && selection.table() != null
            && selection.where() == null
            && selection.fields().stream().allMatch(field -> field.value() == null));
  }

  @Override
  public Layout layout() {
    Part first = parts.get(0);
    return first
        .query()
        .storedTable()
        .map(
            table ->
                first
                    .pool()
                    .with(
                        "reading the catalog",
                        session ->
                            Layouts.of(
                                table,
                                first.pool().dialect().catalog().traits(session, table.name()),
                                first.query().origins())))
        .map(layout -> parts.size() > 1 ? Layouts.ofShards(layout) : layout)
        .orElse(Layout.NONE);
  }

  @Override
  public long bytes() {
    return parts.stream().mapToLong(Part::bytes).sum();
  }

  @Override
  public Split split(SliceSizing sizing, boolean inKeyOrder, boolean afresh) {
    List<Slice> slices = new ArrayList<>();
    List<Memory> marks = new ArrayList<>();
    List<Splitter.Cut> cuts = new ArrayList<>();
    boolean fromMarks = false;
    long bytes = bytes();
    for (Part part : parts) {
      SourceQuery query = part.query();
      Windows.Planned window =
          windows == null
              ? Windows.Planned.EVERYTHING
              : windows.plan(part, name(), afresh ? Memories.NONE : memories, alreadyCopied);
      Splitter.Cut cut =
          part.pool()
              .with(
                  "planning slices",
                  session ->
                      session.patiently(
                          () ->
                              new Splitter(
                                      session,
                                      part.pool().dialect(),
                                      narrow(query, window.extent()),
                                      sizing.forPart(part.bytes(), bytes, parts.size()))
                                  .cut(part.selection().splitKey(), inKeyOrder)));
      cut.ranges()
          .forEach(
              range ->
                  slices.add(
                      Slice.of(part.datastore(), query.name(), range, window.extent(), null)));
      marks.addAll(window.marks());
      fromMarks |= window.isFromMark();
      cuts.add(cut);
    }
    return new Split(
        slices,
        cuts.stream().mapToLong(Splitter.Cut::rows).sum(),
        cuts.get(0).limit(),
        cuts.get(0).note(),
        marks,
        fromMarks);
  }

  @Override
  public String memo() {
    return LedgerJson.write(stored);
  }

  @Override
  public Optional<String> rawFormat(List<Column> columns) {
    boolean declaredAlike =
        parts.stream()
                .map(
                    part ->
                        part.query().columns().stream()
                            .map(column -> column.name() + column.declaredType())
                            .collect(toSet()))
                .distinct()
                .count()
            == 1;
    return bulk().raw().filter(raw -> declaredAlike).flatMap(raw -> raw.format(columns));
  }

  @Override
  public RowReader read(Slice slice, List<Column> wanted) {
    return partOf(slice)
        .read(
            slice,
            wanted,
            query -> narrow(query, slice.extent()),
            columns -> (session, sql) -> bulk().read(session, sql, columns));
  }

  @Override
  public RowReader readRaw(Slice slice, List<Column> wanted) {
    return partOf(slice)
        .read(
            slice,
            wanted,
            query -> narrow(query, slice.extent()),
            columns -> (session, sql) -> bulk().raw().orElseThrow().read(session, sql, columns));
  }

  private Bulk bulk() {
    return parts.get(0).pool().dialect().bulk();
  }

  private SourceQuery narrow(SourceQuery query, List<String> extent) {
    return extent.isEmpty()
        ? query
        : query.narrowed(Windows.condition(parts.get(0).pool().dialect().syntax(), query, extent));
  }

  private Part partOf(Slice slice) {
    return parts.size() == 1
        ? parts.get(0)
        : parts.stream()
            .filter(
                part ->
                    part.datastore().equals(slice.datastore())
                        && part.query().name().equals(slice.origin()))
            .findFirst()
            .orElseThrow();
  }

  private static void checkSameColumns(Part first, Part other) {
    Map<String, Column> ofFirst = byName(first);
    Map<String, Column> ofOther = byName(other);
    for (String name :
        Stream.concat(ofFirst.keySet().stream(), ofOther.keySet().stream()).sorted().toList()) {
      Column one = ofFirst.get(name);
      Column two = ofOther.get(name);
      if (one == null || two == null || !one.type().equals(two.type())) {
        throw Failure.mismatch(
            "the shards' columns differ: \""
                + name
                + "\" is "
                + describe(one, first)
                + " and "
                + describe(two, other)
                + "; make them alike, or list the common columns in spec.columns");
      }
    }
  }

  private static Map<String, Column> byName(Part part) {
    return part.query().columns().stream()
        .collect(Collectors.toMap(Column::name, column -> column, (first, second) -> first));
  }

  private static String describe(@Nullable Column column, Part part) {
    return (column == null ? "missing" : column.declaredType())
        + " in "
        + part.query().name()
        + " of Datastore "
        + part.datastore();
  }
}
