package io.penstock.engine.ledger.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.rejects.Reject;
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
}
