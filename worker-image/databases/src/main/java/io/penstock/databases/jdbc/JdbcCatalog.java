package io.penstock.databases.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.databases.session.SqlFunction;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the driver's metadata. A database without schemas has one of no name. */
public class JdbcCatalog implements Catalog {
  private static final String PRODUCT = "jdbc";

  private final Syntax syntax;
  private final JdbcTypes types;

  public JdbcCatalog(Syntax syntax, JdbcTypes types) {
    this.syntax = syntax;
    this.types = types;
  }

  @Override
  public List<String> searchPath(Session session) throws SQLException {
    return List.of(requireNonNullElse(session.<@Nullable String>call(Connection::getSchema), ""));
  }

  @Override
  public List<String> schemaNames(Session session) throws SQLException {
    return session.call(connection -> connection.getMetaData().supportsSchemasInTableDefinitions())
        ? list(session, (meta, catalog) -> meta.getSchemas(), row -> row.getString("TABLE_SCHEM"))
        : List.of("");
  }

  @Override
  public List<String> tableNames(Session session, String schema) throws SQLException {
    return List.copyOf(kinds(session, schema, "%").keySet());
  }

  @Override
  public List<BaseTable> baseTables(Session session, String schema) throws SQLException {
    return kinds(session, schema, "%").entrySet().stream()
        .filter(each -> each.getValue() != TableInfo.Storage.VIRTUAL)
        .map(each -> new BaseTable(each.getKey(), false))
        .toList();
  }

  @Override
  public List<Omission> besideTables(Session session, String schema) throws SQLException {
    return kinds(session, schema, "%").entrySet().stream()
        .filter(each -> each.getValue() == TableInfo.Storage.VIRTUAL)
        .map(each -> new Omission("views", each.getKey()))
        .toList();
  }

  @Override
  public Optional<TableInfo> table(Session session, TableName name) throws SQLException {
    TableInfo.Storage storage =
        kinds(session, name.schema(), pattern(name.name())).get(name.name());
    if (storage == null) {
      return Optional.empty();
    }
    Map<String, Detail> details = details(session, name);
    Map<String, ColumnInfo.Fill> corrected = untoldFills(session, name);
    List<ColumnInfo> columns = new ArrayList<>();
    for (Column column :
        describe(session, "SELECT * FROM " + syntax.quote(name) + " WHERE 1 = 0")) {
      Detail detail = requireNonNull(details.get(column.name()));
      ColumnInfo.Fill fill = corrected.getOrDefault(column.name(), detail.fill);
      columns.add(
          new ColumnInfo(
              new Column(column.name(), column.type(), column.declaredType(), detail.nullable),
              fill,
              "",
              fill == ColumnInfo.Fill.NUMBERED ? syntax.quote(column.name()) : null));
    }
    boolean stored = storage != TableInfo.Storage.VIRTUAL;
    return Optional.of(
        new TableInfo(
            name,
            storage,
            0,
            columns,
            stored ? indexes(session, name, details.keySet()) : List.of(),
            stored ? foreignKeys(session, name) : List.of(),
            "",
            false));
  }

  /** JDBC tells nothing of checks, and a default only in its product's own SQL. */
  @Override
  public TableDefinition definition(Session session, TableInfo table) throws SQLException {
    Set<String> defaults =
        details(session, table.name()).entrySet().stream()
            .filter(each -> each.getValue().hasDefault)
            .map(Map.Entry::getKey)
            .collect(toSet());
    return table.definition(
        PRODUCT,
        Stream.concat(
                defaults.stream()
                    .map(column -> new Omission("defaults", table.name().name() + "." + column)),
                Stream.of(
                    new Omission(
                        "any checks, formulas and actions of foreign keys", table.name().name())))
            .toList());
  }

  @Override
  public List<ColumnInfo> columnsOf(Session session, String query) throws SQLException {
    return describe(session, query).stream()
        .map(column -> new ColumnInfo(column, ColumnInfo.Fill.DEFAULT, "", null))
        .toList();
  }

