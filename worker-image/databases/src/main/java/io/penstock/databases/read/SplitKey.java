package io.penstock.databases.read;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.KeyConditions;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a source is sliced on. */
record SplitKey(Syntax syntax, List<ColumnInfo> columns, TableInfo.@Nullable Index index) {

  static SplitKey none(Syntax syntax) {
    return new SplitKey(syntax, List.of(), null);
  }

  static SplitKey of(Syntax syntax, SourceQuery query, List<String> names) {
    TableInfo.Index index =
        query.storedTable().stream()
            .flatMap(table -> table.indexes().stream())
            .filter(
                each -> !names.isEmpty() && Collections.indexOfSubList(each.columns(), names) == 0)
            .max(
                Comparator.comparing(TableInfo.Index::primary)
                    .thenComparing(TableInfo.Index::exact))
            .orElse(null);
    return new SplitKey(
        syntax, names.stream().map(name -> query.column("split key", name)).toList(), index);
  }

  /** The key of a planned range, which must still sort as it did. */
  static SplitKey stored(Syntax syntax, SourceQuery query, KeyRange range) {
    SplitKey key = of(syntax, query, range.key());
    if (!key.order().equals(range.order())) {
      throw Failure.mismatch(
          "the type or collation of the split key "
              + range.key()
              + " has changed since the run was planned; restore it, or set a new runKey");
    }
    return key;
  }

  List<String> names() {
    return columns.stream().map(ColumnInfo::name).toList();
  }

  String order() {
    return columns.stream()
        .map(column -> orderKind(column.type()) + column.collation())
        .collect(joining(","));
  }

  /** Only a key of one column can be NULL. */
  boolean isNullable() {
    return columns.get(0).column().nullable();
  }

  String indexHint() {
    return index == null ? "" : syntax.indexHint(index.name());
  }

  /** Makes the session's later queries use the key's index, where a hint cannot. */
  void preferIndex(Session session) throws SQLException {
    String preference = syntax.preferIndexes(index != null);
    if (preference != null) {
      session.execute(preference);
    }
  }

  String list() {
    return syntax.quoteAll(names());
  }

  List<String> notNull() {
    return isNullable() ? List.of(syntax.quote(columns.get(0).name()) + " IS NOT NULL") : List.of();
  }

  KeyConditions conditions() {
    return new KeyConditions(syntax, columns);
  }

  /**
   * These words are stored with each slice. Types that share one sort alike, so a key may be
   * widened during a run.
   */
  private static String orderKind(ValueType type) {
    if (type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Year) {
      return "number";
    }
    return type instanceof ValueType.Text ? "text " : "other";
  }
}
