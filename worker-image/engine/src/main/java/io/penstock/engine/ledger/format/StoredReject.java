package io.penstock.engine.ledger.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A dirty row, as both formats have it. Its values are a JSON object of texts, by destination
 * column.
 */
public record StoredReject(
    @Nullable String column, String cause, String detail, Map<String, @Nullable String> row) {
  private static final int LONGEST_DETAIL = 2000;

  public static StoredReject of(Reject reject, List<String> columns) {
    Refusal refusal = reject.refusal();
    String detail = (refusal.origin() == null ? "" : refusal.origin() + ": ") + refusal.detail();
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    IntStream.range(0, columns.size())
        .forEach(index -> row.put(columns.get(index), reject.values().get(index)));
    return new StoredReject(
        refusal.column(),
        refusal.cause().name(),
        StringUtils.left(detail, LONGEST_DETAIL).replace('\0', ' '),
        row);
  }

  public static Reject read(
      @Nullable String column, String cause, String detail, JsonNode row, List<String> columns) {
    return new Reject(
        new Refusal(column, Cause.valueOf(cause), detail),
        columns.stream().map(name -> row.path(name).textValue()).toList());
  }

  /** As one line of JSON. A store that keeps the state elsewhere gives none. */
  public String line(SavedReject.@Nullable State state) {
    return Json.write(
            Json.object(
                "state", state, "column", column(), "cause", cause(), "detail", detail(), "row",
                row()))
        + "\n";
  }

  public static Reject read(JsonNode line, List<String> columns) {
    return read(
        line.path("column").textValue(),
        Json.text(line, "cause"),
        Json.text(line, "detail"),
        line.required("row"),
        columns);
  }
}
