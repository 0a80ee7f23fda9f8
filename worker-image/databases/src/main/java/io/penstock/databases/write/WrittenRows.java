package io.penstock.databases.write;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.KeyConditions;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.Column;
import io.penstock.job.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a table back, on the destination's own connections. */
record WrittenRows(
    SqlDatabase database, TargetTables tables, WritePlan plan, @Nullable String condition)
    implements StoredRows {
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
    String sql = "SELECT " + database.syntax().listForReading(columns) + within(range);
    database.run(
        DOING,
        session -> {
          session.expectRows();
          database.readRows(DOING, sql, columns, visit);
        });
  }

  @Override
  public OptionalLong delete(KeyRange range) {
    TableName table = plan.table().name();
    return database.with(
        "taking rows back",
        session ->
            tables.mayDeleteFrom(session, table, table::equals)
                ? OptionalLong.of(
                    session.patiently(() -> database.bulk().delete(session, within(range))))
                : OptionalLong.empty());
  }

  private String within(KeyRange range) {
    Syntax syntax = database.syntax();
    List<String> conditions =
        new ArrayList<>(
            new KeyConditions(syntax, range.key().stream().map(plan.table()::column).toList())
                .within(range));
    conditions.add("(" + requireNonNullElse(condition, "1 = 1") + "\n)");
    return " FROM "
        + plan.triggers().relation(syntax)
        + " WHERE "
        + String.join(" AND ", conditions);
  }
}
