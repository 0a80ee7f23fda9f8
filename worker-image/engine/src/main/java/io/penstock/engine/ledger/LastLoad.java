package io.penstock.engine.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.JobState;
import java.util.List;
import java.util.Optional;

/**
 * How an incremental job's last run left a destination table. Its marks hold only for those rows.
 *
 * @param target the table's full name
 * @param columns those that it has filled; none if that is not known
 * @param drained whether it was empty after postSql, which then moves rows on
 */
public record LastLoad(String target, List<String> columns, boolean drained, String witness) {
  /** Why a table lacks rows from before its marks, if it does. */
  public static Optional<String> loss(
      WorkerContext context,
      JobState state,
      String table,
      String target,
      List<String> columns,
      DestinationTable rows,
      boolean empty) {
    String id = id(table);
    String stored = state.recall(List.of(id)).get(id);
    // A run of format 1 did not say.
    LastLoad last =
        stored == null
            ? new LastLoad("", List.of(), !context.job().destination().sql().after().isEmpty(), "")
            : Json.read(
                stored,
                json ->
                    new LastLoad(
                        Json.text(json, "target"),
                        json.path("columns").valueStream().map(JsonNode::asText).toList(),
                        json.required("drained").asBoolean(),
                        Json.text(json, "witness")));
    if (!last.target.isEmpty() && !last.target.equals(target)) {
      return Optional.of("its marks were made for " + last.target);
    }
    if (!last.columns.isEmpty()
        && !last.drained
        && context.job().destination().mode().updates()
        && !last.columns.containsAll(columns)) {
      return Optional.of("older rows of " + target + " lack the values of a new column");
    }
    return last.drained || (!empty && rows.bears(last.witness))
        ? Optional.empty()
        : Optional.of("rows have been removed from " + target);
  }

  static Checkpoint of(RunPlan.Table table, DestinationTable rows, boolean hasPostSql) {
    boolean drained = hasPostSql && rows.isEmpty();
    return new Checkpoint(
        id(table.name()),
        table.name(),
        "",
        Json.write(
            Json.object(
                "target",
                table.target(),
                "columns",
                table.columns(),
                "drained",
                drained,
                "witness",
                drained ? "" : rows.witness())));
  }

  private static String id(String table) {
    return Checkpoint.id("", table, "", "last load");
  }
}
