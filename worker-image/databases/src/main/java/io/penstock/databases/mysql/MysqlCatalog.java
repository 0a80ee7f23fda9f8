package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.jdbc.result.ResultSetMetaData;
import com.mysql.cj.result.Field;
import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Cascade;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads information_schema. */
record MysqlCatalog(Syntax syntax) implements Catalog {
  static final String THIS_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
  private static final Pattern SEQUENCE_DEFAULT = Pattern.compile("nextval\\((`.+`)\\)");

  /** A view is explained only to a login that may see its definition and its tables. */
  private static final int VIEW_NOT_EXPLAINED = 1345;

  private record Listing(TableName name, TableInfo.Storage storage, long bytes, String comment) {}

  @Override
  public List<String> searchPath(Session session) throws SQLException {
    return session.strings("SELECT DATABASE()");
  }

  @Override
  public List<String> schemaNames(Session session) throws SQLException {
    return session.strings("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA");
  }

  @Override
  public List<String> tableNames(Session session, String schema) throws SQLException {
    return session.strings(
        "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?", schema);
  }

  @Override
  public Optional<TableInfo> table(Session session, TableName name) throws SQLException {
    Listing listing =
        session
            .list(
                """
                SELECT TABLE_SCHEMA, TABLE_NAME, DATA_LENGTH, CASE WHEN TABLE_TYPE LIKE '%VIEW' THEN 'VIRTUAL'
                  WHEN ENGINE IN (SELECT ENGINE FROM information_schema.ENGINES WHERE TRANSACTIONS = 'YES' AND SAVEPOINTS = 'YES')
                  THEN 'TRANSACTIONAL' ELSE 'WITHOUT_TRANSACTIONS' END, TABLE_COMMENT
                FROM information_schema.TABLES
                """
                    + THIS_TABLE,
                row ->
                    new Listing(
                        new TableName(row.getString(1), row.getString(2)),
                        TableInfo.Storage.valueOf(row.getString(4)),
                        row.getLong(3),
                        requireNonNullElse(row.getString(5), "")),
                name.schema(),
                name.name())
            .stream()
            .filter(each -> each.name.equals(name))
            .findFirst()
            .orElse(null);
    if (listing == null) {
      return Optional.empty();
    }
    boolean view = listing.storage == TableInfo.Storage.VIRTUAL;
    List<ColumnInfo> columns =
        session.list(
            "SELECT * FROM information_schema.COLUMNS" + THIS_TABLE + " ORDER BY ORDINAL_POSITION",
            row -> column(row, view),
            name.schema(),
            name.name());
    return Optional.of(
        new TableInfo(
            name,
            listing.storage,
            listing.bytes,
            MysqlDefinitions.withJson(session, name, columns),
            MysqlKeys.indexes(session, name, columns.stream().map(ColumnInfo::name).toList()),
            MysqlKeys.foreignKeys(session, name),
            listing.comment,
            false));
  }

  @Override
  public List<BaseTable> baseTables(Session session, String schema) throws SQLException {
    return session.list(
        "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE IN"
            + " ('BASE TABLE', 'SYSTEM VERSIONED')",
        row -> new BaseTable(row.getString(1), false),
        schema);
  }

  @Override
  public TableDefinition definition(Session session, TableInfo table) throws SQLException {
    return MysqlDefinitions.of(session, syntax, table);
  }

  @Override
  public List<Omission> besideTables(Session session, String schema) throws SQLException {
    return MysqlDefinitions.besideTables(session, schema);
  }

  /** MariaDB lists its JSON as longtext. */
  @Override
  public Map<String, String> declaredTypes(Session session, TableName table, List<Column> known)
      throws SQLException {
    Map<String, String> types = new HashMap<>();
    session.forEach(
        "SELECT COLUMN_NAME, COLUMN_TYPE FROM information_schema.COLUMNS" + THIS_TABLE,
        row -> types.put(row.getString(1), row.getString(2)),
        table.schema(),
        table.name());
    known.stream()
        .filter(column -> column.declaredType().equals("json"))
        .forEach(column -> types.replace(column.name(), "longtext", "json"));
    return types;
  }

  @Override
  public List<ColumnInfo> columnsOf(Session session, String query) throws SQLException {
    return session.call(
        connection -> {
          try (Statement statement = Session.plainStatement(connection);
              ResultSet none = statement.executeQuery(query + " LIMIT 0")) {
            List<ColumnInfo> columns = new ArrayList<>();
            for (Field field : none.getMetaData().unwrap(ResultSetMetaData.class).getFields()) {
              String declared =
                  field.getMysqlType().getName().toLowerCase(Locale.ROOT)
                      + (field.isZeroFill() && !field.getMysqlType().getName().equals("YEAR")
                          ? " zerofill"
                          : "");
              columns.add(
                  new ColumnInfo(
                      new Column(field.getName(), MysqlTypes.of(field), declared, true),
                      ColumnInfo.Fill.DEFAULT,
                      "",
                      null));
            }
            return columns;
          }
        });
  }

