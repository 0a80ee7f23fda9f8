package io.penstock.job;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** A destination column, and what fills it. */
public sealed interface Selected {
  String name();

  /**
   * With no {@code from}, the source's column of the same name, or in a file without names the next
   * field.
   */
  record Copied(String name, @Nullable String from) implements Selected {
    public String origin() {
      return requireNonNullElse(from, name);
    }
  }

  record Constant(String name, String value) implements Selected {}

  record Computed(String name, String expression) implements Selected {}
}
