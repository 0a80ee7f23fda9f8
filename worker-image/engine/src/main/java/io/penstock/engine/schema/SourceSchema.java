package io.penstock.engine.schema;

import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a job reads for one destination table.
 *
 * @param addresses one of them equals a destination's if the two are one table
 * @param origins the name under which each source column is read as it stands
 * @param generated those of its columns that the source computes from the others
 * @param revealing those of them that it computes from a column which the job masks
 * @param listed whether the job lists its columns, rather than taking them all
 * @param whole whether these are all the rows of their kind, and not those of some filter, day or
 *     shard
 * @param withHeirs whether they include the rows of tables that inherit from it
 * @param key columns that no two of the rows are known to share, or none
 */
public record SourceSchema(
    String name,
    Set<String> addresses,
    List<Column> columns,
    Map<String, String> origins,
    Set<String> generated,
    Set<String> revealing,
    boolean listed,
    boolean whole,
    boolean withHeirs,
    List<String> key) {}
