package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "(has(self.from) ? 1 : 0) + (has(self.value) ? 1 : 0) + (has(self.expression) ? 1 : 0) <="
            + " 1",
    message = "set at most one of from, value and expression")
public record ColumnSpec(
    @Required @Size(min = 1) @JsonPropertyDescription("The destination column.")
        @Nullable String name,
    @JsonPropertyDescription(
            "The source column, or for CSV, TSV and Parquet its number from 1; the same name if"
                + " unset.")
        @Nullable String from,
    @SchemaFrom(type = IntOrString.class) @JsonPropertyDescription("A constant, as text.")
        @Nullable String value,
    @JsonPropertyDescription(
            "A SQL expression that the source evaluates. An aggregate or window function runs as"
                + " one slice.")
        @Nullable String expression,
    @JsonPropertyDescription(
            "The type that createTable or addNewColumns gives it, such as numeric(12,2).")
        @Nullable String type) {}
