package io.penstock.databases.source;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.jdbc.Catalog;
import io.penstock.databases.jdbc.ColumnInfo;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.engine.plan.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says a source table's keys and traits in the names that its columns are copied under. */
final class Layouts {
  private Layouts() {}

  /**
   * What is unique in each shard need not be among them all, and would fail the run only after its
   * load.
   */
  static Layout ofShards(Layout first) {
    return new Layout(
        first.product(),
        first.declared(),
        first.primaryKey(),
        first.indexes().stream()
            .map(index -> new Layout.Index(index.name(), index.columns(), false))
            .toList(),
        Stream.concat(
                first.leftOut().stream(),
                first.indexes().stream()
                    .filter(Layout.Index::unique)
                    .map(
                        index ->
                            "the uniqueness of index "
                                + index.name()
                                + ", which held only within a shard"))
            .toList());
  }

  /** {@code names} has the new name of each column that is copied as it stands. */
  static Layout of(TableInfo table, Catalog.Traits traits, Map<String, String> names) {
    Map<String, Layout.Declared> declared = new HashMap<>();
    names.forEach(
        (from, to) -> {
          ColumnInfo column = table.column(from);
          declared.put(
              to,
              new Layout.Declared(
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
                        && (index.exact()
                            || index.primary()
                            || traits.product().equals("postgres")))
            .toList();
    Function<TableInfo.Index, List<String>> renamed =
        index -> index.columns().stream().map(name -> requireNonNull(names.get(name))).toList();
    return new Layout(
        traits.product(),
        declared,
        carried.stream()
            .filter(TableInfo.Index::primary)
            .map(renamed)
            .findFirst()
            .orElse(List.of()),
        carried.stream()
            .filter(index -> !index.primary())
            .map(index -> new Layout.Index(index.name(), renamed.apply(index), index.unique()))
            .toList(),
        Stream.concat(
                traits.others().stream(),
                traits.allIndexes().stream()
                    .filter(name -> carried.stream().noneMatch(index -> index.name().equals(name)))
                    .map(name -> "index " + name))
            .toList());
  }
}
