package io.penstock.databases.read;

import io.penstock.job.Input;
import io.penstock.job.Selected;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is read of one table or query.
 *
 * @param only leaves out the rows of tables that inherit from it
 */
record Selection(
    @Nullable String schema,
    Input.Relation relation,
    boolean only,
    @Nullable String where,
    @Nullable String splitKey,
    List<Selected> columns) {}
