package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** A run's tables, in a size that does not grow with their number. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TablesStatus(
    @JsonPropertyDescription("Tables that are copied.") int done,
    @JsonPropertyDescription("Tables that are planned.") int total,
    @JsonPropertyDescription(
            "At most 20 of them: first those under way, then those with dirty rows. `penstock run"
                + " -o json` lists all, also for a run that has finished.")
        List<TableProgress> list) {
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record TableProgress(
      @JsonPropertyDescription("The destination table.") String name,
      @JsonPropertyDescription("Its slices, as done/planned.") String slices,
      @JsonPropertyDescription("Its rows in committed slices.") long rowsWritten,
      @JsonPropertyDescription("Its rejected rows.") long rowsDirty) {}
}
