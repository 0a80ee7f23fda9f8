package io.penstock.databases.source;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.Selection;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table or query of a feed, which is checked against its server when it is first needed. */
final class Part {
  private final Pool pool;
  private final Selection selection;
  private final boolean only;
  private volatile @Nullable SourceQuery query;

  Part(Pool pool, Selection selection, boolean only) {
    this.pool = pool;
    this.selection = selection;
    this.only = only;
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

  long bytes() {
    return query().storedTable().map(TableInfo::bytes).orElse(0L);
  }

  SourceQuery query() {
    SourceQuery known = query;
    if (known == null) {
      try (Session session = pool.borrow()) {
        known =
            SourceQuery.describe(
                session, pool.dialect(), selection, only, "the source, " + pool.server());
      } catch (SQLException e) {
        throw pool.failureWithoutRows("checking the source's table, query, where and columns", e);
      }
      query = known;
    }
    return known;
  }

  /**
   * Opens a slice's rows, within further conditions. The opener is given the columns as this part
   * declares them.
   */
  RowReader read(
      Slice slice,
      List<Column> wanted,
      UnaryOperator<SourceQuery> narrow,
      Function<List<Column>, SliceReader.Opener> opener) {
    SourceQuery rows = narrow.apply(query());
    Map<String, Column> own =
        rows.columns().stream()
            .collect(Collectors.toMap(Column::name, column -> column, (first, second) -> first));
    List<Column> columns =
        wanted.stream().map(column -> requireNonNull(own.get(column.name()))).toList();
    SplitKey key = SplitKey.stored(pool.dialect().syntax(), rows, slice.range());
    return pool.with(
        SliceReader.DOING,
        session -> {
          key.preferIndex(session);
          return SliceReader.open(
              pool,
              rows.select(columns, key, key.conditions().within(slice.range()))
                  + (slice.range().wholeInOrder() ? " ORDER BY " + key.list() : ""),
              opener.apply(columns));
        });
  }
}
