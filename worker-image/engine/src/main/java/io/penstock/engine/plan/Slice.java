package io.penstock.engine.plan;

/** A part of a source table that is copied in one transaction. */
public record Slice(int number, String datastore, String table, String target, KeyRange range) {}
