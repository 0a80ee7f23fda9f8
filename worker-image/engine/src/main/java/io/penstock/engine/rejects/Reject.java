package io.penstock.engine.rejects;

import io.penstock.engine.value.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dirty row, with its values as the source had them. */
public record Reject(Refusal refusal, List<@Nullable String> values) {}
