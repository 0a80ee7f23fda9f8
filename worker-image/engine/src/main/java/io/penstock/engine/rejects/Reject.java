package io.penstock.engine.rejects;

import io.penstock.engine.value.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dirty row, with its values as the source had them. */
public record Reject(Refusal refusal, List<@Nullable String> values) {
  private static final int LONGEST_DETAIL = 2000;

  /** The refusal's words as a ledger keeps them. */
  public String storedDetail() {
    String detail = (refusal.origin() == null ? "" : refusal.origin() + ": ") + refusal.detail();
    return detail.substring(0, Math.min(LONGEST_DETAIL, detail.length())).replace('\0', ' ');
  }

  public Map<String, @Nullable String> valuesBy(List<String> columns) {
    Map<String, @Nullable String> named = new LinkedHashMap<>();
    for (int index = 0; index < columns.size(); index++) {
      named.put(columns.get(index), values.get(index));
    }
    return named;
  }
}
