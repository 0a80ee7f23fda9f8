package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.Failure;
import io.penstock.engine.schema.TableDefinition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the ways by which a masked column's values could reach the destination after all. */
final class Masks {
  private Masks() {}

  /**
   * The generated columns that are copied as they stand, and whose formulas may read a masked one.
   */
  static Set<String> revealing(Part part) {
    SourceQuery query = part.query();
    if (query.masked().isEmpty() || query.generated().isEmpty()) {
      return Set.of();
    }
    Map<String, TableDefinition.Declared> declared = part.definition().declared();
    Set<String> derived = new HashSet<>(query.masked());
    // A formula can read only the generated columns before its own.
    for (ColumnInfo column : query.table().columns()) {
      TableDefinition.Formula formula = requireNonNull(declared.get(column.name())).formula();
      if (column.fill() == ColumnInfo.Fill.GENERATED
          && (formula == null || mentions(formula.sql(), derived))) {
        derived.add(column.name());
      }
    }
    return derived.stream()
        .flatMap(name -> Stream.ofNullable(query.origins().get(name)))
        .collect(toSet());
  }

  /** It may say so of a name that is only part of a text. */
  static boolean mentions(String sql, Set<String> columns) {
    return columns.stream()
        .anyMatch(
            name ->
                Pattern.compile(
                        "(?<![\\p{L}\\p{N}_])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}_])")
                    .matcher(sql.replace("\"\"", "\"").replace("``", "`"))
                    .find());
  }

  static void checkMark(SourceQuery query, ColumnInfo incremental) {
    if (query.masked().contains(incremental.name())) {
      throw Failure.mismatch(
          "the mark on "
              + incremental.name()
              + ", which the job masks, would be stored in the ledger; give the override another"
              + " incrementalColumn");
    }
  }

  /** A foreign key holds its parent's values. */
  static void checkChildren(Map<TableDefinition.Name, SqlSourceTable> tables) {
    if (tables.values().stream()
        .allMatch(table -> table.parts().get(0).selection().changed().isEmpty())) {
      return;
    }
    tables.forEach(
        (name, table) -> {
          SourceQuery child = table.parts().get(0).query();
          for (TableInfo.ForeignKey key : child.table().foreignKeys()) {
            SqlSourceTable parent =
                tables.get(new TableDefinition.Name(key.parent().schema(), key.parent().name()));
            for (int place = 0; parent != null && place < key.columns().size(); place++) {
              if (parent.parts().get(0).query().masked().contains(key.parentColumns().get(place))
                  && !child.masked().contains(key.columns().get(place))) {
                throw Failure.mismatch(
                    String.format(
                        "%s.%s holds the values of %s.%s, which the job masks; give it the same"
                            + " expression in an override, or exclude its table",
                        name,
                        key.columns().get(place),
                        key.parent(),
                        key.parentColumns().get(place)));
              }
            }
          }
        });
  }

  /** A table that inherits from a masked one is copied by itself. */
  static void checkHeirs(Map<TableDefinition.Name, SqlSourceTable> tables) {
    Map<String, Part> parents = new HashMap<>();
    tables.forEach(
        (name, table) ->
            table.parts().stream()
                .filter(part -> part.selection().only() && !part.selection().changed().isEmpty())
                .forEach(part -> parents.put(name.toString(), part)));
    if (parents.isEmpty()) {
      return;
    }
    tables.forEach(
        (name, table) ->
            table
                .parts()
                .get(0)
                .definition()
                .traits(TableDefinition.Trait.Place.PARENT)
                .forEach(
                    trait -> {
                      Part parent = parents.get(trait.sql());
                      if (parent != null
                          && !table
                              .parts()
                              .get(0)
                              .query()
                              .masked()
                              .containsAll(parent.query().masked())) {
                        throw Failure.mismatch(
                            name
                                + " inherits the masked columns of "
                                + trait.sql()
                                + "; give it an override for them too, or exclude it");
                      }
                    }));
  }
}
