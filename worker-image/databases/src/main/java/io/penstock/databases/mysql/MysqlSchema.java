package io.penstock.databases.mysql;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Schema;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.dialect.TemporaryTables;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Staging tables, temporary tables and MariaDB's sequences. */
final class MysqlSchema implements Schema, TemporaryTables {

  private static final String NAME = "(?:[^`]|``)++";

  /**
   * Its definition, its name and its first column. The server may misspell a comment, and an
   * expression may refuse a row.
   */
  private static final Pattern PLAIN_KEY =
      Pattern.compile(
          "  (KEY `(%1$s)` \\((?=(`%1$s`))(?:`%1$s`(?:\\(\\d+\\))?(?: DESC)?,?)+\\)(?: USING BTREE)?),?"
              .formatted(NAME));

  private final Syntax syntax;
  private volatile @Nullable Boolean myIsamAllowed;

  MysqlSchema(Syntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public TableDdl ddl(Session session, NewDefinition table) throws SQLException {
    return new MysqlDdl(session, syntax, table).ddl();
  }

  @Override
  public void createLike(
      Session session, TableName staging, TableInfo table, Set<TableName> parents)
      throws SQLException {
    session.execute(
        "CREATE TABLE " + syntax.quote(staging) + " LIKE " + syntax.quote(table.name()));
    for (TableInfo.ForeignKey key : table.foreignKeys()) {
      if (parents.contains(key.parent())) {
        String add =
            "ALTER TABLE "
                + syntax.quote(staging)
                + " ADD FOREIGN KEY ("
                + syntax.quoteAll(key.columns())
                + ") REFERENCES "
                + syntax.quote(key.parent())
                + " ("
                + syntax.quoteAll(key.parentColumns())
                + ")";
        try {
          session.execute(add + " ON UPDATE CASCADE ON DELETE CASCADE");
        } catch (SQLException e) {
          // A column of a check or a formula may not follow its parent.
          if (new MysqlErrors().kindOf(e) == Errors.Kind.CONNECTION_LOST) {
            throw e;
          }
          session.execute(add);
        }
      }
    }
  }

  @Override
  public TableName createTemporaryLike(Session session, String name, TableInfo table)
      throws SQLException {
    TableName temp = new TableName(table.name().schema(), name);
    try {
      createTemporary(session, temp, "LIKE " + syntax.quote(table.name()));
      return temp;
    } catch (SQLException e) {
      // A temporary table can have no full-text index, and no compression.
      if (new MysqlErrors().kindOf(e) != Errors.Kind.OTHER) {
        throw e;
      }
      return createTemporary(
          session,
          temp,
          table,
          table.columnNames(),
          table.indexes().stream()
              .filter(index -> index.unique() && index.exact())
              .map(TableInfo.Index::columns)
              .toList());
    }
  }

  @Override
  public TableName createTemporaryKeys(Session session, TableInfo table, List<String> columns)
      throws SQLException {
    return createTemporary(
        session,
        new TableName(table.name().schema(), "penstock_keys"),
        table,
        columns,
        List.of(columns));
  }

  /**
   * Dropping a temporary table does not commit, as truncating it would. MySQL may insist on InnoDB
   * and a primary key.
   */
  @Override
  public String emptyTempTable(
      Session session, TableName table, @Nullable String rowNumber, List<String> columns)
      throws SQLException {
    String temp = syntax.quote(new TableName(table.schema(), "penstock_stage"));
    String keyed = rowNumber == null ? "" : " (" + rowNumber + " int PRIMARY KEY)";
    String definition = mayUseMyIsam(session) ? " ENGINE=MyISAM" : keyed;
    session.execute(
        "DROP TEMPORARY TABLE IF EXISTS "
            + temp
            + "; CREATE TEMPORARY TABLE "
            + temp
            + definition
            + " SELECT "
            + (rowNumber == null ? "" : "0 AS " + rowNumber + ", ")
            + syntax.quoteAll(columns)
            + " FROM "
            + syntax.quote(table)
            + " LIMIT 0");
    return temp;
  }

  /** SETVAL never moves a sequence back. AUTO_INCREMENT follows loaded values by itself. */
  @Override
  public void advanceSequence(Session session, TableName table, ColumnInfo column)
      throws SQLException {
    for (String highest :
        session.strings(
            "SELECT MAX("
                + syntax.quote(column.name())
                + ") FROM "
                + syntax.quote(table)
                + " HAVING COUNT("
                + syntax.quote(column.name())
                + ") > 0")) {
      session.execute("SELECT SETVAL(" + column.sequence() + ", " + new BigInteger(highest) + ")");
    }
  }

  private boolean mayUseMyIsam(Session session) throws SQLException {
    Boolean allowed = myIsamAllowed;
    if (allowed == null) {
      allowed =
          session.call(Mysql::isMariaDb)
              && session.isTrue("SELECT @@enforce_storage_engine IS NULL");
      myIsamAllowed = allowed;
    }
    return allowed;
  }

  /** The server may insist on a primary key. */
  private TableName createTemporary(
      Session session,
      TableName temp,
      TableInfo table,
      List<String> columns,
      List<List<String>> indexes)
      throws SQLException {
    createTemporary(
        session,
        temp,
        "(penstock_row bigint AUTO_INCREMENT PRIMARY KEY%s) ENGINE=InnoDB SELECT %s FROM %s LIMIT 0"
            .formatted(
                indexes.stream()
                    .map(index -> ", INDEX (" + syntax.quoteAll(index) + ")")
                    .collect(joining()),
                syntax.quoteAll(columns),
                syntax.quote(table.name())));
    return temp;
  }

  private void createTemporary(Session session, TableName temp, String definition)
      throws SQLException {
    session.execute(
        "DROP TEMPORARY TABLE IF EXISTS %1$s; CREATE TEMPORARY TABLE %1$s %2$s"
            .formatted(syntax.quote(temp), definition));
  }

  /** MODIFY forgets all that it is not told again, such as a default. */
  @Override
  public TableDdl alteration(
      Session session, NewDefinition table, List<Column> added, Map<ColumnInfo, Column> retyped)
      throws SQLException {
    MysqlDdl ddl = new MysqlDdl(session, syntax, table);
    List<String> changes =
        new ArrayList<>(
            added.stream()
                .map(
                    column ->
                        "ADD "
                            + syntax.quote(column.name())
                            + " "
                            + ddl.typeOf(column)
                            + (column.type() instanceof ValueType.Text
                                    && !ddl.typeOf(column).equals("json")
                                ? " CHARACTER SET utf8mb4"
                                : "")
                            + " NULL")
                .toList());
    List<String> lines = MysqlKeys.definition(session, syntax, table.name());
    retyped.forEach(
        (old, column) -> {
          String name = syntax.quote(old.name()) + " ";
          String start = "  " + name + old.column().declaredType();
          changes.add(
              "MODIFY "
                  + name
                  + ddl.typeOf(column)
                  + lines.stream()
                      .filter(line -> line.startsWith(start))
                      .findFirst()
                      .map(line -> line.substring(start.length()).replaceFirst(",$", ""))
                      .orElse(""));
        });
    return TableDdl.altering(
        table.name().toString(),
        List.of(),
        changes.stream()
            .map(change -> "ALTER TABLE " + syntax.quote(table.name()) + " " + change)
            .toList());
  }

  @Override
  public Set<String> partsOf(Session session, TableName table) throws SQLException {
    return Set.copyOf(
        session.strings(
            "SELECT INDEX_NAME FROM information_schema.STATISTICS"
                + MysqlCatalog.THIS_TABLE
                + " UNION ALL SELECT CONCAT(?, CONSTRAINT_NAME) FROM"
                + " information_schema.KEY_COLUMN_USAGE"
                + MysqlCatalog.THIS_TABLE
                + " AND REFERENCED_TABLE_NAME IS NOT NULL",
            table.schema(),
            table.name(),
            MysqlDdl.FOREIGN_KEY,
            table.schema(),
            table.name()));
  }

  @Override
  public String analyze(TableName table) {
    return "ANALYZE TABLE " + syntax.quote(table);
  }

  /**
   * The server swaps the indexes that can serve a foreign key for each other, so all of those stay.
   */
  @Override
  public List<PlainIndex> plainIndexes(Session session, TableName table) throws SQLException {
    List<String> lines = MysqlKeys.definition(session, syntax, table);
    return lines.stream()
        .map(PLAIN_KEY::matcher)
        .filter(Matcher::matches)
        .filter(
            key -> lines.stream().noneMatch(line -> line.contains("FOREIGN KEY (" + key.group(3))))
        .map(
            key ->
                new PlainIndex(
                    key.group(2).replace("``", "`"),
                    "ALTER TABLE " + syntax.quote(table) + " ADD " + key.group(1)))
        .toList();
  }

  /** The server refuses one that a child table or a counter needs. */
  @Override
  public void drop(Session session, TableName table, PlainIndex index) throws SQLException {
    session.execute("SET SESSION lock_wait_timeout = 1");
    try {
      session.execute(
          "ALTER TABLE " + syntax.quote(table) + " DROP KEY " + syntax.quote(index.name()));
    } finally {
      session.execute("SET SESSION lock_wait_timeout = DEFAULT");
    }
  }
}
