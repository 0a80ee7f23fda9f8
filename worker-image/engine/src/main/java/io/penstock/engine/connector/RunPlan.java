package io.penstock.engine.connector;

import io.penstock.engine.plan.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a run is planned. The ledger stores it as JSON, so its names are a stored
 * format.
 *
 * @param columns the destination columns that are filled
 * @param forms how each of them is spelled in a saved reject
 * @param zones the zones in force, if any value crosses between zoned and zoneless types
 */
public record RunPlan(
    String fingerprint,
    List<String> columns,
    List<Form> forms,
    String zones,
    long rowsEstimated,
    Split.@Nullable Limit limit) {

  /** The spellings that do not explain themselves as text. */
  public enum Form {
    TEXT,
    BOOLEAN,
    BINARY,
    BITS,
    INSTANT
  }
}
