package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Input;
import io.penstock.job.Selected;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's selection, checked against the source, and the SQL that reads it. */
final class SourceQuery {
  private static final List<String> NO_ROW = List.of("1 = 0");

  private final Syntax syntax;
  private final @Nullable TableInfo table;
  private final String relation;
  private final @Nullable String where;
  private final List<ColumnInfo> available;
  private final String place;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, String> expressions = new HashMap<>();
  private final Set<String> masked = new HashSet<>();
  private final Map<String, Column> fixed = new HashMap<>();
  private boolean computes;
  private boolean aggregate;

  private SourceQuery(
      Syntax syntax,
      @Nullable TableInfo table,
      String relation,
      @Nullable String where,
      List<ColumnInfo> available) {
    this.syntax = syntax;
    this.table = table;
    this.relation = relation;
    this.where = where;
    this.available = available;
    this.place = table == null ? "the source query" : "the source table " + table.name();
  }

  static SourceQuery describe(
      Session session, Dialect dialect, Part.Selection selection, String place)
      throws SQLException {
    Catalog catalog = dialect.catalog();
    SourceQuery query;
    if (selection.relation() instanceof Input.Query given) {
      String relation = bracket(given.sql()) + " penstock_query";
      query =
          new SourceQuery(
              dialect.syntax(),
              null,
              relation,
              selection.where(),
              catalog.columnsOf(session, "SELECT * FROM " + relation));
    } else {
      TableInfo table =
          catalog.find(
              session,
              selection.schema() == null ? catalog.searchPath(session) : List.of(),
              selection.schema(),
              ((Input.Table) selection.relation()).name(),
              place);
      query =
          new SourceQuery(
              dialect.syntax(),
              table,
              selection.only() ? dialect.syntax().ownRows(table) : dialect.syntax().allRows(table),
              selection.where(),
              table.columns());
    }
    if (selection.columns().isEmpty()) {
      // MySQL's catalog hides the columns that the login may not read.
      session.execute(query.unfiltered("*", "", NO_ROW));
      Map<String, Selected> changed = new HashMap<>();
      for (Selected field : selection.changed()) {
        String origin =
            query
                .column(
                    "column",
                    field instanceof Selected.Copied copied ? copied.origin() : field.name())
                .name();
        if (changed.put(origin, field) != null) {
          throw Failure.mismatch(
              "an override changes column \""
                  + origin
                  + "\" of "
                  + query.place
                  + " twice; keep one entry");
        }
        query.masked.addAll(field instanceof Selected.Copied ? Set.of() : Set.of(origin));
      }
      for (ColumnInfo column : query.available) {
        Selected field = changed.get(column.name());
        if (field instanceof Selected.Computed computed) {
          query.add(session, dialect, new Selected.Computed(column.name(), computed.expression()));
          if (computed.expression().strip().equalsIgnoreCase("NULL")) {
            query.fixed.put(
                column.name(),
                new Column(column.name(), column.type(), column.column().declaredType(), true));
          }
        } else if (field instanceof Selected.Constant constant) {
          query.add(session, dialect, new Selected.Constant(column.name(), constant.value()));
          query.fixed.put(column.name(), column.column());
        } else if (column.fill() != ColumnInfo.Fill.SURROGATE) {
          query.add(
              field == null ? column.name() : field.name(),
              column.column(),
              dialect.syntax().quote(column.name()));
        }
      }
    }
    for (Selected field : selection.columns()) {
      query.add(session, dialect, field);
    }
    if (selection.splitKey() != null) {
      query.column("splitKey", selection.splitKey());
    }
    // This brings out bad SQL, missing privileges and row-level security before anything is
    // written.
    session.execute(query.select(query.columns, SplitKey.none(query.syntax), NO_ROW));
    return query;
  }

  /** Fails if a column that it may read has been given another type. */
  void checkTypes(Session session, Catalog catalog) throws SQLException {
    Set<String> copied = origins().keySet();
    List<Column> known =
        available.stream()
            .map(ColumnInfo::column)
            .filter(column -> copied.size() < columns.size() || copied.contains(column.name()))
            .toList();
    if (table != null) {
      catalog.checkTypes(session, table.name(), known);
    } else {
      Catalog.checkTypes(
          place,
          known,
          catalog.columnsOf(session, "SELECT * FROM " + relation).stream()
              .collect(
                  toMap(
                      ColumnInfo::name,
                      column -> column.column().declaredType(),
                      (first, second) -> first)));
    }
  }

  Optional<String> quotedName() {
    return Optional.ofNullable(table).map(info -> syntax.quote(info.name()));
  }

  /** A query that opens all that this one reads, and gives no row. */
  String probe() {
    return "(" + syntax.limit(filtered("1", "", List.of()), 0) + ")";
  }

  String name() {
    return table == null ? "query" : table.name().toString();
  }

  TableInfo table() {
    return requireNonNull(table);
  }

  /** The table, if its rows are stored rather than computed. */
  Optional<TableInfo> storedTable() {
    return Optional.ofNullable(table).filter(info -> info.storage() != TableInfo.Storage.VIRTUAL);
  }

  List<Column> columns() {
    return columns;
  }

  Map<String, Column> columnsByName() {
    return columns.stream()
        .collect(Collectors.toMap(Column::name, column -> column, (first, second) -> first));
  }

