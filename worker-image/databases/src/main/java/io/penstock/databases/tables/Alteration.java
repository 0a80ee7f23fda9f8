package io.penstock.databases.tables;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Output;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds what a table needs so as to take its source's added and retyped columns. It narrows none.
 */
record Alteration(SqlDatabase database, Output.Tables target, TableInfo table) {
  private static final int MOST_MYSQL_DIGITS = 65;

  TableDdl following(List<Column> source, Supplier<NewDefinition> wanted, Evolution evolution) {
    List<Column> added = new ArrayList<>();
    Map<ColumnInfo, Column> retyped = new LinkedHashMap<>();
    for (Column column : target.columnOrder().isEmpty() ? source : List.<Column>of()) {
      Optional<ColumnInfo> own =
          table.columns().stream()
              .filter(each -> each.name().equalsIgnoreCase(column.name()))
              .min(Comparator.comparing(each -> !each.name().equals(column.name())));
      if (own.isEmpty()
          && evolution.added().stream().anyMatch(column.name()::equalsIgnoreCase)
          && !target.has(Output.Option.IGNORE_NEW_COLUMNS)) {
        added.add(column);
      }
      own.filter(
              each ->
                  evolution.retyped().stream().anyMatch(column.name()::equalsIgnoreCase)
                      && isNarrower(each.column(), column))
          .ifPresent(each -> retyped.put(each, column));
    }
    if (added.isEmpty() && retyped.isEmpty()) {
      return TableDdl.altering(table.name().toString(), List.of(), List.of());
    }
    NewDefinition definition = wanted.get();
    TableDdl ddl =
        database.with(
            "designing " + table.name(),
            session -> database.dialect().schema().alteration(session, definition, added, retyped));
    return new TableDdl(
        ddl.table(),
        false,
        ddl.shared(),
        ddl.beforeLoad(),
        List.of(),
        List.of(),
        Set.of(),
        added.stream()
            .filter(column -> hasMoreThanAType(definition, column))
            .map(
                column ->
                    definition
                        .definition()
                        .omission("all but the types of added columns", column.name()))
            .toList());
  }

  private static boolean hasMoreThanAType(NewDefinition table, Column column) {
    TableDefinition source = table.definition();
    String origin = table.originOf(column).orElse("");
    return !column.nullable()
        || table
            .declared(column)
            .filter(
                own ->
                    own.formula() != null
                        || own.counter() != null
                        || (own.initial() != null
                            && !own.initial().meaning().equals(Expression.Literal.NULL)))
            .isPresent()
        || source.indexes().stream().anyMatch(index -> index.columns().contains(origin))
        || source.foreignKeys().stream().anyMatch(key -> key.columns().contains(origin))
        || source.checks().stream()
            .anyMatch(check -> !origin.isEmpty() && check.condition().sql().contains(origin));
  }

  private static boolean isNarrower(Column own, Column source) {
    ValueType one = own.type();
    ValueType other = source.type();
    if (other instanceof ValueType.Text text) {
      return !(one instanceof ValueType.Text held)
          ? !(one instanceof ValueType.Json)
          : held.maxCharacters() < text.maxCharacters()
              || (held.maxBytes() < text.maxBytes() && text.maxCharacters() > held.maxBytes() / 4);
    }
    if (one instanceof ValueType.Int held) {
      return other instanceof ValueType.Int range
          ? held.min().compareTo(range.min()) > 0 || held.max().compareTo(range.max()) < 0
          : !(other instanceof ValueType.Bool || other instanceof ValueType.Year);
    }
    if (one instanceof ValueType.Decimal held && other instanceof ValueType.Decimal decimal) {
      return held.precision() != 0
          && held.precision() < MOST_MYSQL_DIGITS
          && (decimal.precision() == 0
              || held.scale() < decimal.scale()
              || held.precision() - held.scale() < decimal.precision() - decimal.scale());
    }
    if (one instanceof ValueType.Floating held && other instanceof ValueType.Floating floating) {
      return held.single() && !floating.single();
    }
    if (one instanceof ValueType.Binary held && other instanceof ValueType.Binary binary) {
      return held.maxBytes() < binary.maxBytes();
    }
    if (other instanceof ValueType.Timestamp time) {
      return !(one instanceof ValueType.Timestamp held) || held.precision() < time.precision();
    }
    if (one instanceof ValueType.Time held && other instanceof ValueType.Time time) {
      return held.precision() < time.precision();
    }
    if (one instanceof ValueType.Choice held && other instanceof ValueType.Choice choice) {
      return !held.labels().containsAll(choice.labels());
    }
    return !new ColumnPair(source, own).canCross();
  }
}
