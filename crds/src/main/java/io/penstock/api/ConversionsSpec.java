package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ConversionsSpec(
    @Default("Reject")
        @JsonPropertyDescription(
            "What to do with a MySQL zero date that the destination cannot hold.")
        @Nullable ZeroDates zeroDates,
    @Default("Reject")
        @JsonPropertyDescription(
            "What to do with a NUL character that the destination cannot hold.")
        @Nullable NulCharacters nulCharacters,
    @Default("Reject")
        @JsonPropertyDescription(
            "What to do with digits, of a number or of a second, that the destination cannot hold.")
        @Nullable ExcessPrecision excessPrecision) {

  public enum ZeroDates {
    Reject,
    SetNull
  }

  public enum NulCharacters {
    Reject,
    Strip
  }

  public enum ExcessPrecision {
    Reject,
    Round
  }
}
