package io.penstock.engine.plan;

import io.penstock.engine.value.Column;
import java.util.List;

/**
 * What a job reads.
 *
 * @param listed whether the job lists its columns, rather than taking them all
 */
public record SourceTable(String name, List<Column> columns, boolean listed) {}
