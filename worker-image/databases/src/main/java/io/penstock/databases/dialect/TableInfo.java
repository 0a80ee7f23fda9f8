package io.penstock.databases.dialect;

import static java.util.stream.Collectors.toMap;

import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table or view as the catalog has it.
 *
 * @param bytes its size, or 0 if unknown
 * @param hasHeirs whether other tables inherit from it, and so are part of it to most statements
 */
public record TableInfo(
    TableName name,
    Storage storage,
    long bytes,
    List<ColumnInfo> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    String comment,
    boolean hasHeirs) {

  public enum Storage {
    TRANSACTIONAL,
    /** Transactional, but emptied by a server crash. */
    UNLOGGED,
    WITHOUT_TRANSACTIONS,
    /** Without transactions, and the rows of one key become one only as they are merged. */
    MERGING,
    /** A materialized view. */
    READ_ONLY,
    /** A view or a foreign table. */
    VIRTUAL
  }

  /**
   * An ordered index of all rows.
   *
   * @param exact whether it holds whole values, and checks them at once if it is unique
   */
  public record Index(
      String name, List<String> columns, boolean primary, boolean unique, boolean exact) {}

  /** It is {@code exact} unless it stands for a key of one partition, at either end. */
  public record ForeignKey(
      List<String> columns, TableName parent, List<String> parentColumns, boolean exact) {}

  public List<ForeignKey> keysTo(TableName parent) {
    return foreignKeys.stream().filter(key -> key.parent.equals(parent)).toList();
  }

  public boolean refersToItself() {
    return !keysTo(name).isEmpty();
  }

  /** The columns that take values. */
  public List<String> storedColumns() {
    return columns.stream()
        .filter(column -> column.fill() != ColumnInfo.Fill.GENERATED)
        .map(ColumnInfo::name)
        .toList();
  }

  public List<String> uniqueColumns() {
    return indexes.stream()
        .filter(Index::unique)
        .flatMap(index -> index.columns.stream())
        .distinct()
        .toList();
  }

  public List<String> columnNames() {
    return columns.stream().map(ColumnInfo::name).toList();
  }

  public ColumnInfo column(String exactName) {
    return columns.get(columnNames().indexOf(exactName));
  }

  /** That of a table of which nothing else is known. */
  public TableDefinition definition(String product, List<Omission> leftOut) {
    TableDefinition.Name own = new TableDefinition.Name(name.schema(), name.name());
    Map<String, TableDefinition.Declared> declared =
        columns.stream()
            .collect(
                toMap(
                    ColumnInfo::name,
                    column ->
                        new TableDefinition.Declared(
                            column.column().declaredType(),
                            "",
                            true,
                            "",
                            null,
                            null,
                            column.fill() == ColumnInfo.Fill.NUMBERED
                                ? new TableDefinition.Counter(null, "")
                                : null,
                            false,
                            false,
                            "")));
    List<TableDefinition.Index> keys =
        indexes.stream()
            .map(
                index ->
                    new TableDefinition.Index(
                        own,
                        name.name()
                            + "_"
                            + (index.primary && index.unique
                                ? "pkey"
                                : String.join("_", index.columns)),
                        !index.unique
                            ? TableDefinition.Index.Kind.PLAIN
                            : index.primary
                                ? TableDefinition.Index.Kind.PRIMARY
                                : TableDefinition.Index.Kind.UNIQUE,
                        "",
                        index.columns.stream()
                            .map(
                                column ->
                                    new TableDefinition.Index.Part(
                                        new Expression.Reference(column), 0, false))
                            .toList(),
                        null,
                        "",
                        false,
                        ""))
            .distinct()
            .toList();
    List<TableDefinition.ForeignKey> references =
        foreignKeys.stream()
            .map(
                key ->
                    new TableDefinition.ForeignKey(
                        own,
                        name.name() + "_" + String.join("_", key.columns) + "_fkey",
                        key.columns,
                        new TableDefinition.Name(key.parent.schema(), key.parent.name()),
                        key.parentColumns,
                        "",
                        true,
                        true,
                        null))
            .toList();
    return new TableDefinition(
        product,
        0,
        own,
        Map.of(),
        Map.of(),
        declared,
        keys,
        List.of(),
        references,
        comment,
        List.of(),
        Map.of(),
        leftOut);
  }

  public Optional<Index> primaryKey() {
    return indexes.stream().filter(Index::primary).findFirst();
  }
}
