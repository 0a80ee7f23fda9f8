package io.penstock.engine.plan;

import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Set;

/**
 * What a job reads.
 *
 * @param address equal to a destination's if the two are one table
 * @param generated those of its columns that the source computes from the others
 * @param listed whether the job lists its columns, rather than taking them all
 */
public record SourceTable(
    String name, String address, List<Column> columns, Set<String> generated, boolean listed) {}
