package io.penstock.databases;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is read: a table or a query. With no fields, all columns are. */
public record Selection(
    @Nullable String schema,
    @Nullable String table,
    @Nullable String query,
    @Nullable String where,
    @Nullable String splitKey,
    List<Field> fields) {

  /** A destination column, filled from a source column, a constant or an expression. */
  public record Field(
      String name, @Nullable String from, @Nullable String value, @Nullable String expression) {}
}
