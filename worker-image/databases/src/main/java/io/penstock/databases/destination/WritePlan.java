package io.penstock.databases.destination;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.KeyConditions;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How rows go into one table. All threads share it.
 *
 * @param conflictKey positions among the columns; none in a mode that has no conflict key
 * @param otherUniqueKeys the other unique keys whose columns are all copied
 * @param reset the columns that Replace sets back to their defaults
 * @param screening whether rows are checked against the unique keys before they are sent
 * @param scannedBytes how much of the table {@link ReadBack} has read for want of a key
 */
public record WritePlan(
    TriggerPolicy triggers,
    List<ColumnPair> pairs,
    List<Column> columns,
    Mode mode,
    List<Integer> conflictKey,
    List<List<Integer>> otherUniqueKeys,
    List<String> reset,
    AtomicReference<Screening> screening,
    AtomicBoolean hasMetRefusal,
    AtomicLong scannedBytes) {

  public enum Screening {
    /** No duplicate has been seen, so a check would be wasted. */
    NOT_YET,
    ON,
    /** The login may not create temporary tables, or a duplicate is deferred. */
    NEVER
  }

  static WritePlan of(
      TriggerPolicy triggers, List<ColumnPair> pairs, Mode mode, List<String> keys) {
    TableInfo table = triggers.table();
    List<Column> columns = pairs.stream().map(ColumnPair::target).toList();
    List<String> names = columns.stream().map(Column::name).toList();
    List<String> conflictKey =
        mode.usesConflictKey() ? conflictKey(table, names, mode, keys) : List.of();
    List<List<Integer>> others =
        table.indexes().stream()
            .filter(
                index ->
                    index.unique()
                        && index.exact()
                        && names.containsAll(index.columns())
                        && !Set.copyOf(index.columns()).equals(Set.copyOf(conflictKey)))
            .map(index -> index.columns().stream().map(names::indexOf).toList())
            .toList();
    List<String> reset =
        table.columns().stream()
            .filter(
                column ->
                    mode == Mode.Replace
                        && column.fill() == ColumnInfo.Fill.DEFAULT
                        && !names.contains(column.name()))
            .map(ColumnInfo::name)
            .toList();
    return new WritePlan(
        triggers,
        pairs,
        columns,
        mode,
        conflictKey.stream().map(names::indexOf).toList(),
        others,
        reset,
        new AtomicReference<>(mode == Mode.Mirror ? Screening.NEVER : Screening.NOT_YET),
        new AtomicBoolean(),
        new AtomicLong());
  }

  /** The same for a staging table that is like its own. */
  public WritePlan onto(TableName staging) {
    TableInfo like =
        new TableInfo(
            staging,
            table().storage(),
            0,
            table().columns(),
            table().indexes(),
            List.of(),
            "",
            false);
    return new WritePlan(
        TriggerPolicy.none(triggers.target(), like),
        pairs,
        columns,
        mode,
        conflictKey,
        otherUniqueKeys,
        reset,
        new AtomicReference<>(Screening.NOT_YET),
        hasMetRefusal,
        new AtomicLong());
  }

  /** The same for rows that are found by other columns. */
  public WritePlan keyedBy(List<Integer> key) {
    return new WritePlan(
        triggers,
        pairs,
        columns,
        mode,
        key,
        otherUniqueKeys,
        reset,
        screening,
        hasMetRefusal,
        scannedBytes);
  }

  public Refusal collision() {
    return new Refusal(
        String.join(", ", names(conflictKey)),
        Cause.KeyCollision,
        "the destination's collation takes the key for a different one that is already there");
  }

  public Refusal duplicate(List<Integer> key) {
    return new Refusal(
        String.join(", ", names(key)),
        Cause.DuplicateKey,
        "the destination already has a row with this key");
  }

  /** A condition that two tables' rows have the very same conflict key, whatever its collation. */
  public String sameKey(JoinSyntax syntax, String one, String other) {
    return syntax.equal(one, names(conflictKey), other, names(conflictKey))
        + conflictKey.stream()
            .map(columns::get)
            .filter(column -> column.type() instanceof ValueType.Text)
            .map(
                column ->
                    " AND "
                        + syntax.sameText(
                            one + "." + syntax.quote(column.name()),
                            other + "." + syntax.quote(column.name())))
            .collect(joining());
  }

  /**
   * Conditions that together find its rows with the keys of some of a batch's, and those with a
   * NULL where one of them has.
   */
  public List<String> keysOf(Syntax syntax, List<Integer> key, Batch batch, int[] rows) {
    List<String> quoted = names(key).stream().map(syntax::quote).toList();
    Set<List<String>> whole = new LinkedHashSet<>();
    Set<String> nulls = new LinkedHashSet<>();
    for (int row : rows) {
      List<String> literals = new ArrayList<>();
      for (int part = 0; part < key.size(); part++) {
        String value = batch.value(row, key.get(part));
        if (value == null) {
          nulls.add(syntax.isNull(quoted.get(part)));
        } else {
          literals.add(syntax.keyLiteral(value, columns.get(key.get(part)).type()));
        }
      }
      if (literals.size() == key.size()) {
        whole.add(literals);
      }
    }
    List<List<String>> all = List.copyOf(whole);
    return Stream.concat(
            IntStream.iterate(0, first -> first < all.size(), first -> first + syntax.keysAQuery())
                .mapToObj(
                    first ->
                        syntax.among(
                            quoted,
                            all.subList(first, Math.min(all.size(), first + syntax.keysAQuery())))),
            Stream.of(String.join(" OR ", nulls)).filter(condition -> !nulls.isEmpty()))
        .toList();
  }

  /** A condition for its rows that are in a range, and meet another. */
  public String within(Syntax syntax, KeyRange range, String condition) {
    return Stream.concat(
            new KeyConditions(syntax, range.key().stream().map(table()::column).toList())
                .within(range).stream(),
            Stream.of(condition))
        .collect(joining(" AND "));
  }

  /**
   * Whether Penstock refuses a NULL that the server would take, since a Mirror could not find its
   * row again.
   */
  public boolean refusesNullKeys() {
    return mode == Mode.Mirror
        && names(conflictKey).stream().anyMatch(name -> table().column(name).column().nullable());
  }

  /** The columns that tell its rows apart. */
  public List<String> identity() {
    return table().primaryKey().map(TableInfo.Index::columns).orElse(names(conflictKey));
  }

  /** Whether its rows are read back for what the server itself may have changed. */
  public boolean doubts(SqlDatabase database) {
    return database.bulk().mayChangeValues()
        && !triggers.target().has(Output.Option.TRUST_TRIGGERS);
  }

  public boolean hasTextKey() {
    return conflictKey.stream()
        .anyMatch(position -> columns.get(position).type() instanceof ValueType.Text);
  }

  public TableInfo table() {
    return triggers.table();
  }

  public Bulk.Into into(Syntax syntax) {
    return new Bulk.Into(
        syntax.quote(table().name()),
        columns,
        table().columns().stream()
            .filter(
                column ->
                    column.fill() == ColumnInfo.Fill.NUMBERED
                        || column.fill() == ColumnInfo.Fill.SURROGATE)
            .map(ColumnInfo::name)
            .collect(toSet()));
  }

  /** Whether a row whose key is there has anything to change. */
  public boolean changesRows() {
    return mode.updates() && (conflictKey.size() < columns.size() || !reset.isEmpty());
  }

  /**
   * Whether one statement can serve old and new keys alike. Not where a collation may take two keys
   * for one.
   */
  public boolean needsNoLookUp(SqlDatabase database) {
    return changesRows()
        && database.hasJoins()
        && database.joins().merges().updateAddsMissingRows()
        && !hasTextKey();
  }

  /** Its unique keys whose columns are all copied. */
  Stream<List<Integer>> uniqueKeys() {
    return Stream.concat(Stream.of(conflictKey), otherUniqueKeys.stream())
        .filter(key -> !key.isEmpty());
  }

  /** The first of those that has no NULL. */
  public Optional<List<Integer>> keyOfEveryRow() {
    return uniqueKeys()
        .filter(key -> key.stream().noneMatch(position -> columns.get(position).nullable()))
        .findFirst();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  public List<String> names(List<Integer> positions) {
    return positions.stream().map(position -> columns.get(position).name()).toList();
  }

  private static List<String> conflictKey(
      TableInfo table, List<String> copied, Mode mode, List<String> keys) {
    String place = "the destination table " + table.name();
    List<String> key =
        keys.isEmpty()
            ? table
                .primaryKey()
                .map(TableInfo.Index::columns)
                .filter(
                    primary ->
                        copied.containsAll(primary)
                            || table.column(primary.get(0)).fill() != ColumnInfo.Fill.SURROGATE)
                .orElseThrow(
                    () ->
                        Failure.mismatch(
                            String.format(
                                "mode %s needs a key, and %s has no primary key of its own; add"
                                    + " one, or name a unique index's columns in destination.keys",
                                mode, place)))
            : keys.stream()
                .map(name -> Names.find("key column", name, table.columnNames(), place))
                .distinct()
                .toList();
    if (table.indexes().stream()
        .noneMatch(
            index ->
                index.unique()
                    && index.exact()
                    && Set.copyOf(index.columns()).equals(Set.copyOf(key)))) {
      throw Failure.mismatch(
          String.format(
              "mode %s needs a unique index on exactly %s in %s, of whole values and not"
                  + " deferrable; create one, or change destination.keys",
              mode, key, place));
    }
    if (!copied.containsAll(key)) {
      throw Failure.mismatch(
          String.format(
              "mode %s needs the key %s of %s among the copied columns; copy it, or change"
                  + " destination.keys",
              mode, key, place));
    }
    for (String name : copied) {
      if (mode.updates()
          && !key.contains(name)
          && table.column(name).fill() == ColumnInfo.Fill.ALWAYS_NUMBERED) {
        throw Failure.mismatch(
            String.format(
                "mode %s cannot update the identity column \"%s\" of %s; make it the key, or leave"
                    + " it out of spec.columns",
                mode, name, place));
      }
    }
    return key;
  }
}
