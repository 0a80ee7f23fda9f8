package io.penstock.databases.postgres;

import io.penstock.databases.ddl.Translator;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.TableDefinition.Index;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.util.List;
import java.util.Optional;

/** Spells another product's index for PostgreSQL. */
record IndexTranslator(Syntax syntax, NewDefinition table, Translator translator) {
  /** An entry of a B-tree has at most 2,704 bytes. */
  private static final int LONGEST_INDEXED = 600;

  /** What follows the table's name, or the constraint's. It is empty if nothing means the same. */
  Optional<String> translate(Index index) {
    if (index.kind() == Index.Kind.PRIMARY) {
      return Optional.of(table.copiesOf(index.columns()))
          .filter(columns -> !columns.isEmpty())
          .map(columns -> "PRIMARY KEY (" + syntax.quoteAll(columns) + ")");
    }
    List<String> parts =
        index.parts().stream()
            .flatMap(part -> part(part, index.kind() == Index.Kind.UNIQUE).stream())
            .toList();
    Optional<String> filter =
        index.filter() == null
            ? Optional.of("")
            : translator.condition(index.filter()).map(sql -> " WHERE " + sql);
    return filter
        .filter(where -> index.method().isEmpty() && parts.size() == index.parts().size())
        .map(where -> "(" + String.join(", ", parts) + ")" + where);
  }

  /** Only a whole value serves queries, so a prefix stays one only where it must. */
  private Optional<String> part(Index.Part part, boolean unique) {
    Optional<ValueType> type =
        part.value().columns().findFirst().flatMap(table::copyOf).map(Column::type);
    boolean isShort =
        type.filter(
                each ->
                    each instanceof ValueType.Text text && text.maxCharacters() <= LONGEST_INDEXED)
            .isPresent();
    return translator
        .expression(part.value())
        .map(
            sql ->
                part.prefix() == 0 || (isShort && !unique)
                    ? sql
                    : "substr(" + sql + ", 1, " + part.prefix() + ")")
        .map(
            sql ->
                (part.value() instanceof Expression.Reference ? sql : "(" + sql + ")")
                    + (part.descending() ? " DESC" : ""));
  }
}
