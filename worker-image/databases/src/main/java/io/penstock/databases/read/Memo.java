package io.penstock.databases.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger keeps of a source table. It holds no SQL, since the source must not run what the
 * destination stores.
 *
 * @param override the index of the job's override for it, or -1
 */
record Memo(String name, List<Origin> origins, int override) {
  /**
   * With no table, the job's own table or query. {@code only} leaves out the tables that inherit
   * from it.
   */
  record Origin(String datastore, @Nullable String schema, @Nullable String table, boolean only) {}

  static Memo read(JsonNode memo) {
    return new Memo(
        Json.text(memo, "name"),
        Json.list(
            memo,
            "origins",
            each ->
                new Origin(
                    Json.text(each, "datastore"),
                    each.path("schema").textValue(),
                    each.path("table").textValue(),
                    each.path("only").asBoolean())),
        Json.number(memo, "override"));
  }

  String write() {
    return Json.write(
        Json.object(
            "name",
            name,
            "override",
            override,
            "origins",
            origins.stream()
                .map(
                    each ->
                        Json.object(
                            "datastore",
                            each.datastore,
                            "schema",
                            each.schema,
                            "table",
                            each.table,
                            "only",
                            each.only))
                .toList()));
  }
}
