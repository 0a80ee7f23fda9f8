package io.penstock.databases.read;

import org.jspecify.annotations.Nullable;

/**
 * A table that a source table reads. The ledger stores it as JSON.
 *
 * @param table null for the job's own table or query
 * @param only leaves out the rows of tables that inherit from it
 */
record Origin(String datastore, @Nullable String schema, @Nullable String table, boolean only) {}
