package io.penstock.databases.postgres;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL's SQL, with standard_conforming_strings on. */
final class PostgresSyntax implements JoinSyntax {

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
  public String ownRows(TableInfo table) {
    return (table.hasHeirs() ? "ONLY " : "") + quote(table.name());
  }

  @Override
  public String inPages(long from, long to) {
    return "ctid >= '(" + from + ",0)'" + (to < 0 ? "" : " AND ctid < '(" + to + ",0)'");
  }

  @Override
  public String insertInto(String table, List<String> columns) {
    return JoinSyntax.super.insertInto(table, columns) + " OVERRIDING SYSTEM VALUE";
  }

  @Override
  public String updateFrom(String table, String from, List<String> columns, String condition) {
    return "UPDATE "
        + table
        + " t SET "
        + columns.stream()
            .map(this::quote)
            .map(name -> name + " = s." + name)
            .collect(joining(", "))
        + " FROM "
        + from
        + " s WHERE "
        + condition;
  }

  @Override
  public String deleteUsing(String table, String from, String condition) {
    return "DELETE FROM " + table + " t USING " + from + " s WHERE " + condition;
  }

  @Override
  public String identical(String table, String other, List<Column> columns) {
    return sameImage(this, table, other, columns.stream().map(Column::name).toList());
  }

  /**
   * Values are compared by their bytes, so that 1.0 and 1.00 differ, and types with no equality
   * work.
   */
  static String sameImage(Syntax syntax, String table, String other, List<String> columns) {
    return Stream.of(table, other)
        .map(
            each ->
                columns.stream()
                    .map(name -> each + "." + syntax.quote(name))
                    .collect(joining(", ", "ROW(", ")")))
        .collect(joining(", ", "record_image_eq(", ")"));
  }

  @Override
  public String deleteOneLike(String table, String from, List<Column> columns, String condition) {
    return "DELETE FROM %1$s d USING (SELECT t.tableoid AS part, t.ctid AS place FROM %2$s s, %1$s t WHERE %3$s AND %4$s LIMIT 1) one WHERE d.ctid = place AND d.tableoid = part"
        .formatted(table, from, condition, identical("t", "s", columns));
  }

  @Override
  public boolean hasOneSpelling(ColumnInfo column) {
    return column
            .column()
            .declaredType()
            .matches(
                "(small|big)int|integer|uuid|bytea|date|timestamp.*|numeric\\(.*|text|character"
                    + " varying.*")
        && column.collation().matches("|default|C|POSIX");
  }
}