  @Override
  public long estimateRows(Session session, String query) throws SQLException {
    try {
      return session.list(explain(session) + query, row -> row.getLong("rows")).stream()
          .max(Long::compare)
          .orElse(0L);
    } catch (SQLException e) {
      if (e.getErrorCode() != VIEW_NOT_EXPLAINED) {
        throw e;
      }
      return 0;
    }
  }

  @Override
  public boolean measuresRanges() {
    return true;
  }

  @Override
  public List<Long> measureRanges(Session session, List<String> queries) throws SQLException {
    Long[] rows = new Long[queries.size()];
    Arrays.fill(rows, 0L);
    session.forEach(
        explain(session) + String.join(" UNION ALL ", queries),
        row -> {
          int select = row.getInt("id");
          if (select >= 1 && select <= rows.length) {
            rows[select - 1] = row.getLong("rows");
          }
        });
    return List.of(rows);
  }

  @Override
  public Map<String, List<String>> constraintColumns(Session session, TableInfo table)
      throws SQLException {
    Map<String, List<String>> columns = new HashMap<>();
    TableName name = table.name();
    session.forEach(
        "SELECT DISTINCT CONSTRAINT_NAME, COLUMN_NAME, ORDINAL_POSITION FROM"
            + " information_schema.KEY_COLUMN_USAGE"
            + THIS_TABLE
            + " ORDER BY ORDINAL_POSITION",
        row ->
            columns
                .computeIfAbsent(row.getString(1), constraint -> new ArrayList<>())
                .add(row.getString(2)),
        name.schema(),
        name.name());
    if (!session.call(MysqlVersion::of).keepsExpressions()) {
      return columns;
    }
    String ofTable =
        session.call(Mysql::isMariaDb)
            ? " AND TABLE_NAME = " + syntax.textLiteral(name.name())
            : "";
    session.forEach(
        "SELECT CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE"
            + " CONSTRAINT_SCHEMA = "
            + syntax.textLiteral(name.schema())
            + ofTable,
        row -> {
          String clause = row.getString(2);
          columns.putIfAbsent(
              row.getString(1),
              table.columnNames().stream()
                  .filter(column -> clause.contains(syntax.quote(column)))
                  .toList());
        });
    return columns;
  }

  /**
   * MySQL shows triggers only to a login that may change them, and MariaDB to any that may write.
   */
  @Override
  public Hooks hooks(Session session, TableName table) throws SQLException {
    List<Hooks.Hook> triggers =
        session.list(
            "SELECT TRIGGER_NAME, ACTION_TIMING, EVENT_MANIPULATION FROM"
                + " information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND"
                + " EVENT_OBJECT_TABLE = ?",
            row ->
                new Hooks.Hook(
                    row.getString(1),
                    row.getString(2).equals("BEFORE")
                        ? Hooks.Kind.BEFORE_ROW
                        : Hooks.Kind.OBSERVING,
                    Set.of(Hooks.Event.valueOf(row.getString(3))),
                    null),
            table.schema(),
            table.name());
    MysqlVersion version = session.call(MysqlVersion::of);
    return new Hooks(
        triggers,
        triggers.isEmpty()
            && !(version.mariaDb() && version.isAtLeast("10.11.0"))
            && !mayChangeTriggers(session, table));
  }

  /** A right that comes through a role is missed, which only costs a check. */
  private static boolean mayChangeTriggers(Session session, TableName table) throws SQLException {
    String own =
        " WHERE PRIVILEGE_TYPE = 'TRIGGER' AND REPLACE(GRANTEE, '''', '') = CURRENT_USER()";
    return session.isTrue(
        "SELECT TRUE FROM information_schema.USER_PRIVILEGES"
            + own
            + " UNION ALL SELECT TRUE FROM information_schema.SCHEMA_PRIVILEGES"
            + own
            + " AND ? LIKE TABLE_SCHEMA UNION ALL SELECT TRUE FROM"
            + " information_schema.TABLE_PRIVILEGES"
            + own
            + " AND TABLE_SCHEMA = ? AND TABLE_NAME = ?",
        table.schema(),
        table.schema(),
        table.name());
  }

