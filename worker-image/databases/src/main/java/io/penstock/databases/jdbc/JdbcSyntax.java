package io.penstock.databases.jdbc;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Standard SQL, as far as most products take it. */
public class JdbcSyntax implements Syntax {
  /** Oracle and SQL Server take no longer pattern. */
  private static final int LONGEST_PATTERN = 3900;

  protected final Vendor vendor;

  public JdbcSyntax(Vendor vendor) {
    this.vendor = vendor;
  }

  @Override
  public String limit(String query, long rows) {
    return query + " FETCH FIRST " + rows + " ROWS ONLY";
  }

  @Override
  public String createSchema(String name) {
    return "CREATE SCHEMA " + quote(name);
  }

  @Override
  public String createLedgerTable(TableName table, String columns) {
    return "CREATE TABLE " + quote(table) + " (" + columns + ")";
  }

  @Override
  public boolean dropsMissingTables() {
    return false;
  }

  /** A time in quotes takes its column's type, and so all of that's digits. */
  @Override
  public String keyLiteral(String canonical, ValueType type) {
    if (type instanceof ValueType.Int || type instanceof ValueType.Decimal) {
      return new BigDecimal(canonical).toPlainString();
    }
    return type instanceof ValueType.Binary
        ? "X'" + canonical.substring(2) + "'"
        : textLiteral(canonical);
  }

  @Override
  public boolean hasTrustedOrder(ValueType type, boolean indexed) {
    if (type instanceof ValueType.Text text) {
      return text.maxCharacters() != ValueType.UNLIMITED;
    }
    if (type instanceof ValueType.Binary bytes) {
      return bytes.maxBytes() != ValueType.UNLIMITED;
    }
    return !(type instanceof ValueType.Floating
        || type instanceof ValueType.Bool
        || type instanceof ValueType.Opaque);
  }

  @Override
  public String forReading(String expression, Column column) {
    JdbcTypes.checkKnown(column);
    return expression;
  }

  @Override
  public @Nullable String random() {
    return null;
  }

  @Override
  public String among(List<String> expressions, List<List<String>> literals) {
    return expressions.size() == 1
        ? expressions.get(0)
            + " IN "
            + literals.stream().map(each -> each.get(0)).collect(joining(", ", "(", ")"))
        : literals.stream()
            .map(
                each ->
                    IntStream.range(0, each.size())
                        .mapToObj(part -> expressions.get(part) + " = " + each.get(part))
                        .collect(joining(" AND ")))
            .collect(joining(" OR ", "(", ")"));
  }

  @Override
  public int keysAQuery() {
    return 200;
  }

  @Override
  public String withoutWaiting(String columns, String table, String condition) {
    return Syntax.super.withoutWaiting(columns, table, condition)
        + (vendor.has(Vendor.Trait.READS_WITH_UR) ? " WITH UR" : "");
  }

  @Override
  public boolean setsDefaults() {
    return !vendor.has(Vendor.Trait.LACKS_SET_DEFAULT);
  }

  @Override
  public boolean insertsManyRows() {
    return false;
  }

  @Override
  public int longestName() {
    return vendor.longestName();
  }

  /** No function for a length has the same name everywhere. */
  @Override
  public String isLongerThan(String text, int bytes) {
    return text + " LIKE '" + "_".repeat(Math.min(bytes, LONGEST_PATTERN)) + "%'";
  }

  @Override
  public LedgerTypes ledgerTypes() {
    return new LedgerTypes(
        vendor.type("VARCHAR(%d)", 1000),
        vendor.type("CLOB"),
        vendor.type("CLOB"),
        vendor.type("BIGINT"),
        vendor.type("TIMESTAMP(%d)", 3));
  }
}
