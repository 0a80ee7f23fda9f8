package io.penstock.databases.destination;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.jdbc.Bulk;
import io.penstock.databases.jdbc.KeyConditions;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.engine.connector.DestinationTable;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.plan.KeyRange;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.job.Mode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a table back, on the destination's own connections. */
record WrittenRows(Pool pool, WritePlan plan, @Nullable String condition)
    implements DestinationTable.Written {
  private static final String DOING = "reading rows back";

  @Override
  public List<String> uniqueKey() {
    return plan.names(
        plan.uniqueKeys()
            .filter(
                key -> key.stream().noneMatch(position -> plan.columns().get(position).nullable()))
            .findFirst()
            .orElse(plan.conflictKey()));
  }

  @Override
  public boolean keepsOldValues() {
    return plan.mode() == Mode.Ignore;
  }

  @Override
  public boolean holdsNoOthers() {
    return plan.mode() == Mode.Overwrite;
  }

  @Override
  public boolean findsRangesOf(List<String> key) {
    return key.isEmpty()
        || plan.table().indexes().stream()
            .anyMatch(index -> index.columns().get(0).equals(key.get(0)));
  }

  @Override
  public void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit) {
    Syntax syntax = pool.dialect().syntax();
    List<String> conditions =
        new ArrayList<>(
            new KeyConditions(syntax, range.key().stream().map(plan.table()::column).toList())
                .within(range));
    conditions.add("(" + requireNonNullElse(condition, "1 = 1") + "\n)");
    String sql =
        "SELECT "
            + syntax.listForReading(columns)
            + " FROM "
            + plan.triggers().relation(syntax)
            + " WHERE "
            + String.join(" AND ", conditions);
    // As one exchange, so that no heartbeat comes between the rows.
    pool.run(
        DOING,
        session ->
            session.call(
                connection -> {
                  try {
                    session.expectRows();
                    Bulk.Cursor cursor = pool.dialect().bulk().read(session, sql, columns);
                    visit.accept(batch -> appendRow(cursor, batch));
                    return true;
                  } catch (RuntimeException e) {
                    session.abort();
                    throw e;
                  }
                }));
  }

  private long appendRow(Bulk.Cursor cursor, Batch batch) {
    try {
      return cursor.appendRow(batch);
    } catch (SQLException e) {
      throw pool.failure(DOING, e);
    }
  }
}
