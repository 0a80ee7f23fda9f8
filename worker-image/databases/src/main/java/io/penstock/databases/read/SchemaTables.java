package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.TablePatterns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of some schemas, for a job to choose among. */
final class SchemaTables {

  private final Map<String, Memo.Origin> tables = new TreeMap<>();
  private final List<String> schemas = new ArrayList<>();
  private final boolean qualified;
  private final TablePatterns patterns;

  SchemaTables(SqlDatabase database, @Nullable String wantedSchema) {
    this(database, wantedSchema, List.of());
  }

  /**
   * With {@code several} schemas, a table's name has its schema's in front, which a user may leave
   * out.
   */
  SchemaTables(SqlDatabase database, @Nullable String wantedSchema, List<String> several) {
    Catalog catalog = database.catalog();
    String server = "the source, " + database.server();
    this.qualified = !several.isEmpty();
    String place =
        database.with(
            "listing tables",
            session -> {
              List<String> wanted = qualified ? several : Stream.ofNullable(wantedSchema).toList();
              List<String> known = wanted.isEmpty() ? List.of() : catalog.schemaNames(session);
              schemas.addAll(
                  wanted.isEmpty()
                      ? List.of(
                          catalog.searchPath(session).stream()
                              .findFirst()
                              .orElseThrow(
                                  () ->
                                      Failure.mismatch(
                                          "the login of "
                                              + server
                                              + " has no default schema; set source.schema")))
                      : wanted.stream()
                          .map(schema -> Names.find("schema", schema, known, server))
                          .toList());
              for (String schema : schemas) {
                catalog.baseTables(session, schema).stream()
                    .filter(table -> !TableName.isOfALedger(table.name()))
                    .map(
                        table ->
                            new Memo.Origin(
                                database.server().datastore(),
                                schema,
                                table.name(),
                                table.hasHeirs()))
                    .forEach(
                        origin ->
                            tables.put(nameOf(origin, requireNonNull(origin.table())), origin));
              }
              return "the tables of schema " + String.join(" and ", schemas) + " of " + server;
            });
    this.patterns =
        new TablePatterns(
            tables.entrySet().stream()
                .collect(
                    toMap(Map.Entry::getKey, table -> requireNonNull(table.getValue().table()))),
            place);
  }

  List<String> schemas() {
    return schemas;
  }

  /** The job's name for a table, given its own or another. */
  String nameOf(Memo.Origin origin, String table) {
    return qualified ? origin.schema() + "." + table : table;
  }

  List<Memo.Origin> choose(List<String> include, List<String> exclude) {
    return originsOf(patterns.choose(include, exclude));
  }

  List<Memo.Origin> matching(List<String> include, List<String> exclude) {
    return originsOf(patterns.matching(include, exclude));
  }

  String named(String name) {
    return patterns.named(name);
  }

  private List<Memo.Origin> originsOf(List<String> names) {
    return names.stream().map(name -> requireNonNull(tables.get(name))).toList();
  }
}
