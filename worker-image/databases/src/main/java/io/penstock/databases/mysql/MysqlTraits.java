package io.penstock.databases.mysql;

import io.penstock.databases.jdbc.Catalog;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what a table has besides columns and plain indexes. */
final class MysqlTraits {
  private static final Pattern JSON_CHECK = Pattern.compile("json_valid\\(`(.+)`\\)");

  private MysqlTraits() {}

  static Catalog.Traits of(Session session, TableName table) throws SQLException {
    boolean mariaDb = session.call(Mysql::isMariaDb);
    Set<String> json = new HashSet<>();
    List<String> leftOut = new ArrayList<>();
    String where = MysqlCatalog.THIS_TABLE;
    Object[] name = {table.schema(), table.name()};
    if (mariaDb) {
      session.forEach(
          "SELECT CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE"
              + " CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ?",
          row -> {
            Matcher column = JSON_CHECK.matcher(row.getString(2));
            if (column.matches()) {
              json.add(column.group(1).replace("``", "`"));
            } else {
              leftOut.add("check " + row.getString(1));
            }
          },
          name);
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
    return new Catalog.Traits(
        mariaDb ? Mysql.MARIADB : Mysql.MYSQL,
        json,
        leftOut,
        session.strings(
            "SELECT DISTINCT INDEX_NAME FROM information_schema.STATISTICS" + where, name));
  }
}