  @Override
  public Map<String, String> declaredTypes(Session session, TableName table, List<Column> known)
      throws SQLException {
    return describe(session, "SELECT * FROM " + syntax.quote(table) + " WHERE 1 = 0").stream()
        .collect(toMap(Column::name, Column::declaredType));
  }

  /** No estimate is standard, so it counts. */
  @Override
  public long estimateRows(Session session, String query) throws SQLException {
    return session.number(query.replaceFirst("^SELECT 1 ", "SELECT " + countAll() + " "));
  }

  @Override
  public List<Reference> referencesTo(Session session, TableName table) throws SQLException {
    return list(
            session,
            (meta, catalog) -> meta.getExportedKeys(catalog, orNull(table.schema()), table.name()),
            row ->
                new Reference(
                    new TableName(text(row, "FKTABLE_SCHEM"), text(row, "FKTABLE_NAME")),
                    switch (row.getInt("DELETE_RULE")) {
                      case DatabaseMetaData.importedKeyNoAction,
                          DatabaseMetaData.importedKeyRestrict ->
                          OnDelete.REFUSED;
                      default -> OnDelete.CHANGES_CHILDREN;
                    }))
        .stream()
        .distinct()
        .toList();
  }

  protected String countAll() {
    return "count(*)";
  }

  /** The columns that the server fills, where its driver does not say so. */
  protected Map<String, ColumnInfo.Fill> untoldFills(Session session, TableName table)
      throws SQLException {
    return Map.of();
  }

  private record Detail(boolean nullable, boolean hasDefault, ColumnInfo.Fill fill) {}

  private static Map<String, Detail> details(Session session, TableName table) throws SQLException {
    Map<String, Detail> details = new HashMap<>();
    // Oracle's driver gives a row's columns only in their order.
    forEach(
        session,
        (meta, catalog) ->
            meta.getColumns(catalog, orNull(pattern(table.schema())), pattern(table.name()), "%"),
        row -> {
          boolean own =
              text(row, "TABLE_SCHEM").equals(table.schema())
                  && text(row, "TABLE_NAME").equals(table.name());
          String name = text(row, "COLUMN_NAME");
          boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
          String initial = text(row, "COLUMN_DEF").strip();
          boolean hasDefault = !initial.isEmpty() && !initial.equalsIgnoreCase("NULL");
          ColumnInfo.Fill fill =
              text(row, "IS_AUTOINCREMENT").equals("YES")
                  ? ColumnInfo.Fill.NUMBERED
                  : text(row, "IS_GENERATEDCOLUMN").equals("YES")
                      ? ColumnInfo.Fill.GENERATED
                      : nullable || hasDefault ? ColumnInfo.Fill.DEFAULT : ColumnInfo.Fill.REQUIRED;
          if (own) {
            details.put(
                name, new Detail(nullable, hasDefault && fill == ColumnInfo.Fill.DEFAULT, fill));
          }
        });
    return details;
  }

