package io.penstock.databases.jdbc;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Schema;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Creates tables with their columns, keys and plain indexes. */
public class JdbcSchema implements Schema {
  protected final Syntax syntax;
  private final JdbcTypes types;

  public JdbcSchema(Syntax syntax, JdbcTypes types) {
    this.syntax = syntax;
    this.types = types;
  }

  @Override
  public TableDdl ddl(Session session, NewDefinition table) {
    List<String> primary = table.primaryKey().isEmpty() ? table.conflictKey() : table.primaryKey();
    Set<String> keyed =
        Stream.concat(primary.stream(), table.conflictKey().stream()).collect(toSet());
    List<String> lines = new ArrayList<>();
    table
        .columns()
        .forEach(
            column ->
                lines.add(
                    syntax.quote(column.name())
                        + " "
                        + typeOf(table, column, keyed.contains(column.name()))
                        + (table.isRequired(column) || keyed.contains(column.name())
                            ? " NOT NULL"
                            : "")));
    if (!primary.isEmpty()) {
      lines.add("PRIMARY KEY (" + syntax.quoteAll(primary) + ")");
    }
    if (!table.conflictKey().isEmpty() && !primary.equals(table.conflictKey())) {
      lines.add("UNIQUE (" + syntax.quoteAll(table.conflictKey()) + ")");
    }
    List<String> statements = new ArrayList<>(List.of("CREATE " + table.body(syntax, lines)));
    Predicate<TableDefinition.Index> isKey =
        index ->
            table.isConflictKey(index)
                || (index.kind() == TableDefinition.Index.Kind.PRIMARY
                    && !table.primaryKey().isEmpty());
    List<TableDefinition.Index> others =
        table.definition().indexes().stream()
            .filter(isKey.negate().and(index -> fitsEverywhere(table, index)))
            .toList();
    Set<Object> taken = new HashSet<>(Set.of(primary));
    for (TableDefinition.Index index : others) {
      List<String> columns = table.copiesOf(index.columns());
      String name = table.nameFor(index.name(), false, taken::contains, syntax.longestName());
      if (taken.add(columns) && taken.add(name)) {
        statements.add(
            "CREATE "
                + (index.kind() == TableDefinition.Index.Kind.PLAIN ? "" : "UNIQUE ")
                + "INDEX "
                + syntax.quote(name)
                + " ON "
                + syntax.quote(table.name())
                + " ("
                + syntax.quoteAll(columns)
                + ")");
      }
    }
    return new TableDdl(
        table.name().toString(),
        true,
        List.of(),
        statements,
        List.of(),
        List.of(),
        Set.of(),
        table.allBut(isKey.or(others::contains)));
  }

  @Override
  public TableDdl alteration(
      Session session, NewDefinition table, List<Column> added, Map<ColumnInfo, Column> retyped) {
    return TableDdl.altering(
        table.name().toString(),
        List.of(),
        added.stream()
            .map(
                column ->
                    "ALTER TABLE "
                        + syntax.quote(table.name())
                        + " ADD "
                        + syntax.quote(column.name())
                        + " "
                        + typeOf(table, column, false))
            .toList());
  }

  /** Its values are read back once more when they reach their table. */
  @Override
  public void createLike(
      Session session, TableName staging, TableInfo table, Set<TableName> parents)
      throws SQLException {
    List<String> key =
        table
            .primaryKey()
            .map(TableInfo.Index::columns)
            .filter(
                columns ->
                    columns.stream()
                        .allMatch(name -> table.column(name).fill() == ColumnInfo.Fill.REQUIRED))
            .orElse(List.of());
    List<String> lines = new ArrayList<>();
    table.columns().stream()
        .filter(column -> !(column.type() instanceof ValueType.Opaque))
        .forEach(
            column ->
                lines.add(
                    syntax.quote(column.name())
                        + " "
                        + types.nameFor(column.type(), key.contains(column.name()))
                        + (column.fill() == ColumnInfo.Fill.REQUIRED ? " NOT NULL" : "")));
    if (!key.isEmpty()) {
      lines.add("PRIMARY KEY (" + syntax.quoteAll(key) + ")");
    }
    session.execute(
        "CREATE TABLE " + syntax.quote(staging) + " (" + String.join(", ", lines) + ")");
  }

  @Override
  public void checkWritable(TableInfo table, List<String> columns) {
    columns.forEach(name -> JdbcTypes.checkKnown(table.column(name).column()));
  }

  /**
   * No query for a counter's state is standard, so it may go back to numbers that deleted rows have
   * had.
   */
  @Override
  public void advanceSequence(Session session, TableName table, ColumnInfo column)
      throws SQLException {
    String name = syntax.quote(column.name());
    long highest = session.number("SELECT max(" + name + ") FROM " + syntax.quote(table));
    if (highest > 0) {
      session.execute(
          "ALTER TABLE "
              + syntax.quote(table)
              + " ALTER COLUMN "
              + name
              + " RESTART WITH "
              + (highest + 1));
    }
  }

  private String typeOf(NewDefinition table, Column column, boolean inAKey) {
    return table.chosenType(column).orElseGet(() -> types.nameFor(column.type(), inAKey));
  }

  /** Products differ in the longest key, and in whether a unique index takes NULL twice. */
  private boolean fitsEverywhere(NewDefinition table, TableDefinition.Index index) {
    List<Column> columns =
        index.columns().stream().flatMap(name -> table.copyOf(name).stream()).toList();
    return index.isPlain()
        && columns.size() == index.parts().size()
        && columns.stream()
            .allMatch(
                column ->
                    syntax.hasTrustedOrder(column.type(), true)
                        && !typeOf(table, column, false)
                            .equals(types.nameFor(ValueType.ANY_TEXT, false))
                        && !typeOf(table, column, false).matches(".*\\((\\d{4,}|[5-9]\\d\\d)\\).*")
                        && (index.kind() == TableDefinition.Index.Kind.PLAIN
                            || !column.nullable()));
  }
}
