package io.penstock.api.resolve;

import io.penstock.api.DestinationSpec;
import io.penstock.job.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is written.
 *
 * @param table null for files, and where each table keeps its name
 */
public record ResolvedTarget(
    Location location,
    @Nullable String schema,
    @Nullable String table,
    @Nullable ResolvedFiles files,
    DestinationSpec.Mode mode,
    List<String> keys,
    List<String> columnOrder,
    @Nullable String overwriteWhere,
    boolean allowEmpty,
    boolean createTable,
    boolean ignoreNewColumns,
    DestinationSpec.@Nullable Triggers triggers,
    List<String> preSql,
    List<String> postSql,
    int sqlTimeoutMinutes) {}
