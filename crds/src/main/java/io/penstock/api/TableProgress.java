package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record TableProgress(
    @JsonPropertyDescription("The destination table.") String name,
    @JsonPropertyDescription("Its slices, as done/planned.") String slices,
    @JsonPropertyDescription("Its rows in committed slices.") long rowsWritten,
    @JsonPropertyDescription("Its rejected rows.") long rowsDirty) {}
