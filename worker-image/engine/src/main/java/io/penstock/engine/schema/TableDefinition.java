package io.penstock.engine.schema;

import java.util.List;
import java.util.Map;

/**
 * A source's keys and other traits, under the names that its columns will have.
 *
 * @param product such as postgres, mysql or mariadb; empty for files
 * @param declared what the product itself calls the columns that are read as they stand
 * @param leftOut what the source has and this does not say, in words
 */
public record TableDefinition(
    String product,
    Map<String, Declared> declared,
    List<String> primaryKey,
    List<Index> indexes,
    List<String> leftOut) {
  public static final TableDefinition NONE =
      new TableDefinition("", Map.of(), List.of(), List.of(), List.of());

  /** The collation is empty for a type without one. */
  public record Declared(String type, String collation, boolean numbered) {}

  public record Index(String name, List<String> columns, boolean unique) {}
}
