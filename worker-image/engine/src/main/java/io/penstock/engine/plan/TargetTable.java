package io.penstock.engine.plan;

import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Set;

/**
 * The table that a job writes.
 *
 * @param generated the columns that the server computes
 * @param required the columns that allow no NULL and have no default
 * @param refersToItself whether a row is refused until its parent row is there
 */
public record TargetTable(
    String name,
    String address,
    List<Column> columns,
    Set<String> generated,
    Set<String> required,
    boolean refersToItself) {}
