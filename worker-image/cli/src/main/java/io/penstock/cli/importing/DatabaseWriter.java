package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.cli.importing.JobTranslator.Writing;
import io.penstock.job.Mode;
import io.penstock.job.Product;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Translates the writers of SQL databases. */
final class DatabaseWriter {
  private static final Map<String, String> USUAL_MODES =
      Map.of("drds", "replace", "hologresjdbc", "replace", "holo", "ignore");

  private final DatabaseServers servers;
  private final Setting parameter;
  private final SqlNames names;
  private final ObjectNode destination = JsonNodeFactory.instance.objectNode();

  DatabaseWriter(DatabaseServers servers) {
    this.servers = servers;
    this.parameter = servers.step().parameter();
    this.names = new SqlNames(servers.step().plugin().product());
  }

  Writing translate() {
    List<Setting> connections = servers.connections();
    Setting connection =
        connections.stream()
            .findFirst()
            .orElseThrow(() -> parameter.at("connection").refusal("it is required"));
    Setting named = connection.at("table").or(parameter.at("table")).required();
    List<String> tables =
        named.entries().stream().flatMap(list -> names.tables(list.template()).stream()).toList();
    if (connections.size() > 1 || tables.size() != 1) {
      throw named.refusal(
          "a SyncJob writes one table; write through the logical table, or make one job for each");
    }
    DatabaseServers.Server server = servers.of(connection);
    SqlNames.Table table =
        names.table(tables.get(0)).orElseThrow(() -> named.refusal("it must be a table's name"));
    String schema = table.schema().isEmpty() ? server.schema() : table.schema();
    destination.put("datastore", server.datastore());
    if (!schema.isEmpty()) {
      destination.put("schema", schema);
    }
    destination.put("table", table.name());
    List<String> columns = columns(parameter.at("column").required());
    mode(columns);

    boolean elsewhere = table.schema().isEmpty() && !schema.isEmpty();
    String quote = String.valueOf(names.product().nameQuote());
    String inSql =
        (elsewhere ? quote + schema.replace(quote, quote + quote) + quote + "." : "")
            + tables.get(0);
    if (parameter.at("truncate").flag(false)) {
      destination.withArrayProperty("preSql").add("TRUNCATE TABLE " + inSql);
    }
    for (String key : List.of("preSql", "postSql")) {
      for (Setting statement : parameter.at(key).entries()) {
        if (!statement.raw().contains("@table")) {
          server.checkQualified(statement.raw(), statement);
        }
        if (!statement.raw().isBlank()) {
          destination.withArrayProperty(key).add(statement.template().replace("@table", inSql));
        }
      }
    }
    parameter.at("dryRun").expect("false", "`penstock plan` checks a job without writing");
    parameter.leaveOut("it only tunes Hologres' client", "client");
    parameter.leaveOut(
        "an empty field of a file is NULL in a number column, and a table's empty string is dirty"
            + " there",
        "emptyAsNull");
    return new Writing(destination, columns);
  }

  private void mode(List<String> columns) {
    Setting setting = parameter.at("conflictMode").or(parameter.at("writeMode"));
    // Beside Hologres' conflictMode, writeMode only chooses the protocol.
    parameter.at("writeMode").take();
    String mode =
        setting
            .choice(USUAL_MODES.getOrDefault(servers.step().name(), "insert"))
            .replaceFirst("^insert_or_", "");
    Mode translated;
    if (mode.matches("(insert\\s+)?ignore(\\s+into)?")) {
      translated = Mode.Ignore;
    } else if (mode.matches("insert(\\s+into)?|copy")) {
      translated = Mode.Insert;
    } else if (mode.matches("replace(\\s+into)?")) {
      translated = Mode.Replace;
    } else if (mode.matches("(update|upsert|on duplicate key update)\\s*(\\(.*\\))?")) {
      translated = Mode.Upsert;
    } else {
      throw setting.refusal("it must be insert, insert ignore, replace or update");
    }
    destination.put("mode", translated.name());
    if (mode.endsWith(")") && names.product() != Product.MYSQL) {
      names
          .split(StringUtils.substringBetween(setting.text(), "(", ")"), ',')
          .forEach(key -> destination.withArrayProperty("keys").add(name(setting, key)));
    }
    Setting updated = parameter.at("updateColumn");
    if (updated.isSet()
        && translated == Mode.Upsert
        && (columns.isEmpty() || !columns(updated).containsAll(columns))) {
      updated.cannot(
          "Upsert updates every copied column; remove this key if only the table's key is missing"
              + " from it");
    }
    parameter.at("nullMode").expect("writenull", "a NULL is always written");
    parameter.at("skipNullColumn").expect("", "a NULL is always written");
  }

  private List<String> columns(Setting list) {
    List<String> listed =
        list.entries().stream().flatMap(entry -> names.split(entry.text(), ',').stream()).toList();
    return listed.equals(List.of("*"))
        ? List.of()
        : listed.stream().map(sql -> name(list, sql)).toList();
  }

  private String name(Setting place, String sql) {
    return names.name(sql).orElseThrow(() -> place.refusal(sql + " is no column's name"));
  }
}
