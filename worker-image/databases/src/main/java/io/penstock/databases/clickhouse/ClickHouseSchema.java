package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Schema;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Creates MergeTree tables. One whose rows are updated replaces them by their key. */
record ClickHouseSchema(Syntax syntax) implements Schema {
  private static final String VERSION = "_version";
  private static final String DELETED = "_deleted";

  @Override
  public TableDdl ddl(Session session, NewDefinition table) {
    boolean streams = table.load().streams();
    List<String> key = table.conflictKey().isEmpty() ? table.primaryKey() : table.conflictKey();
    if (streams && key.isEmpty()) {
      throw Failure.mismatch(
          "a real-time job needs a key to replace the rows of "
              + table.name()
              + " by, and its source has no primary key; name one in destination.keys, or exclude"
              + " the table");
    }
    List<String> order = key.isEmpty() ? orderWithoutAKey(table) : key;
    List<String> lines = new ArrayList<>();
    table
        .columns()
        .forEach(
            column ->
                lines.add(
                    syntax.quote(column.name())
                        + " "
                        + typeOf(
                            table, column, column.nullable() && !order.contains(column.name()))));
    lines.addAll(streams ? List.of(VERSION + " UInt64", DELETED + " UInt8") : List.of());
    String engine =
        streams
            ? Engine.REPLACING + "(" + VERSION + ", " + DELETED + ")"
            : table.load().updates() ? Engine.REPLACING : Engine.PLAIN;
    return new TableDdl(
        table.name().toString(),
        true,
        List.of(),
        List.of(
            "CREATE "
                + table.body(syntax, lines)
                + " ENGINE = "
                + engine
                + " ORDER BY ("
                + syntax.quoteAll(order)
                + ")"),
        List.of(),
        List.of(),
        Set.of(),
        table.allBut(index -> table.copiesOf(index.columns()).equals(order)));
  }

  @Override
  public TableDdl alteration(
      Session session, NewDefinition table, List<Column> added, Map<ColumnInfo, Column> retyped) {
    String alter = "ALTER TABLE " + syntax.quote(table.name());
    return TableDdl.altering(
        table.name().toString(),
        List.of(),
        Stream.concat(
                added.stream()
                    .map(
                        column ->
                            alter
                                + " ADD COLUMN "
                                + syntax.quote(column.name())
                                + " "
                                + typeOf(table, column, true)),
                retyped.entrySet().stream()
                    .map(
                        each ->
                            alter
                                + " MODIFY COLUMN "
                                + syntax.quote(each.getKey().name())
                                + " "
                                + typeOf(
                                    table, each.getValue(), each.getKey().column().nullable())))
            .toList());
  }

  @Override
  public void createLike(
      Session session, TableName staging, TableInfo table, Set<TableName> parents)
      throws SQLException {
    session.execute(
        "CREATE TABLE IF NOT EXISTS "
            + syntax.quote(staging)
            + " AS "
            + syntax.quote(table.name()));
  }

  /** The source's first index that has no NULL, or else its first such time. */
  private static List<String> orderWithoutAKey(NewDefinition table) {
    List<String> required =
        table.columns().stream().filter(column -> !column.nullable()).map(Column::name).toList();
    return Stream.concat(
            table.definition().indexes().stream()
                .filter(TableDefinition.Index::isPlain)
                .map(index -> table.copiesOf(index.columns())),
            table.columns().stream()
                .filter(
                    column ->
                        column.type() instanceof ValueType.Timestamp
                            || column.type() instanceof ValueType.Date)
                .map(column -> List.of(column.name())))
        .filter(names -> !names.isEmpty() && required.containsAll(names))
        .findFirst()
        .orElse(List.of());
  }

  private static String typeOf(NewDefinition table, Column column, boolean nullable) {
    Optional<String> chosen = table.chosenType(column);
    if (chosen.isEmpty()
        && table.definition().product().equals(ClickHouseCatalog.PRODUCT)
        && table.declared(column).filter(own -> !own.type().isEmpty()).isPresent()) {
      return column.declaredType();
    }
    String base = chosen.orElseGet(() -> ClickHouseTypes.nameFor(column.type()));
    String type = nullable ? "Nullable(" + base + ")" : base;
    return chosen.isEmpty() && column.type() instanceof ValueType.Choice
        ? "LowCardinality(" + type + ")"
        : type;
  }
}
