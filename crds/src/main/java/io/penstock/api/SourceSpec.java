package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "has(self.table) != has(self.query)",
    message = "set exactly one of table and query")
public record SourceSpec(
    @Required @Size(min = 1) @JsonPropertyDescription("A Datastore in the same namespace.")
        @Nullable String datastore,
    @Size(min = 1) @JsonPropertyDescription("A table or view.") @Nullable String table,
    @Size(min = 1)
        @JsonPropertyDescription(
            "A SELECT. It runs as one slice, unless splitKey names one of its columns.")
        @Nullable String query,
    @JsonPropertyDescription("The table's schema; the login's default if unset.")
        @Nullable String schema,
    @JsonPropertyDescription("A SQL condition that selects the rows to copy.")
        @Nullable String where,
    @JsonPropertyDescription(
            "The column to slice on; the primary key if unset. It should be indexed.")
        @Nullable String splitKey) {}
