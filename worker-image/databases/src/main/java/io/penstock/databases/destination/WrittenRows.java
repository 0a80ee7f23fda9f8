package io.penstock.databases.destination;

import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.Column;
import io.penstock.job.Mode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Reads a table back, on the destination's own connections. */
public record WrittenRows(
    SqlDatabase database, TargetTables tables, WritePlan plan, String scope, boolean staged)
    implements StoredRows {
  private static final String DOING = "reading rows back";

  @Override
  public List<String> uniqueKey() {
    return plan.names(plan.keyOfEveryRow().orElse(plan.conflictKey()));
  }

  @Override
  public boolean holdsNoOthers() {
    return plan.mode().deletes();
  }

  @Override
  public boolean findsRangesOf(List<String> key) {
    return key.isEmpty()
        || plan.table().indexes().stream()
            .anyMatch(index -> index.columns().get(0).equals(key.get(0)));
  }

  @Override
  public void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit) {
    read(range, columns, false, Long.MAX_VALUE, visit);
  }

  @Override
  public Optional<String> binaryFormat(List<Column> columns) {
    return database.bulk().binary().flatMap(binary -> binary.format(columns));
  }

  @Override
  public void read(
      KeyRange range, List<Column> columns, boolean binary, long most, Consumer<RowReader> visit) {
    String all = "SELECT " + database.syntax().listForReading(columns) + within(range);
    String sql = most == Long.MAX_VALUE ? all : database.syntax().limit(all, most);
    database.run(
        DOING,
        session -> {
          session.expectRows();
          database.readRows(DOING, sql, columns, binary, visit);
        });
  }

  @Override
  public boolean sparesEqualRows() {
    Hooks hooks = plan.triggers().hooks();
    return (plan.mode() == Mode.Upsert || plan.mode() == Mode.Mirror)
        && hooks.all().isEmpty()
        && !hooks.hidden()
        && plan.triggers().target().overwriteWhere() == null;
  }

  @Override
  public long count(KeyRange range) {
    return database.with(
        DOING,
        session -> session.patiently(() -> session.number("SELECT count(*)" + within(range))));
  }

  @Override
  public OptionalLong delete(KeyRange range) {
    TableName table = plan.table().name();
    return database.with(
        "taking rows back",
        session -> {
          if (!tables.mayDeleteFrom(session, table, table::equals)) {
            return OptionalLong.empty();
          }
          if (!staged && database.hasRows(session, "SELECT 1" + within(range))) {
            database.bulk().ruleOutHiddenKeys(session, plan.table());
          }
          return OptionalLong.of(
              session.patiently(() -> database.bulk().delete(session, within(range))));
        });
  }

  private String within(KeyRange range) {
    Syntax syntax = database.syntax();
    return " FROM "
        + plan.triggers().relation(syntax)
        + " WHERE "
        + plan.within(syntax, range, scope);
  }
}
