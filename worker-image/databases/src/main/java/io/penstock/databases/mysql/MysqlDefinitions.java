package io.penstock.databases.mysql;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what a table has besides columns and plain indexes. */
final class MysqlDefinitions {
  private static final Pattern JSON_CHECK = Pattern.compile("json_valid\\(`(.+)`\\)");

  private MysqlDefinitions() {}

  static Catalog.OtherDefinitions of(Session session, TableName table) throws SQLException {
    boolean mariaDb = session.call(Mysql::isMariaDb);

    List<String> leftOut = new ArrayList<>();
    String where = MysqlCatalog.THIS_TABLE;
    Object[] name = {table.schema(), table.name()};
    if (mariaDb) {
      checks(session, table)
          .forEach(
              (check, clause) -> {
                if (!JSON_CHECK.matcher(clause).matches()) {
                  leftOut.add("check " + check);
                }
              });
    }
    leftOut.addAll(
        session.strings(
            "SELECT CONCAT(LOWER(CONSTRAINT_TYPE), ' ', CONSTRAINT_NAME) FROM"
                + " information_schema.TABLE_CONSTRAINTS"
                + where
                + " AND CONSTRAINT_TYPE IN ('FOREIGN KEY'"
                + (mariaDb ? ")" : ", 'CHECK')"),
            name));
    leftOut.addAll(
        session.strings(
            "SELECT CONCAT(IF(GENERATION_EXPRESSION <> '', 'the formula of ', 'the default of '),"
                + " COLUMN_NAME) FROM information_schema.COLUMNS"
                + where
                + " AND (GENERATION_EXPRESSION <> '' OR COLUMN_DEFAULT <> 'NULL' OR EXTRA LIKE '%on"
                + " update%')",
            name));
    leftOut.addAll(
        session.strings(
            "SELECT CONCAT('trigger ', TRIGGER_NAME) FROM information_schema.TRIGGERS WHERE"
                + " EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?",
            name));
    leftOut.addAll(
        session.strings(
            "SELECT 'partitioning' FROM information_schema.TABLES"
                + where
                + " AND CREATE_OPTIONS LIKE '%partitioned%'",
            name));
    return new Catalog.OtherDefinitions(
        mariaDb ? Mysql.MARIADB : Mysql.MYSQL,
        leftOut,
        session.strings(
            "SELECT DISTINCT INDEX_NAME FROM information_schema.STATISTICS" + where, name));
  }

  /** MariaDB's JSON is text with a check. Such columns get their own name for it. */
  static List<ColumnInfo> withJson(Session session, TableName table, List<ColumnInfo> columns)
      throws SQLException {
    if (columns.stream().noneMatch(column -> column.column().declaredType().equals("longtext"))
        || !session.call(Mysql::isMariaDb)) {
      return columns;
    }
    Set<String> json =
        checks(session, table).values().stream()
            .map(JSON_CHECK::matcher)
            .filter(Matcher::matches)
            .map(check -> check.group(1).replace("``", "`"))
            .collect(toSet());
    return columns.stream()
        .map(
            each ->
                json.contains(each.name())
                    ? new ColumnInfo(
                        new Column(each.name(), each.type(), "json", each.column().nullable()),
                        each.fill(),
                        each.collation(),
                        each.sequence())
                    : each)
        .toList();
  }

  private static Map<String, String> checks(Session session, TableName table) throws SQLException {
    Map<String, String> clauses = new LinkedHashMap<>();
    session.forEach(
        "SELECT CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE"
            + " CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ?",
        row -> clauses.put(row.getString(1), row.getString(2)),
        table.schema(),
        table.name());
    return clauses;
  }
}
