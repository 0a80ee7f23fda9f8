package io.penstock.databases.read;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import java.util.List;

/**
 * The values of an incremental column that a run reads. Slices store it as their extent.
 *
 * @param lower empty unless it starts at a mark
 * @param upper empty if the column has no value
 */
record MarkRange(String column, Start start, String lower, String upper) {
  enum Start {
    FIRST_RUN,
    ANY_VALUE,
    AT,
    PAST
  }

  static MarkRange of(List<String> extent) {
    return new MarkRange(extent.get(0), Start.valueOf(extent.get(1)), extent.get(2), extent.get(3));
  }

  List<String> extent() {
    return List.of(column, start.name(), lower, upper);
  }

  boolean isFromMark() {
    return !lower.isEmpty();
  }

  String condition(Syntax syntax, SourceQuery query) {
    ColumnInfo info = query.column("incremental column", column);
    String name = syntax.quote(info.name());
    String upTo = upper.isEmpty() ? "1 = 0" : name + " <= " + syntax.keyLiteral(upper, info.type());
    return switch (start) {
      case FIRST_RUN -> "(" + upTo + " OR " + syntax.isNull(name) + ")";
      case ANY_VALUE -> upTo;
      case AT -> name + " >= " + syntax.keyLiteral(lower, info.type()) + " AND " + upTo;
      case PAST -> name + " > " + syntax.keyLiteral(lower, info.type()) + " AND " + upTo;
    };
  }
}
