package io.penstock.databases.dialect;

import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog has it.
 *
 * @param collation empty for a type without one
 * @param sequence the quoted name of the sequence that numbers it, unless the server keeps that up
 *     itself
 */
public record ColumnInfo(Column column, Fill fill, String collation, @Nullable String sequence) {

  /** What happens when a row gives it no value. */
  public enum Fill {
    REQUIRED,
    DEFAULT,
    NUMBERED,
    /** Numbered, and never updated. */
    ALWAYS_NUMBERED,
    /** An invisible key that the server has added by itself. Its values mean nothing elsewhere. */
    SURROGATE,
    GENERATED
  }

  public String name() {
    return column.name();
  }

  public ValueType type() {
    return column.type();
  }
}
