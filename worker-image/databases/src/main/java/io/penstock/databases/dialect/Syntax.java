package io.penstock.databases.dialect;

import static java.util.stream.Collectors.joining;

import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pieces of SQL that databases spell differently. */
public interface Syntax {

  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  default String quote(TableName table) {
    return (table.schema().isEmpty() ? "" : quote(table.schema()) + ".") + quote(table.name());
  }

  /** A table as a query names it to see its rows. */
  default String allRows(TableInfo table) {
    return quote(table.name());
  }

  /** A table without those that inherit from it. */
  default String ownRows(TableInfo table) {
    return quote(table.name());
  }

  default String limit(String query, long rows) {
    return query + " LIMIT " + rows;
  }

  default String lock(String query) {
    return query + " FOR UPDATE";
  }

  /** Locks the first of a query's rows that no other transaction has locked. */
  default String lockFirstFree(String query) {
    return lock(limit(query, 1)) + " SKIP LOCKED";
  }

  /** It does nothing if the schema exists. */
  default String createSchema(String name) {
    return "CREATE SCHEMA IF NOT EXISTS " + quote(name);
  }

  /** It does nothing if the table exists. */
  default String createLedgerTable(TableName table, String columns) {
    return "CREATE TABLE IF NOT EXISTS " + quote(table) + " (" + columns + ")";
  }

  default String dropTable(TableName table) {
    return "DROP TABLE " + (dropsMissingTables() ? "IF EXISTS " : "") + quote(table);
  }

  default boolean dropsMissingTables() {
    return true;
  }

  default String quoteAll(List<String> names) {
    return names.stream().map(this::quote).collect(joining(", "));
  }

  /** A condition that some columns of one table, by its alias, equal as many of another. */
  default String equal(String table, List<String> columns, String other, List<String> others) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            index ->
                table
                    + "."
                    + quote(columns.get(index))
                    + " = "
                    + other
                    + "."
                    + quote(others.get(index)))
        .collect(joining(" AND "));
  }

  /** A condition that another table has a row with the same values in some columns. */
  default String hasMatch(String table, List<String> columns, TableName other) {
    return "EXISTS (SELECT 1 FROM "
        + quote(other)
        + " penstock_match WHERE "
        + equal("penstock_match", columns, table, columns)
        + ")";
  }

  /** The start of an INSERT that may also fill the columns which the server numbers. */
  default String insertInto(String table, List<String> columns) {
    return "INSERT INTO " + table + " (" + quoteAll(columns) + ")";
  }

  default String noneNull(String table, List<String> columns) {
    return columns.stream()
        .map(column -> table + "." + quote(column) + " IS NOT NULL")
        .collect(joining(" AND "));
  }

  default boolean schemasAreDatabases() {
    return false;
  }

  default String textLiteral(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** A literal that compares with a key column in that column's own order. */
  String keyLiteral(String canonical, ValueType type);

  /** Whether comparisons with the type's values agree with its sort order. */
  boolean hasTrustedOrder(ValueType type, boolean indexed);

  /** Whether {@code (a, b) >= (1, 2)} is an index range. */
  default boolean comparesRowsByIndex() {
    return false;
  }

  default String isNull(String expression) {
    return expression + " IS NULL";
  }

  /** Whether a column may hold what stands for no value yet. */
  default boolean mayBeUnset(Column column) {
    return column.nullable();
  }

  default String isUnset(String expression, ValueType type) {
    return isNull(expression);
  }

  /** An expression whose text is the exact value of another. */
  String forReading(String expression, Column column);

  default String listForReading(List<Column> columns) {
    return columns.stream()
        .map(column -> forReading(quote(column.name()), column))
        .collect(joining(", "));
  }

  /** A number from 0 up to 1, drawn for each row; null if none is known. */
  @Nullable String random();

  /** A clause that reads only some of a table's pages, or null where there is none. */
  default @Nullable String pageSample(double fraction) {
    return null;
  }

  /** A condition for a table's rows in the pages from one up to another, or with -1 to the end. */
  default String inPages(long from, long to) {
    throw new UnsupportedOperationException();
  }

  /** A clause after a table's name that makes the server use an index. */
  default String indexHint(String index) {
    return "";
  }

  /** A statement that makes later queries use an index if they can, or null where hints do that. */
  default @Nullable String preferIndexes(boolean prefer) {
    return null;
  }

  /** A condition that some expressions have one of some lists of values. */
  default String among(List<String> expressions, List<List<String>> literals) {
    return "("
        + String.join(", ", expressions)
        + ") IN "
        + literals.stream()
            .map(each -> "(" + String.join(", ", each) + ")")
            .collect(joining(", ", "(", ")"));
  }

  /** How many lists {@link #among} is given at once. */
  default int keysAQuery() {
    return 1000;
  }

  /** A query of one table that sees its transaction's rows, and waits for no other's. */
  default String withoutWaiting(String columns, String table, String condition) {
    return "SELECT " + columns + " FROM " + table + " WHERE " + condition;
  }

  default boolean setsDefaults() {
    return true;
  }

  default boolean insertsManyRows() {
    return true;
  }

  default int longestName() {
    return 63;
  }

  default String isLongerThan(String text, int bytes) {
    return "octet_length(" + text + ") > " + bytes;
  }

  default LedgerTypes ledgerTypes() {
    return new LedgerTypes("text", "text", "text", "bigint", "timestamp");
  }

  /** A name has up to 1,000 characters, a text 16,000 and a document any number. */
  record LedgerTypes(String name, String text, String document, String count, String time) {}
}
