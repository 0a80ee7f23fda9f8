package io.penstock.databases.destination;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.Json;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The lowest and highest keys of a table. One that has been emptied and partly filled again lacks
 * some of them.
 */
public record Witness(SqlDatabase database, TableInfo table) {
  private static final int KEYS_AT_EACH_END = 8;
  private static final int LONGEST = 8000;
  private static final String DOING = "looking into the table";

  /** Empty if the table has no key that can serve. */
  public String take() {
    List<Column> key = key();
    Set<List<@Nullable String>> keys = new LinkedHashSet<>();
    Syntax syntax = database.syntax();
    for (String direction : key.isEmpty() ? List.<String>of() : List.of(" ASC", " DESC")) {
      String order =
          key.stream()
              .map(column -> syntax.quote(column.name()) + direction)
              .collect(joining(", "));
      Batch rows = new Batch(key.size());
      database.readRows(
          DOING,
          syntax.limit(
              "SELECT "
                  + syntax.listForReading(key)
                  + " FROM "
                  + syntax.ownRows(table)
                  + " ORDER BY "
                  + order,
              KEYS_AT_EACH_END),
          key,
          reader -> reader.fill(rows, Integer.MAX_VALUE));
      IntStream.range(0, rows.rows())
          .mapToObj(rows::values)
          .filter(
              values ->
                  values.stream().allMatch(value -> value != null && value.indexOf('\uFFFD') < 0))
          .forEach(keys::add);
    }
    String witness = Json.write(Json.object("key", describe(key), "values", keys));
    return keys.isEmpty() || witness.length() > LONGEST ? "" : witness;
  }

  public boolean isBorneOut(String witness) {
    return missing(witness) <= 0;
  }

  boolean isMostlyGone(String witness) {
    return missing(witness) > KEYS_AT_EACH_END * 3 / 2;
  }

  /** One of another key says nothing. */
  private long missing(String witness) {
    List<Column> key = key();
    if (witness.isEmpty()
        || !Json.read(witness, json -> Json.text(json, "key")).equals(describe(key))) {
      return 0;
    }
    Syntax syntax = database.syntax();
    List<String> conditions =
        Json.read(
            witness,
            json ->
                Json.list(
                    json,
                    "values",
                    values ->
                        IntStream.range(0, key.size())
                            .mapToObj(
                                part ->
                                    syntax.quote(key.get(part).name())
                                        + " = "
                                        + syntax.keyLiteral(
                                            values.required(part).asText(), key.get(part).type()))
                            .collect(joining(" AND "))));
    return conditions.size()
        - database.with(
            DOING,
            session ->
                session.number(
                    "SELECT count(*) FROM "
                        + syntax.ownRows(table)
                        + " WHERE "
                        + String.join(" OR ", conditions)));
  }

  private List<Column> key() {
    return table.indexes().stream()
        .filter(index -> index.unique() && index.exact())
        .map(index -> index.columns().stream().map(name -> table.column(name).column()).toList())
        .filter(
            columns ->
                columns.stream()
                    .allMatch(column -> database.syntax().hasTrustedOrder(column.type(), true)))
        .findFirst()
        .orElse(List.of());
  }

  private static String describe(List<Column> key) {
    return key.stream()
        .map(column -> column.name() + " " + column.declaredType())
        .collect(joining(", "));
  }
}
