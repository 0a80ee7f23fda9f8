package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record Progress(
    @JsonPropertyDescription("Always rowsWritten + rowsDirty + rowsSkipped.") long rowsRead,
    @JsonPropertyDescription(
            "Rows written. While workers run, the counts include slices not yet committed.")
        long rowsWritten,
    @JsonPropertyDescription("Rows rejected, and saved in the ledger.") long rowsDirty,
    @JsonPropertyDescription("Rows that mode Ignore left out.") long rowsSkipped,
    @JsonPropertyDescription(
            "Those of rowsWritten that Upsert, Replace or Mirror found as they should be, and did"
                + " not write again.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Long rowsUnchanged,
    @JsonPropertyDescription("Rows that mode Mirror deleted, since the source lacks them.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Long rowsDeleted,
    @JsonPropertyDescription("The lengths of the values read.") long bytesRead,
    @JsonPropertyDescription("Slices committed.") int slicesDone,
    @JsonPropertyDescription("Slices planned.") int slicesTotal,
    @JsonPropertyDescription("slicesDone/slicesTotal.") String slices,
    @JsonPropertyDescription("The source's estimate of the rows to copy.") long rowsEstimated,
    @JsonPropertyDescription("Rows read, in percent of those expected; 100 only on success.")
        int percentDone,
    @JsonInclude(JsonInclude.Include.NON_NULL)
        @JsonPropertyDescription(
            "How long the expected rows take at the present rate; unset if unknown.")
        @Nullable Long secondsRemaining,
    @JsonPropertyDescription("Values changed by spec.conversions.") Converted conversions,
    @JsonInclude(JsonInclude.Include.NON_NULL) @JsonPropertyDescription("When a row last moved.")
        @Nullable String lastProgressTime) {

  public record Converted(
      @JsonPropertyDescription("Zero dates set to NULL.") long zeroDates,
      @JsonPropertyDescription("Values stripped of NUL characters.") long nulCharacters,
      @JsonPropertyDescription("Values rounded.") long excessPrecision) {}
}
