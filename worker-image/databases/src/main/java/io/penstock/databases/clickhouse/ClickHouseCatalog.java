package io.penstock.databases.clickhouse;

import static java.util.stream.Collectors.toMap;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads the system tables. A table's sorting key stands for its primary key, which is unique only
 * where rows replace each other.
 */
record ClickHouseCatalog(Syntax syntax) implements Catalog {
  static final String PRODUCT = "clickhouse";

  @Override
  public List<String> searchPath(Session session) {
    return List.of(session.server().location().database());
  }

  @Override
  public List<String> schemaNames(Session session) throws SQLException {
    return session.strings("SELECT name FROM system.databases");
  }

  @Override
  public List<String> tableNames(Session session, String schema) throws SQLException {
    return tables(session, schema, "1");
  }

  @Override
  public List<BaseTable> baseTables(Session session, String schema) throws SQLException {
    return tables(
            session,
            schema,
            "has_own_data AND NOT startsWith(name, '.inner') AND engine != 'MaterializedView'")
        .stream()
        .map(name -> new BaseTable(name, false))
        .toList();
  }

  @Override
  public List<Omission> besideTables(Session session, String schema) throws SQLException {
    return tables(session, schema, "NOT has_own_data OR engine = 'MaterializedView'").stream()
        .map(name -> new Omission("views, and tables that hold no rows of their own", name))
        .toList();
  }

  @Override
  public Optional<TableInfo> table(Session session, TableName name) throws SQLException {
    Engine engine = Engine.of(session, syntax, name).orElse(null);
    if (engine == null) {
      return Optional.empty();
    }
    List<ColumnInfo> columns =
        session.list(
            "SELECT name, type, default_kind FROM system.columns WHERE database = "
                + syntax.textLiteral(name.schema())
                + " AND table = "
                + syntax.textLiteral(name.name())
                + " AND default_kind != 'EPHEMERAL' ORDER BY position",
            row -> {
              Column column = ClickHouseTypes.column(row.getString(1), row.getString(2));
              return new ColumnInfo(
                  column,
                  switch (row.getString(3)) {
                    case "MATERIALIZED", "ALIAS" -> ColumnInfo.Fill.GENERATED;
                    default -> ColumnInfo.Fill.DEFAULT;
                  },
                  "",
                  null);
            });
    List<String> names = columns.stream().map(ColumnInfo::name).toList();
    List<String> key = engine.sortingKey().stream().takeWhile(names::contains).toList();
    boolean whole =
        key.size() == engine.sortingKey().size()
            && key.stream().noneMatch(each -> columns.get(names.indexOf(each)).column().nullable());
    // A NULL in a later part of a key would fall outside every range.
    List<String> usable =
        IntStream.range(0, key.size())
            .takeWhile(
                part -> part == 0 || !columns.get(names.indexOf(key.get(part))).column().nullable())
            .mapToObj(key::get)
            .toList();
    return Optional.of(
        new TableInfo(
            name,
            engine.storage(),
            engine.bytes(),
            columns,
            usable.isEmpty()
                ? List.of()
                : List.of(
                    new TableInfo.Index("", usable, true, engine.replacesRows() && whole, true)),
            List.of(),
            "",
            false));
  }

  @Override
  public TableDefinition definition(Session session, TableInfo table) {
    return table.definition(
        PRODUCT,
        List.of(
            new Omission(
                "any engine, partitions, expressions of the sorting key, defaults, formulas,"
                    + " codecs, skipping indexes and TTL",
                table.name().name())));
  }

  @Override
  public Map<String, String> declaredTypes(Session session, TableName table, List<Column> known)
      throws SQLException {
    return describe(session, syntax.quote(table)).stream()
        .collect(toMap(ColumnInfo::name, column -> column.column().declaredType()));
  }

  @Override
  public List<ColumnInfo> columnsOf(Session session, String query) throws SQLException {
    return describe(session, "(" + query + ")");
  }

  /** Without a filter, the server has the count at hand. */
  @Override
  public long estimateRows(Session session, String query) throws SQLException {
    return session.number("SELECT count() FROM (" + query + ")");
  }

  private List<ColumnInfo> describe(Session session, String relation) throws SQLException {
    return session.list(
        "DESCRIBE TABLE " + relation,
        row ->
            new ColumnInfo(
                ClickHouseTypes.column(row.getString(1), row.getString(2)),
                ColumnInfo.Fill.DEFAULT,
                "",
                null));
  }

  private List<String> tables(Session session, String schema, String condition)
      throws SQLException {
    return session.strings(
        "SELECT name FROM system.tables WHERE database = "
            + syntax.textLiteral(schema)
            + " AND ("
            + condition
            + ")");
  }
}
