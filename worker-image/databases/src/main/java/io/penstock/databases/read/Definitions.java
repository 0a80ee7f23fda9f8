package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.schema.TableDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says a source table's keys and traits in the names that its columns are copied under. */
final class Definitions {
  private Definitions() {}

  /**
   * What is unique in each shard need not be among them all, and would fail the run only after its
   * load.
   */
  static TableDefinition ofShards(TableDefinition first) {
    return new TableDefinition(
        first.product(),
        first.declared(),
        first.primaryKey(),
        first.indexes().stream()
            .map(index -> new TableDefinition.Index(index.name(), index.columns(), false))
            .toList(),
        Stream.concat(
                first.leftOut().stream(),
                first.indexes().stream()
                    .filter(TableDefinition.Index::unique)
                    .map(
                        index ->
                            "the uniqueness of index "
                                + index.name()
                                + ", which held only within a shard"))
            .toList());
  }

  /** {@code names} has the new name of each column that is copied as it stands. */
  static TableDefinition of(
      TableInfo table,
      Catalog.OtherDefinitions others,
      boolean prefixes,
      Map<String, String> names) {
    Map<String, TableDefinition.Declared> declared = new HashMap<>();
    names.forEach(
        (from, to) -> {
          ColumnInfo column = table.column(from);
          declared.put(
              to,
              new TableDefinition.Declared(
                  column.column().declaredType(),
                  column.collation(),
                  column.fill() == ColumnInfo.Fill.SURROGATE
                      || column.fill() == ColumnInfo.Fill.NUMBERED
                      || column.fill() == ColumnInfo.Fill.ALWAYS_NUMBERED));
        });
    // An index of prefixes is one of values that may be too long to index whole.
    List<TableInfo.Index> carried =
        table.indexes().stream()
            .filter(
                index ->
                    names.keySet().containsAll(index.columns())
                        && (index.exact() || index.primary() || !prefixes))
            .toList();
    Function<TableInfo.Index, List<String>> renamed =
        index -> index.columns().stream().map(name -> requireNonNull(names.get(name))).toList();
    return new TableDefinition(
        others.product(),
        declared,
        carried.stream()
            .filter(TableInfo.Index::primary)
            .map(renamed)
            .findFirst()
            .orElse(List.of()),
        carried.stream()
            .filter(index -> !index.primary())
            .map(
                index ->
                    new TableDefinition.Index(index.name(), renamed.apply(index), index.unique()))
            .toList(),
        Stream.concat(
                others.others().stream(),
                others.allIndexes().stream()
                    .filter(name -> carried.stream().noneMatch(index -> index.name().equals(name)))
                    .map(name -> "index " + name))
            .toList());
  }
}