  /** MariaDB shows a login that may only read the child that there is a key, but not its rule. */
  @Override
  public List<Reference> referencesTo(Session session, TableName table) throws SQLException {
    Map<TableName, OnDelete> children = new LinkedHashMap<>();
    session.forEach(
        "SELECT CONSTRAINT_SCHEMA, TABLE_NAME, DELETE_RULE IN ('RESTRICT', 'NO ACTION') FROM"
            + " information_schema.REFERENTIAL_CONSTRAINTS WHERE UNIQUE_CONSTRAINT_SCHEMA = ? AND"
            + " REFERENCED_TABLE_NAME = ? ORDER BY 3",
        row ->
            children.putIfAbsent(
                new TableName(row.getString(1), row.getString(2)),
                row.getBoolean(3) ? OnDelete.REFUSED : OnDelete.CHANGES_CHILDREN),
        table.schema(),
        table.name());
    session.forEach(
        "SELECT TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = ? AND"
            + " REFERENCED_TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?",
        row ->
            children.putIfAbsent(
                new TableName(table.schema(), row.getString(1)), OnDelete.CHANGES_CHILDREN),
        table.schema(),
        table.schema(),
        table.name());
    return children.entrySet().stream()
        .map(child -> new Reference(child.getKey(), child.getValue()))
        .toList();
  }

  @Override
  public Optional<String> rightToSeeReferences(Session session, TableInfo table)
      throws SQLException {
    return new HiddenKeys(session, syntax, this, table).needTheRight()
        ? Optional.of(HiddenKeys.RIGHT_TO_SEE)
        : Optional.empty();
  }

  @Override
  public boolean permitsAdvancing(Session session, String sequence) throws SQLException {
    return mayPrepare(session, "SELECT SETVAL(" + sequence + ", 1)");
  }

  /** Preparing a statement checks its privileges, through roles and wildcards, and runs nothing. */
  @Override
  public boolean permits(
      Session session, Privilege privilege, TableName table, List<String> columns)
      throws SQLException {
    String name = syntax.quote(table);
    String list = syntax.quoteAll(columns);
    String statement =
        switch (privilege) {
          case SELECT -> "SELECT " + list + " FROM " + name;
          case INSERT ->
              "INSERT INTO "
                  + name
                  + " ("
                  + list
                  + ") VALUES ("
                  + String.join(", ", Collections.nCopies(columns.size(), "?"))
                  + ")";
          case UPDATE ->
              "UPDATE "
                  + name
                  + " SET "
                  + columns.stream()
                      .map(column -> syntax.quote(column) + " = ?")
                      .collect(joining(", "));
          case DELETE -> "DELETE FROM " + name;
          case CREATE -> "CREATE TABLE " + name + " (id int PRIMARY KEY)";
          case DROP -> "DROP TABLE " + name;
          case TEMPORARY ->
              "CREATE TEMPORARY TABLE "
                  + syntax.quote(new TableName(table.schema(), "penstock_probe"))
                  + " (id int PRIMARY KEY)";
        };
    return mayPrepare(session, statement);
  }

  private boolean mayPrepare(Session session, String statement) throws SQLException {
    try {
      session.execute(
          "PREPARE penstock_probe FROM "
              + syntax.textLiteral(statement)
              + "; DEALLOCATE PREPARE penstock_probe");
      return true;
    } catch (SQLException e) {
      Errors.Kind kind = new MysqlErrors().kindOf(e);
      if (kind == Errors.Kind.CONNECTION_LOST) {
        throw e;
      }
      return kind != Errors.Kind.PERMISSION;
    }
  }

  private static String explain(Session session) throws SQLException {
    return session.call(Mysql::isMariaDb) ? "EXPLAIN " : "EXPLAIN FORMAT=TRADITIONAL ";
  }

  private static ColumnInfo column(ResultSet row, boolean view) throws SQLException {
    boolean nullable = view || row.getString("IS_NULLABLE").equals("YES");
    String extra = requireNonNullElse(row.getString("EXTRA"), "");
    String initial = row.getString("COLUMN_DEFAULT");
    ValueType type = MysqlTypes.of(row);
    Matcher sequence =
        SEQUENCE_DEFAULT.matcher(type instanceof ValueType.Int && initial != null ? initial : "");
    ColumnInfo.Fill fill;
    if (!requireNonNullElse(row.getString("GENERATION_EXPRESSION"), "").isEmpty()) {
      fill = ColumnInfo.Fill.GENERATED;
    } else if (row.getString("COLUMN_NAME").equals("my_row_id")
        && extra.contains("auto_increment")
        && extra.contains("INVISIBLE")) {
      fill = ColumnInfo.Fill.SURROGATE;
    } else if (extra.contains("auto_increment") || sequence.matches()) {
      fill = ColumnInfo.Fill.NUMBERED;
    } else {
      fill = nullable || initial != null ? ColumnInfo.Fill.DEFAULT : ColumnInfo.Fill.REQUIRED;
    }
    return new ColumnInfo(
        new Column(row.getString("COLUMN_NAME"), type, row.getString("COLUMN_TYPE"), nullable),
        fill,
        requireNonNullElse(row.getString("COLLATION_NAME"), ""),
        sequence.matches() ? sequence.group(1) : null);
  }

  @Override
  public List<Cascade> cascades(Session session, TableName table) throws SQLException {
    return MysqlKeys.cascades(session, syntax, table);
  }
}
