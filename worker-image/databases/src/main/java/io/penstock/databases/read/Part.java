package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.job.Input;
import io.penstock.job.Selected;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table or query of a source table, which is checked against its server when it is first
 * needed.
 */
final class Part {
  private static final String BOUNDING = "finding the incremental bound";
  private static final int HIGHEST_VALUES = 100;

  private final SqlDatabase database;
  private final Horizon horizon;
  private final Selection selection;

  private volatile @Nullable SourceQuery query;

  Part(SqlDatabase database, Horizon horizon, Selection selection) {
    this.horizon = horizon;
    this.database = database;
    this.selection = selection;
  }

  SqlDatabase database() {
    return database;
  }

  Horizon horizon() {
    return horizon;
  }

  Selection selection() {
    return selection;
  }

  String datastore() {
    return database.server().datastore();
  }

  boolean readsHeirs() {
    return !selection.only() && query().storedTable().filter(TableInfo::hasHeirs).isPresent();
  }

  long bytes() {
    return query().storedTable().map(TableInfo::bytes).orElse(0L);
  }

  SourceQuery query() {
    SourceQuery known = query;
    if (known == null) {
      try (Session session = database.borrow()) {
        known =
            SourceQuery.describe(
                session, database.dialect(), selection, "the source, " + database.server());
      } catch (SQLException e) {
        throw database.failureWithoutRows(
            "checking the source's table, query, where and columns", e);
      }
      query = known;
    }
    return known;
  }

  /** That of its table, with no column copied yet. */
  TableDefinition definition() {
    return query()
        .storedTable()
        .map(
            table ->
                database.with(
                    "reading the catalog",
                    session -> database.catalog().definition(session, table)))
        .orElse(TableDefinition.NONE);
  }

  /** Cuts its query's rows, or some of them. */
  Splitter.Cut cut(SourceQuery rows, SliceSizing sizing, boolean inKeyOrder) {
    return database.with(
        "planning slices",
        session ->
            session.patiently(
                () ->
                    new Splitter(session, database.dialect(), rows, sizing)
                        .cut(selection.splitKey(), inKeyOrder, database.context().job())));
  }

  /**
   * The highest few values of a column, or where that is NULL of any fallback, from the top or from
   * a limit down.
   */
  List<String> highest(ColumnInfo column, String fallback, @Nullable String limit) {
    Syntax syntax = database.syntax();
    List<String> queries = new ArrayList<>(List.of(highest(column.name(), column, limit, "1 = 1")));
    if (!fallback.isEmpty()) {
      queries.add(
          highest(
              fallback, column, limit, syntax.isUnset(syntax.quote(column.name()), column.type())));
    }
    String sql =
        syntax.limit(
            "SELECT "
                + syntax.forReading("penstock_v", column.column())
                + " FROM ("
                + String.join(" UNION ALL ", queries)
                + ") penstock_top ORDER BY penstock_top.penstock_v DESC",
            HIGHEST_VALUES);
    Batch rows = new Batch(1);
    database.run(
        BOUNDING,
        session -> {
          session.expectRows();
          database.readRows(
              BOUNDING,
              sql,
              List.of(column.column()),
              reader -> reader.fill(rows, Integer.MAX_VALUE));
        });
    horizon.forget();
    return IntStream.range(0, rows.rows())
        .mapToObj(row -> requireNonNull(rows.value(row, 0)))
        .toList();
  }

  /** Whether a row has no value in a column, nor in its fallback if it has one. */
  boolean hasNulls(ColumnInfo column, String fallback) {
    Syntax syntax = database.syntax();
    return syntax.mayBeUnset(column.column())
        && database.with(
            BOUNDING,
            session ->
                session.patiently(
                    () ->
                        database.hasRows(
                            session,
                            query()
                                .filtered(
                                    "1",
                                    "",
                                    Stream.of(column.name(), fallback)
                                        .filter(name -> !name.isEmpty())
                                        .map(
                                            name ->
                                                syntax.isUnset(syntax.quote(name), column.type()))
                                        .toList()))));
  }

  private String highest(String of, ColumnInfo like, @Nullable String limit, String condition) {
    Syntax syntax = database.syntax();
    String name = syntax.quote(of);
    return "SELECT penstock_v FROM ("
        + syntax.limit(
            query()
                    .filtered(
                        name + " AS penstock_v",
                        "",
                        List.of(
                            condition,
                            name
                                + (limit == null
                                    ? " IS NOT NULL"
                                    : " <= " + syntax.keyLiteral(limit, like.type()))))
                + " ORDER BY 1 DESC",
            HIGHEST_VALUES)
        + ") penstock_highest";
  }

  /** Opens a range of its query's rows, or of some of them. */
  RowReader read(SourceQuery rows, KeyRange range, List<Column> wanted, SliceReader.Opener opener) {
    if (range.key().equals(Splitter.PAGES) && range.order().isEmpty()) {
      return read(inPages(rows, range), KeyRange.EVERYTHING, wanted, opener);
    }
    Map<String, Column> own = rows.columnsByName();
    List<Column> columns =
        wanted.stream().map(column -> requireNonNull(own.get(column.name()))).toList();
    SplitKey key = SplitKey.stored(database.syntax(), rows, range);
    return database.with(
        SliceReader.DOING,
        session -> {
          if (session.isInSnapshot()) {
            if (!database.snapshots().covers(session, rows.probe())) {
              throw database.loseSnapshot(rows.name() + " was truncated, rewritten or replaced");
            }
            rows.checkTypes(session, database.catalog());
          }
          key.preferIndex(session);
          return SliceReader.open(
              database,
              rows.select(columns, key, key.conditions().within(range))
                  + (range.wholeInOrder() ? " ORDER BY " + key.list() : ""),
              columns,
              (same, sql, all) -> checked(rows, same, opener.open(same, sql, all)));
        });
  }

  /**
   * What is read of one table or query.
   *
   * @param only leaves out the rows of tables that inherit from it
   * @param changed those that take the place of some of its columns
   */
  record Selection(
      @Nullable String schema,
      Input.Relation relation,
      boolean only,
      @Nullable String where,
      @Nullable String splitKey,
      List<Selected> columns,
      List<Selected> changed) {}

  /** No type changes while a query runs, so those that hold at its end held for all its rows. */
  private Bulk.Cursor checked(SourceQuery rows, Session session, Bulk.Cursor cursor) {
    return batch -> {
      long bytes = cursor.appendRow(batch);
      if (bytes == RowReader.END && !session.isInSnapshot()) {
        rows.checkTypes(session, database.catalog());
      }
      return bytes;
    };
  }

  private SourceQuery inPages(SourceQuery rows, KeyRange range) {
    if (!database.context().job().readsSnapshots()) {
      throw Failure.specChanged("the consistency of a table that is split by pages");
    }
    return rows.narrowed(
        database
            .syntax()
            .inPages(
                range.from().isEmpty() ? 0 : Long.parseLong(range.from().get(0)),
                range.to().isEmpty() ? -1 : Long.parseLong(range.to().get(0))));
  }
}
