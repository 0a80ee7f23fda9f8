package io.penstock.engine.plan;

import java.util.List;
import java.util.Optional;

/** A destination table's foreign key, by names. The parent's is its full one. */
public record ForeignKey(List<String> columns, String parent, List<String> parentColumns) {
  /** The same among the copied columns of both tables, if all of its own are. */
  public Optional<Reference> among(List<String> copied, int table, List<String> copiedOfParent) {
    return copied.containsAll(columns) && copiedOfParent.containsAll(parentColumns)
        ? Optional.of(
            new Reference(
                columns.stream().map(copied::indexOf).toList(),
                table,
                parentColumns.stream().map(copiedOfParent::indexOf).toList()))
        : Optional.empty();
  }
}
