package io.penstock.databases.postgres;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.util.List;

/** PostgreSQL's SQL, with standard_conforming_strings on. */
final class PostgresSyntax implements Syntax {

  /** An untyped literal takes the column's type and collation. */
  @Override
  public String keyLiteral(String canonical, ValueType type) {
    return textLiteral(canonical);
  }

  @Override
  public boolean hasTrustedOrder(ValueType type, boolean indexed) {
    return !(type instanceof ValueType.Nested)
        && (indexed || !(type instanceof ValueType.Json || type instanceof ValueType.Opaque));
  }

  @Override
  public boolean comparesRowsByIndex() {
    return true;
  }

  @Override
  public String forReading(String expression, Column column) {
    return PostgresTypes.isMoney(column.type()) ? expression + "::numeric" : expression;
  }

  @Override
  public String random() {
    return "random()";
  }

  @Override
  public String pageSample(double fraction) {
    return " TABLESAMPLE SYSTEM (" + BigDecimal.valueOf(100 * fraction).toPlainString() + ")";
  }

  @Override
  public String preferIndexes(boolean prefer) {
    return "SET enable_seqscan = " + !prefer;
  }

  @Override
  public String sameText(String left, String right) {
    return left + "::text COLLATE \"C\" = " + right + "::text COLLATE \"C\"";
  }

  /** The LIMIT rules out a hash join, which would read the whole table for every batch. */
  @Override
  public String lookUp(String table, String columns, String condition) {
    return "CROSS JOIN LATERAL (SELECT "
        + columns
        + " FROM "
        + table
        + " t WHERE "
        + condition
        + " LIMIT 1) t";
  }

  @Override
  public String longTextType() {
    return "text";
  }

  @Override
  public String zonelessTimeType() {
    return "timestamp";
  }

  @Override
  public String ownRows(TableInfo table) {
    return (table.hasHeirs() ? "ONLY " : "") + quote(table.name());
  }

  @Override
  public String inPages(long from, long to) {
    return "ctid >= '(" + from + ",0)'" + (to < 0 ? "" : " AND ctid < '(" + to + ",0)'");
  }

  @Override
  public String insertInto(String table, List<String> columns) {
    return Syntax.super.insertInto(table, columns) + " OVERRIDING SYSTEM VALUE";
  }
}
