package io.penstock.databases.mysql;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.util.List;

/** MySQL's SQL, under the sql_mode that sessions are pinned to. */
final class MysqlSyntax implements JoinSyntax {

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public String textLiteral(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }

  /** A quoted number would be compared as a double. */
  @Override
  public String keyLiteral(String canonical, ValueType type) {
    if (isExactNumber(type)) {
      return new BigDecimal(canonical).toPlainString();
    }
    if (type instanceof ValueType.Binary) {
      return "X" + textLiteral(canonical.substring(2));
    }
    return (type instanceof ValueType.Time ? "TIME " : "") + textLiteral(canonical);
  }

  /** An ENUM sorts by position but compares as text, and distinct floats print alike. */
  @Override
  public boolean hasTrustedOrder(ValueType type, boolean indexed) {
    if (type instanceof ValueType.Binary binary) {
      return !binary.structured();
    }
    return !(type instanceof ValueType.Choice
        || type instanceof ValueType.Floating
        || type instanceof ValueType.Bits
        || type instanceof ValueType.Json);
  }

  /** IS NULL would also match a zero date. */
  @Override
  public String isNull(String expression) {
    return expression + " <=> NULL";
  }

  @Override
  public boolean mayBeUnset(Column column) {
    return column.nullable() || isTime(column.type());
  }

  /** Older applications write a zero date where others write NULL. */
  @Override
  public String isUnset(String expression, ValueType type) {
    return isTime(type)
        ? "(" + isNull(expression) + " OR " + expression + " = 0)"
        : isNull(expression);
  }

  /** A FLOAT prints only six digits, and ZEROFILL adds some. */
  @Override
  public String forReading(String expression, Column column) {
    if (column.type() instanceof ValueType.Text text
        && text.encoding() == ValueType.Encoding.WITH_GAPS) {
      // A byte that is no character becomes "?" without a warning, so those are counted.
      return ("IF(CHAR_LENGTH(REPLACE(CONVERT(%1$s USING utf8mb4), '?', '')) ="
              + " CHAR_LENGTH(REPLACE(%1$s, '?', '')), CAST(CONVERT(%1$s USING utf8mb4) AS"
              + " BINARY), CONCAT(CAST(%1$s AS BINARY), X'FF'))")
          .formatted(expression);
    }
    if (column.type() instanceof ValueType.Floating) {
      return expression + " * 1e0";
    }
    return isExactNumber(column.type()) && column.declaredType().contains("zerofill")
        ? expression + " + 0"
        : expression;
  }

  @Override
  public String random() {
    return "RAND()";
  }

  @Override
  public String indexHint(String index) {
    return " FORCE INDEX (" + quote(index) + ")";
  }

  @Override
  public String sameText(String left, String right) {
    return "CAST(" + left + " AS BINARY) = CAST(" + right + " AS BINARY)";
  }

  @Override
  public String lookUp(String table, String columns, String condition) {
    return "STRAIGHT_JOIN " + table + " t ON " + condition;
  }

  @Override
  public boolean schemasAreDatabases() {
    return true;
  }

  @Override
  public LedgerTypes ledgerTypes() {
    return new LedgerTypes("text", "text", "longtext", "bigint", "datetime");
  }

  @Override
  public String createLedgerTable(TableName table, String columns) {
    return JoinSyntax.super.createLedgerTable(table, columns)
        + " ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin";
  }

  private static boolean isExactNumber(ValueType type) {
    return type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Year;
  }

  private static boolean isTime(ValueType type) {
    return type instanceof ValueType.Date || type instanceof ValueType.Timestamp;
  }

  @Override
  public String updateFrom(String table, String from, List<String> columns, String condition) {
    return "UPDATE "
        + from
        + " s STRAIGHT_JOIN "
        + table
        + " t ON "
        + condition
        + " SET "
        + columns.stream()
            .map(this::quote)
            .map(name -> "t." + name + " = s." + name)
            .collect(joining(", "));
  }

  @Override
  public String deleteUsing(String table, String from, String condition) {
    return "DELETE t FROM " + from + " s STRAIGHT_JOIN " + table + " t ON " + condition;
  }

  /** Texts may be equal and differ in case or spaces, and zeros in their sign. */
  @Override
  public String identical(String table, String other, List<Column> columns) {
    String equal = "%1$s.%3$s <=> %2$s.%3$s";
    String sameBytes = "CAST(%1$s.%3$s AS BINARY) <=> CAST(%2$s.%3$s AS BINARY)";
    return columns.stream()
        .map(
            column ->
                (column.type() instanceof ValueType.Text || column.type() instanceof ValueType.Json
                        ? sameBytes
                        : column.type() instanceof ValueType.Floating
                            ? equal + " AND " + sameBytes
                            : equal)
                    .formatted(table, other, quote(column.name())))
        .collect(joining(" AND "));
  }

  @Override
  public String deleteOneLike(String table, String from, List<Column> columns, String condition) {
    return "DELETE FROM %s WHERE EXISTS (SELECT 1 FROM %s s WHERE %s AND %s) LIMIT 1"
        .formatted(table, from, condition, identical(table, "s", columns));
  }

  @Override
  public boolean hasOneSpelling(ColumnInfo column) {
    ValueType type = column.type();
    return isExactNumber(type)
        || isTime(type)
        || type instanceof ValueType.Uuid
        || type instanceof ValueType.Binary
        || column.collation().matches(".*(nopad|0900)_bin");
  }

  @Override
  public String sameSpelling(String column, String literal) {
    return sameText("CONVERT(" + column + " USING utf8mb4)", literal);
  }
}
