package io.penstock.databases.dialect;

import io.penstock.engine.slice.KeyRange;
import java.util.ArrayList;
import java.util.List;

/** The SQL for ranges of a key. A bound may name only the key's first few columns. */
public record KeyConditions(Syntax syntax, List<ColumnInfo> columns) {
  public List<String> within(KeyRange range) {
    return range.nulls()
        ? List.of(syntax.isNull(syntax.quote(columns.get(0).name())))
        : between(range.from(), range.to());
  }

  /** From one bound up to another. An empty one is open. */
  public List<String> between(List<String> from, List<String> to) {
    List<String> conditions = new ArrayList<>();
    if (!from.isEmpty()) {
      conditions.add(compare(">", ">=", from));
    }
    if (!to.isEmpty()) {
      conditions.add(compare("<", "<", to));
    }
    return conditions;
  }

  private String compare(String strict, String last, List<String> bound) {
    List<String> names = new ArrayList<>();
    List<String> literals = new ArrayList<>();
    for (int part = 0; part < bound.size(); part++) {
      names.add(syntax.quote(columns.get(part).name()));
      literals.add(syntax.keyLiteral(bound.get(part), columns.get(part).type()));
    }
    if (syntax.comparesRowsByIndex()) {
      return "("
          + String.join(", ", names)
          + ") "
          + last
          + " ("
          + String.join(", ", literals)
          + ")";
    }
    int part = bound.size() - 1;
    String condition = names.get(part) + " " + last + " " + literals.get(part);
    while (--part >= 0) {
      condition =
          "(%1$s %2$s %3$s OR %1$s = %3$s AND %4$s)"
              .formatted(names.get(part), strict, literals.get(part), condition);
    }
    return condition;
  }
}
