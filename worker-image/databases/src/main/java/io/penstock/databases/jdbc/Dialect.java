package io.penstock.databases.jdbc;

/**
 * All that differs between databases. Source, destination and ledger are written once, against
 * this.
 */
public record Dialect(
    Sessions sessions, Errors errors, Syntax syntax, Catalog catalog, Schema schema, Bulk bulk) {}