  private List<Column> describe(Session session, String query) throws SQLException {
    return session.call(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(query)) {
            ResultSetMetaData result = statement.getMetaData();
            List<Column> columns = new ArrayList<>();
            for (int index = 1; index <= result.getColumnCount(); index++) {
              JdbcTypes.Described type =
                  new JdbcTypes.Described(
                      result.getColumnType(index),
                      result.getColumnTypeName(index),
                      result.getPrecision(index),
                      result.getScale(index),
                      result.isSigned(index));
              columns.add(
                  new Column(
                      result.getColumnLabel(index),
                      types.typeOf(type, session.server().role()),
                      type.declared(),
                      true));
            }
            return columns;
          }
        });
  }

  private static Map<String, TableInfo.Storage> kinds(
      Session session, String schema, String pattern) throws SQLException {
    Map<String, TableInfo.Storage> kinds = new TreeMap<>();
    forEach(
        session,
        (meta, catalog) -> meta.getTables(catalog, orNull(pattern(schema)), pattern, null),
        row -> {
          boolean own = text(row, "TABLE_SCHEM").equals(schema);
          String name = text(row, "TABLE_NAME");
          String kind = text(row, "TABLE_TYPE");
          if (own && kind.matches("(BASE )?TABLE|VIEW")) {
            kinds.put(
                name,
                kind.equals("VIEW") ? TableInfo.Storage.VIRTUAL : TableInfo.Storage.TRANSACTIONAL);
          }
        });
    return kinds;
  }

  /** An index of some rows, or of an expression, is left out. */
  private static List<TableInfo.Index> indexes(
      Session session, TableName table, Set<String> columns) throws SQLException {
    SortedMap<Integer, String> key = new TreeMap<>();
    forEach(
        session,
        (meta, catalog) -> meta.getPrimaryKeys(catalog, orNull(table.schema()), table.name()),
        row -> {
          String column = text(row, "COLUMN_NAME");
          key.put(row.getInt("KEY_SEQ"), column);
        });
    Map<String, TableInfo.Index> byName = new LinkedHashMap<>();
    // Asked for exact figures, Oracle's driver would analyze the table.
    forEach(
        session,
        (meta, catalog) ->
            meta.getIndexInfo(catalog, orNull(table.schema()), table.name(), false, true),
        row -> {
          boolean unique = !row.getBoolean("NON_UNIQUE");
          String name = text(row, "INDEX_NAME");
          String column = text(row, "COLUMN_NAME");
          TableInfo.Index part =
              new TableInfo.Index(
                  name,
                  List.of(text(row, "FILTER_CONDITION").isEmpty() ? column : ""),
                  false,
                  unique,
                  true);
          byName.merge(
              name,
              part,
              (first, next) ->
                  new TableInfo.Index(
                      name,
                      Stream.concat(first.columns().stream(), next.columns().stream()).toList(),
                      false,
                      unique,
                      true));
        });
    List<String> primary = List.copyOf(key.values());
    return Stream.concat(
            Stream.of(new TableInfo.Index("", primary, true, true, true))
                .filter(index -> !primary.isEmpty()),
            byName.values().stream()
                .filter(
                    index ->
                        columns.containsAll(index.columns()) && !index.columns().equals(primary)))
        .toList();
  }

  private static List<TableInfo.ForeignKey> foreignKeys(Session session, TableName table)
      throws SQLException {
    Map<String, TableInfo.ForeignKey> byName = new LinkedHashMap<>();
    forEach(
        session,
        (meta, catalog) -> meta.getImportedKeys(catalog, orNull(table.schema()), table.name()),
        row -> {
          TableName parent = new TableName(text(row, "PKTABLE_SCHEM"), text(row, "PKTABLE_NAME"));
          String referred = text(row, "PKCOLUMN_NAME");
          TableInfo.ForeignKey part =
              new TableInfo.ForeignKey(
                  List.of(text(row, "FKCOLUMN_NAME")), parent, List.of(referred), true);
          byName.merge(
              parent + text(row, "FK_NAME"),
              part,
              (first, next) ->
                  new TableInfo.ForeignKey(
                      Stream.concat(first.columns().stream(), next.columns().stream()).toList(),
                      parent,
                      Stream.concat(first.parentColumns().stream(), next.parentColumns().stream())
                          .toList(),
                      true));
        });
    return List.copyOf(byName.values());
  }

  @FunctionalInterface
  private interface Question {
    ResultSet ask(DatabaseMetaData meta, @Nullable String catalog) throws SQLException;
  }

  private static void forEach(Session session, Question question, SqlConsumer<ResultSet> visit)
      throws SQLException {
    session.call(
        connection -> {
          try (ResultSet rows = question.ask(connection.getMetaData(), connection.getCatalog())) {
            while (rows.next()) {
              visit.accept(rows);
            }
            return true;
          }
        });
  }

  private static <T> List<T> list(
      Session session, Question question, SqlFunction<ResultSet, T> read) throws SQLException {
    List<T> all = new ArrayList<>();
    forEach(session, question, row -> all.add(read.apply(row)));
    return all;
  }

  /** It matches the name, whatever the driver's escapes are, and perhaps others. */
  private static String pattern(String name) {
    return name.replaceAll("[\\\\/\\[]", "_");
  }

  private static @Nullable String orNull(String schema) {
    return schema.isEmpty() ? null : schema;
  }

  private static String text(ResultSet row, String column) throws SQLException {
    return requireNonNullElse(row.getString(column), "");
  }
}
