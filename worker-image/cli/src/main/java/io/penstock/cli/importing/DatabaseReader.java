package io.penstock.cli.importing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.cli.importing.JobTranslator.Reading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Translates the readers of SQL databases. */
final class DatabaseReader {
  private final DatabaseServers servers;
  private final Setting parameter;
  private final SqlNames names;

  DatabaseReader(DatabaseServers servers) {
    this.servers = servers;
    this.parameter = servers.step().parameter();
    this.names = new SqlNames(servers.step().plugin().product());
  }

  Reading translate() {
    parameter.leaveOut("DataX uses it only to choose among URLs", "preSql");
    parameter.leaveOut("Penstock plans its own reads", "hint", "samplePercentage");
    parameter
        .at("mandatoryEncoding")
        .expect(
            "",
            "text is read in the encoding that the database declares; convert it with an"
                + " expression");
    Map<DatabaseServers.Server, List<String>> queries = new LinkedHashMap<>();
    Map<DatabaseServers.Server, List<String>> tables = new LinkedHashMap<>();
    for (Setting connection : servers.connections()) {
      DatabaseServers.Server server = servers.of(connection);
      List<Setting> own =
          connection.at("querySql", "querysql").or(parameter.at("querySql", "querysql")).entries();
      Setting table = connection.at("table").or(parameter.at("table"));
      own.forEach(
          query -> queries.computeIfAbsent(server, key -> new ArrayList<>()).add(query.template()));
      if (own.isEmpty()) {
        table
            .required()
            .entries()
            .forEach(
                list ->
                    tables
                        .computeIfAbsent(server, key -> new ArrayList<>())
                        .addAll(names.tables(list.template())));
      } else if (table.isSet()) {
        table.take().note("left out: querySql takes its place");
      }
    }
    if (queries.isEmpty() == tables.isEmpty()) {
      throw parameter.refusal("its connections must all have a table, or all a querySql");
    }
    return queries.isEmpty() ? ofTables(tables) : ofQueries(queries);
  }

  private Reading ofQueries(Map<DatabaseServers.Server, List<String>> queries) {
    parameter.leaveOut("DataX ignores that beside querySql", "column", "where", "splitPk");
    List<ObjectNode> sources = new ArrayList<>();
    queries.forEach(
        (server, all) -> {
          all.forEach(query -> server.checkQualified(query, parameter));
          sources.add(
              JsonNodeFactory.instance
                  .objectNode()
                  .put("datastore", server.datastore())
                  .put(
                      "query",
                      all.size() == 1
                          ? all.get(0)
                          : all.stream()
                              .map(query -> "(" + StringUtils.stripEnd(query, "; \t\r\n") + "\n)")
                              .collect(joining(" UNION ALL "))));
        });
    return new Reading(sources, List.of(), 1);
  }

  private Reading ofTables(Map<DatabaseServers.Server, List<String>> tables) {
    List<String> selected =
        parameter.at("column").required().entries().stream()
            .flatMap(list -> names.split(list.template(), ',').stream())
            .toList();
    String where = parameter.at("where").template();
    int count = tables.values().stream().mapToInt(List::size).sum();
    DatabaseServers.Server first = tables.keySet().iterator().next();
    String only =
        requireNonNull(tables.get(first)).stream()
            .findFirst()
            .orElseThrow(() -> parameter.refusal("it names no table"));
    ObjectNode source = JsonNodeFactory.instance.objectNode();
    if (count == 1
        && (names.table(only).isEmpty()
            || selected.stream().anyMatch(sql -> sql.matches("(?is)distinct\\b.*|.+\\.\\*")))) {
      first.checkQualified(only, parameter);
      parameter.leaveOut("a join, subquery or DISTINCT is read as one slice", "splitPk");
      source
          .put("datastore", first.datastore())
          .put(
              "query",
              "SELECT "
                  + String.join(", ", selected)
                  + " FROM "
                  + only
                  + (where.isBlank() ? "" : " WHERE (" + where + "\n)"));
      return new Reading(List.of(source), List.of(), 1);
    }
    if (count == 1) {
      SqlNames.Table table = table(first, only);
      withSchema(source.put("datastore", first.datastore()), table.schema())
          .put("table", table.name());
    } else {
      tables.forEach(
          (server, all) ->
              all.stream()
                  .map(each -> table(server, each))
                  .collect(
                      Collectors.groupingBy(
                          SqlNames.Table::schema, LinkedHashMap::new, Collectors.toList()))
                  .forEach(
                      (schema, inSchema) -> {
                        ArrayNode list =
                            withSchema(
                                    source
                                        .withArrayProperty("shards")
                                        .addObject()
                                        .put("datastore", server.datastore()),
                                    schema)
                                .putArray("tables");
                        inSchema.forEach(table -> list.add(table.name()));
                      }));
    }
    if (!where.isBlank()) {
      source.put("where", where);
      if (where.matches("(?is).*\\bselect\\b.*")) {
        first.checkQualified(where, parameter.at("where"));
      }
    }
    Setting splitPk = parameter.at("splitPk");
    boolean splits = !splitPk.word("").isEmpty();
    if (splits) {
      source.put(
          "splitKey",
          names
              .name(splitPk.text())
              .orElseThrow(() -> splitPk.refusal("it must be the name of one column")));
    }
    return new Reading(
        List.of(source),
        selected.equals(List.of("*")) ? List.of() : selected.stream().map(names::column).toList(),
        splits ? Integer.MAX_VALUE : count);
  }

  private SqlNames.Table table(DatabaseServers.Server server, String sql) {
    SqlNames.Table table =
        names
            .table(sql)
            .orElseThrow(
                () -> parameter.refusal(sql + " is no table's name; give it a job of its own"));
    return table.schema().isEmpty() ? new SqlNames.Table(server.schema(), table.name()) : table;
  }

  private static ObjectNode withSchema(ObjectNode node, String schema) {
    return schema.isEmpty() ? node : node.put("schema", schema);
  }
}
