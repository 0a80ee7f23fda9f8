package io.penstock.databases.jdbc;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Moves rows through results and batches of prepared statements. */
public class JdbcBulk implements Bulk {
  private static final int FETCHED_ROWS = 500;

  protected final Syntax syntax;
  private final JdbcValues values;

  public JdbcBulk(Syntax syntax, JdbcValues values) {
    this.syntax = syntax;
    this.values = values;
  }

  @Override
  public Cursor read(Session session, String query, List<Column> columns) throws SQLException {
    Statement statement = session.call(Session::plainStatement);
    statement.setFetchSize(FETCHED_ROWS);
    ResultSet rows = session.call(connection -> statement.executeQuery(query));
    return batch -> {
      if (!rows.next()) {
        statement.close();
        return RowReader.END;
      }
      long bytes = 0;
      for (int index = 0; index < columns.size(); index++) {
        bytes += values.read(rows, index + 1, columns.get(index).type(), batch.text());
        batch.endValue();
      }
      return bytes;
    };
  }

  @Override
  public long load(Session session, Into into, Batch rows, int from, int to) throws SQLException {
    List<String> names = into.columns().stream().map(Column::name).toList();
    String sql =
        syntax.insertInto(into.table(), names)
            + " VALUES ("
            + String.join(", ", Collections.nCopies(names.size(), "?"))
            + ")";
    return inserting(
        session,
        into.table(),
        !Collections.disjoint(names, into.numbered()),
        () -> execute(session, sql, into.columns(), rows, from, to));
  }

  @Override
  public long executeEach(Session session, String sql, List<Column> parameters, Batch rows)
      throws SQLException {
    return execute(session, sql, parameters, rows, 0, rows.rows());
  }

  /**
   * Children are deleted first, and parents inserted first. Only a dialect with joins is asked for
   * other additions.
   */
  @Override
  public Changes.Applied apply(Session session, Changes changes) throws SQLException {
    Comparator<TableInfo> childrenFirst =
        Comparator.comparingInt(table -> changes.withDescendants(Set.of(table.name())).size());
    Map<Object, Long> counts = new HashMap<>();
    for (Changes.Deletion deletion :
        changes.deletions().stream()
            .sorted(Comparator.comparing(Changes.Deletion::table, childrenFirst))
            .toList()) {
      counts.put(
          deletion,
          session.execute(
              "DELETE FROM "
                  + syntax.quote(deletion.table().name())
                  + " WHERE "
                  + deletion.condition()));
    }
    for (Changes.Addition addition :
        changes.additions().stream()
            .sorted(Comparator.comparing(Changes.Addition::table, childrenFirst.reversed()))
            .toList()) {
      String table = syntax.quote(addition.table().name());
      boolean numbered =
          addition.columns().stream()
              .anyMatch(name -> addition.table().column(name).fill() == ColumnInfo.Fill.NUMBERED);
      counts.put(
          addition,
          inserting(
              session,
              table,
              numbered,
              () ->
                  session.execute(
                      syntax.insertInto(table, addition.columns())
                          + " SELECT "
                          + syntax.quoteAll(addition.columns())
                          + " FROM "
                          + syntax.quote(addition.from()))));
    }
    return new Changes.Applied(
        changes.deletions().stream().map(each -> requireNonNull(counts.get(each))).toList(),
        changes.additions().stream().map(each -> requireNonNull(counts.get(each))).toList());
  }

  @Override
  public boolean mayChangeValues() {
    return true;
  }

  /** Runs an INSERT, which may give a {@code numbered} column its values. */
  protected long inserting(
      Session session, String table, boolean numbered, SqlSupplier<Long> insert)
      throws SQLException {
    return insert.get();
  }

  private long execute(
      Session session, String sql, List<Column> columns, Batch rows, int from, int to)
      throws SQLException {
    boolean batches = columns.stream().map(Column::type).allMatch(values::survivesBatches);
    return session.call(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            long changed = 0;
            for (int row = from; row < to; row++) {
              for (int index = 0; index < columns.size(); index++) {
                values.bind(
                    statement,
                    index + 1,
                    columns.get(index).type(),
                    rows.text().array(),
                    rows.start(row, index),
                    rows.end(row, index));
              }
              if (batches) {
                statement.addBatch();
              } else {
                changed += statement.executeUpdate();
              }
            }
            return changed
                + IntStream.of(statement.executeBatch())
                    .mapToLong(count -> count == Statement.SUCCESS_NO_INFO ? 1 : count)
                    .sum();
          }
        });
  }
}