  /** The same rows within a further condition. */
  SourceQuery narrowed(String condition) {
    SourceQuery fewer =
        new SourceQuery(
            syntax,
            table,
            relation,
            where == null ? condition : bracket(where) + " AND " + condition,
            available);
    fewer.columns.addAll(columns);
    fewer.expressions.putAll(expressions);
    fewer.masked.addAll(masked);
    fewer.computes = computes;
    fewer.aggregate = aggregate;
    return fewer;
  }

  /** The name under which each source column is first read as it stands. */
  Map<String, String> origins() {
    Map<String, String> byExpression = new HashMap<>();
    columns.forEach(
        column ->
            byExpression.putIfAbsent(
                requireNonNull(expressions.get(column.name())), column.name()));
    return available.stream()
        .map(ColumnInfo::name)
        .distinct()
        .filter(name -> byExpression.containsKey(syntax.quote(name)))
        .collect(
            Collectors.toMap(
                name -> name, name -> requireNonNull(byExpression.get(syntax.quote(name)))));
  }

  /** The source column that one of its own is read from as it stands. */
  Optional<String> originOf(String column) {
    return available.stream()
        .map(ColumnInfo::name)
        .filter(name -> syntax.quote(name).equals(expressions.get(column)))
        .findFirst();
  }

  /** Those of its own that stand for a column which the source generates. */
  Set<String> generated() {
    return available.stream()
        .filter(column -> column.fill() == ColumnInfo.Fill.GENERATED)
        .flatMap(
            column ->
                masked.contains(column.name())
                    ? Stream.of(column.name())
                    : Stream.ofNullable(origins().get(column.name())))
        .collect(toSet());
  }

  /** The source columns whose values an override replaces. Those must reach no ledger. */
  Set<String> masked() {
    return masked;
  }

  /**
   * Those of them that get a constant or NULL, which has no type of its own, with the source's
   * type.
   */
  Map<String, Column> fixed() {
    return fixed;
  }

  /** Whether any of its columns is an expression. */
  boolean computes() {
    return computes;
  }

  boolean isAggregate() {
    return aggregate;
  }

  boolean isFiltered() {
    return where != null;
  }

  ColumnInfo column(String what, String wanted) {
    List<String> names = available.stream().map(ColumnInfo::name).toList();
    return available.get(names.indexOf(Names.find(what, wanted, names, place)));
  }

  String select(List<Column> wanted, SplitKey key, List<String> conditions) {
    String list =
        wanted.stream()
            .map(
                column -> syntax.forReading(requireNonNull(expressions.get(column.name())), column))
            .collect(joining(", "));
    // With a filter, another index may serve better than the key's.
    return filtered(list, where == null ? key.indexHint() : "", conditions);
  }

  /** Reads from the job's rows. The clause follows the table's name. */
  String filtered(String list, String clause, List<String> conditions) {
    return unfiltered(
        list,
        clause,
        where == null
            ? conditions
            : Stream.concat(Stream.of(bracket(where)), conditions.stream()).toList());
  }

  String unfiltered(String list, String clause, List<String> conditions) {
    return "SELECT "
        + list
        + " FROM "
        + relation
        + clause
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
  }

  private void add(Session session, Dialect dialect, Selected field) throws SQLException {
    if (field instanceof Selected.Constant constant) {
      add(
          field.name(),
          new Column("", ValueType.ANY_TEXT, "constant", false),
          syntax.textLiteral(constant.value()));
    } else if (field instanceof Selected.Computed computed) {
      String expression = bracket(computed.expression());
      add(
          field.name(),
          dialect
              .catalog()
              .columnsOf(session, unfiltered(expression + " AS v", "", List.of()))
              .get(0)
              .column(),
          expression);
      computes = true;
      aggregate |= !isRowWise(session, dialect.errors(), expression);
    } else {
      ColumnInfo source = column("column", ((Selected.Copied) field).origin());
      add(field.name(), source.column(), syntax.quote(source.name()));
    }
  }

  private void add(String name, Column source, String expression) {
    columns.add(new Column(name, source.type(), source.declaredType(), source.nullable()));
    expressions.put(name, expression);
  }

  /**
   * Aggregates and window functions, which would differ by slice, are just what a WHERE clause
   * refuses.
   */
  private boolean isRowWise(Session session, Errors errors, String expression) throws SQLException {
    try {
      session.execute(unfiltered("1", "", List.of(expression + " IS NULL", NO_ROW.get(0))));
      return true;
    } catch (SQLException e) {
      if (errors.kindOf(e) != Errors.Kind.OTHER) {
        throw e;
      }
      return false;
    }
  }

  /** The line break ends a trailing comment. */
  private static String bracket(String userSql) {
    return "(" + userSql + "\n)";
  }

  /** Whether an index finds its rows by some of the columns that it reads. */
  boolean findsByIndex(List<Column> key) {
    List<String> read = expressionsOf(key);
    return key.stream().allMatch(column -> syntax.hasTrustedOrder(column.type(), true))
        && storedTable().stream()
            .flatMap(stored -> stored.indexes().stream())
            .anyMatch(index -> read.contains(syntax.quote(index.columns().get(0))));
  }

  /** Its rows that have some values in those columns. */
  SourceQuery withKeys(List<Column> key, Collection<List<String>> values) {
    return narrowed(
        syntax.among(
            expressionsOf(key),
            values.stream()
                .map(
                    value ->
                        IntStream.range(0, key.size())
                            .mapToObj(
                                part -> syntax.keyLiteral(value.get(part), key.get(part).type()))
                            .toList())
                .toList()));
  }

  private List<String> expressionsOf(List<Column> some) {
    return some.stream().map(column -> requireNonNull(expressions.get(column.name()))).toList();
  }
}
