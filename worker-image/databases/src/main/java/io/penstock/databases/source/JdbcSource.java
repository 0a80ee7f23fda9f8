package io.penstock.databases.source;

import io.penstock.databases.Selection;
import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Role;
import io.penstock.databases.jdbc.Session;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.connector.Source;
import io.penstock.engine.plan.KeyRange;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.Split;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A database as a source. Its sessions are read-only. */
public final class JdbcSource implements Source {
  private final Pool pool;
  private final Selection selection;
  private volatile @Nullable SourceQuery query;

  public JdbcSource(Dialect dialect, Server server, Selection selection, SessionSettings settings) {
    this.pool = new Pool(dialect, server, Role.SOURCE, settings);
    this.selection = selection;
  }

  @Override
  public SourceTable describe() {
    SourceQuery described = query();
    return new SourceTable(
        described.name(),
        pool.addressOf(described.name()),
        described.columns(),
        described.generated(),
        !selection.fields().isEmpty());
  }

  @Override
  public Split split(SliceSizing sizing, String target, boolean inKeyOrder) {
    SourceQuery described = query();
    Splitter.Cut cut =
        pool.with(
            "planning slices",
            session ->
                session.patiently(
                    () ->
                        new Splitter(session, pool.dialect(), described, sizing)
                            .cut(selection.splitKey(), inKeyOrder)));
    List<Slice> slices = new ArrayList<>();
    for (KeyRange range : cut.ranges()) {
      slices.add(
          new Slice(slices.size(), pool.server().datastore(), described.name(), target, range));
    }
    return new Split(slices, cut.rows(), cut.limit(), cut.note());
  }

  @Override
  public Optional<String> rawFormat(List<Column> columns) {
    return pool.dialect().bulk().raw().flatMap(raw -> raw.format(columns));
  }

  @Override
  public RowReader read(Slice slice, List<Column> columns) {
    return read(
        slice, columns, (session, sql) -> pool.dialect().bulk().read(session, sql, columns));
  }

  @Override
  public RowReader readRaw(Slice slice, List<Column> columns) {
    return read(
        slice,
        columns,
        (session, sql) -> pool.dialect().bulk().raw().orElseThrow().read(session, sql, columns));
  }

  private RowReader read(Slice slice, List<Column> columns, SliceReader.Opener opener) {
    SourceQuery described = query();
    SplitKey key = SplitKey.stored(pool.dialect().syntax(), described, slice.range());
    return pool.with(
        SliceReader.DOING,
        session -> {
          key.preferIndex(session);
          return SliceReader.open(
              pool,
              described.select(columns, key, key.within(slice.range()))
                  + (slice.range().wholeInOrder() ? " ORDER BY " + key.list() : ""),
              opener);
        });
  }

  @Override
  public void endSessions(List<String> tags) {
    pool.endSessions(tags);
  }

  @Override
  public void abort() {
    pool.abort();
  }

  @Override
  public void close() {
    pool.close();
  }

  private SourceQuery query() {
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
}
