package io.penstock.engine.connector;

import org.jspecify.annotations.Nullable;

/**
 * A run. With no key, it is the job's latest run if that is unfinished, and otherwise a new one.
 */
public record RunIdentity(String namespace, String name, @Nullable String runKey) {}
