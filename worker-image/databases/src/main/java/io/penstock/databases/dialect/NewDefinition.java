package io.penstock.databases.dialect;

import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table to be created.
 *
 * @param conflictKey a unique key besides the primary one that the load itself needs; none if there
 *     is none
 */
public record NewDefinition(
    TableName name, List<Column> columns, TableDefinition definition, List<String> conflictKey) {
  /**
   * The comment of a created table until it has its indexes. Whichever run next loads it builds
   * them.
   */
  public static final String UNFINISHED = "Created by Penstock; its indexes follow the load";

  /** The indexes that are built after the load. */
  public List<TableDefinition.Index> laterIndexes() {
    return definition.indexes().stream()
        .filter(
            index ->
                !(index.unique() && Set.copyOf(index.columns()).equals(Set.copyOf(conflictKey))))
        .toList();
  }

  public Optional<TableDefinition.Declared> declared(Column column) {
    return Optional.ofNullable(definition.declared().get(column.name()));
  }

  public boolean isNumbered(Column column) {
    return declared(column).filter(TableDefinition.Declared::numbered).isPresent();
  }

  public boolean isRequired(Column column) {
    return !column.nullable() || definition.primaryKey().contains(column.name());
  }

  public boolean isUnique(Column column) {
    return Stream.concat(
            Stream.of(definition.primaryKey(), conflictKey),
            definition.indexes().stream()
                .filter(TableDefinition.Index::unique)
                .map(TableDefinition.Index::columns))
        .anyMatch(key -> key.contains(column.name()));
  }

  /** The column list of CREATE TABLE, given each column's definition. */
  public String body(Syntax syntax, Function<Column, String> ofColumn) {
    List<String> lines =
        new ArrayList<>(
            columns.stream()
                .map(column -> syntax.quote(column.name()) + " " + ofColumn.apply(column))
                .toList());
    if (!definition.primaryKey().isEmpty()) {
      lines.add("PRIMARY KEY (" + syntax.quoteAll(definition.primaryKey()) + ")");
    }
    if (!conflictKey.isEmpty()) {
      lines.add("UNIQUE (" + syntax.quoteAll(conflictKey) + ")");
    }
    return "CREATE TABLE " + syntax.quote(name) + " (\n  " + String.join(",\n  ", lines) + "\n)";
  }
}
