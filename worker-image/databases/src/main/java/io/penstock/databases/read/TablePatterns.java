package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among some schemas' tables by names, and by patterns with * and ?, which match in any
 * letter case.
 */
final class TablePatterns {

  private final Map<String, Memo.Origin> tables = new TreeMap<>();
  private final List<String> schemas = new ArrayList<>();
  private final boolean qualified;
  private final String place;

  TablePatterns(SqlDatabase database, @Nullable String wantedSchema) {
    this(database, wantedSchema, List.of());
  }

  /**
   * With {@code several} schemas, a table's name has its schema's in front, which a user may leave
   * out.
   */
  TablePatterns(SqlDatabase database, @Nullable String wantedSchema, List<String> several) {
    Catalog catalog = database.catalog();
    String server = "the source, " + database.server();
    this.qualified = !several.isEmpty();
    this.place =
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
  }

  List<String> schemas() {
    return schemas;
  }

  /** The job's name for a table, given its own or another. */
  String nameOf(Memo.Origin origin, String table) {
    return qualified ? origin.schema() + "." + table : table;
  }

  /** Each entry of {@code include} must match a table. */
  List<Memo.Origin> choose(List<String> include, List<String> exclude) {
    Set<String> chosen = new TreeSet<>();
    for (String pattern : include) {
      List<String> matches =
          StringUtils.containsAny(pattern, '*', '?')
                  || (qualified && !tables.containsKey(pattern) && !matching(pattern).isEmpty())
              ? matching(pattern)
              : List.of(named(pattern));
      if (matches.isEmpty()) {
        throw Failure.mismatch(
            String.format(
                "\"%s\" matches none of %s; check the pattern, the schema and the login's rights",
                pattern, place));
      }
      chosen.addAll(matches);
    }
    exclude.forEach(
        pattern ->
            (tables.containsKey(pattern) ? List.of(pattern) : matching(pattern))
                .forEach(chosen::remove));
    if (chosen.isEmpty()) {
      throw Failure.mismatch("source.tables.exclude leaves none of " + place);
    }
    return chosen.stream().map(name -> requireNonNull(tables.get(name))).toList();
  }

  /** Those that some patterns select, however few. */
  List<Memo.Origin> matching(List<String> include, List<String> exclude) {
    Set<String> chosen = new TreeSet<>();
    include.forEach(
        pattern ->
            chosen.addAll(tables.containsKey(pattern) ? List.of(pattern) : matching(pattern)));
    exclude.forEach(
        pattern ->
            (tables.containsKey(pattern) ? List.of(pattern) : matching(pattern))
                .forEach(chosen::remove));
    return chosen.stream().map(name -> requireNonNull(tables.get(name))).toList();
  }

  /** The exact name of the table that a user named. */
  String named(String name) {
    List<String> bare = !qualified || tables.containsKey(name) ? List.of() : matching(name);
    if (bare.size() > 1) {
      throw Failure.mismatch(
          "table \""
              + name
              + "\" is ambiguous among "
              + place
              + "; write "
              + String.join(" or ", bare));
    }
    return bare.isEmpty() ? Names.find("table", name, tables.keySet(), place) : bare.get(0);
  }

  private List<String> matching(String pattern) {
    return tables.entrySet().stream()
        .filter(
            table ->
                Stream.of(table.getKey(), table.getValue().table())
                    .anyMatch(
                        name -> FilenameUtils.wildcardMatch(name, pattern, IOCase.INSENSITIVE)))
        .map(Map.Entry::getKey)
        .toList();
  }
}
