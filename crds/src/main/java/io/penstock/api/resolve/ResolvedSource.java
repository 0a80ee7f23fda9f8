package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;

import io.penstock.api.ColumnSpec;
import io.penstock.api.SourceSpec;
import io.penstock.job.Location;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is read: a table, a query, tables, shards or files.
 *
 * @param locations each Datastore once
 * @param columns none for all
 */
public record ResolvedSource(
    List<Location> locations,
    @Nullable String schema,
    @Nullable String table,
    @Nullable String query,
    SourceSpec.@Nullable Tables tables,
    List<SourceSpec.Shard> shards,
    @Nullable ResolvedFiles files,
    @Nullable String where,
    @Nullable String splitKey,
    List<ColumnSpec> columns,
    @Nullable Incremental incremental) {

  /** The lookback is a time, a number, or with neither the default for the column's type. */
  public record Incremental(
      String column,
      @Nullable Long lookbackSeconds,
      @Nullable BigDecimal lookbackAmount,
      String stateKey,
      boolean backfill) {}

  /** The key under which runs remember marks or files, if they do. */
  public Optional<String> stateKey() {
    if (incremental != null && !incremental.backfill) {
      return Optional.of(incremental.stateKey);
    }
    return Optional.ofNullable(files).map(ResolvedFiles::stateKey);
  }

  /** Whether it takes only some of its tables' rows. */
  boolean filtersRows() {
    return where != null
        || (tables != null
            && requireNonNull(tables.overrides()).stream()
                .anyMatch(override -> override.where() != null));
  }
}
