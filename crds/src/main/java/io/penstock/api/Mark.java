package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

public record Mark(
    @JsonPropertyDescription("The source table.") String table,
    @JsonPropertyDescription("Its incremental column.") String column,
    @JsonPropertyDescription("The value that the next run goes on from.") String value) {}
