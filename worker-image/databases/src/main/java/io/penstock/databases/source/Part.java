package io.penstock.databases.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.jdbc.ColumnInfo;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.plan.KeyRange;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.TableDefinition;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One table or query of a source table, which is checked against its server when it is first
 * needed.
 */
final class Part {
  private final Pool pool;
  private final Selection selection;

  private volatile @Nullable SourceQuery query;

  Part(Pool pool, Selection selection) {
    this.pool = pool;
    this.selection = selection;
  }

  Pool pool() {
    return pool;
  }

  Selection selection() {
    return selection;
  }

  String datastore() {
    return pool.server().datastore();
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
      try (Session session = pool.borrow()) {
        known =
            SourceQuery.describe(
                session, pool.dialect(), selection, "the source, " + pool.server());
      } catch (SQLException e) {
        throw pool.failureWithoutRows("checking the source's table, query, where and columns", e);
      }
      query = known;
    }
    return known;
  }

  TableDefinition definition() {
    return query()
        .storedTable()
        .map(
            table ->
                pool.with(
                    "reading the catalog",
                    session ->
                        Definitions.of(
                            table,
                            pool.dialect().catalog().otherDefinitions(session, table.name()),
                            query().origins())))
        .orElse(TableDefinition.NONE);
  }

  /** Cuts its query's rows, or some of them. */
  Splitter.Cut cut(SourceQuery rows, SliceSizing sizing, boolean inKeyOrder) {
    return pool.with(
        "planning slices",
        session ->
            session.patiently(
                () ->
                    new Splitter(session, pool.dialect(), rows, sizing)
                        .cut(
                            selection.splitKey(),
                            inKeyOrder,
                            pool.context().job().destination() instanceof Output.Files)));
  }

  /** A column's highest value, up to a limit if there is one; empty if it has none. */
  String highest(ColumnInfo column, @Nullable String limit) {
    Syntax syntax = pool.dialect().syntax();
    String name = syntax.quote(column.name());
    String sql =
        query()
            .filtered(
                syntax.forReading("max(" + name + ")", column.column()),
                "",
                limit == null
                    ? List.of()
                    : List.of(name + " <= " + syntax.keyLiteral(limit, column.type())));
    Batch row = new Batch(1);
    try (RowReader reader =
        pool.with(
            "finding the incremental bound",
            session ->
                SliceReader.open(
                    pool, sql, List.of(column.column()), pool.dialect().bulk()::read))) {
      // The second call reaches the end, which keeps the connection.
      reader.appendRow(row);
      reader.appendRow(row);
    }
    return requireNonNullElse(row.value(0, 0), "");
  }

  /** Opens a range of its query's rows, or of some of them. */
  RowReader read(SourceQuery rows, KeyRange range, List<Column> wanted, SliceReader.Opener opener) {
    Map<String, Column> own = rows.columnsByName();
    List<Column> columns =
        wanted.stream().map(column -> requireNonNull(own.get(column.name()))).toList();
    SplitKey key = SplitKey.stored(pool.dialect().syntax(), rows, range);
    return pool.with(
        SliceReader.DOING,
        session -> {
          key.preferIndex(session);
          return SliceReader.open(
              pool,
              rows.select(columns, key, key.conditions().within(range))
                  + (range.wholeInOrder() ? " ORDER BY " + key.list() : ""),
              columns,
              opener);
        });
  }
}
