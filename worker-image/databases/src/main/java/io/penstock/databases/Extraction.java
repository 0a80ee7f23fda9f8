package io.penstock.databases;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a job reads: one table or query, many tables, or shards.
 *
 * @param selection for many tables or shards, what applies to each
 * @param target the destination table's name, unless each table keeps its own
 * @param boundsAreShown whether those who read the destination can also read its slices' bounds
 */
public record Extraction(
    Selection selection,
    String target,
    @Nullable Tables tables,
    List<Shard> shards,
    @Nullable Incremental incremental,
    boolean boundsAreShown) {
  public static Extraction of(Selection selection, String target) {
    return new Extraction(selection, target, null, List.of(), null, false);
  }

  public record Tables(List<String> include, List<String> exclude, List<Special> overrides) {}

  /** What differs for one of many tables. An empty incremental column means all its rows. */
  public record Special(
      String table,
      @Nullable String name,
      @Nullable String where,
      @Nullable String splitKey,
      @Nullable String incrementalColumn) {}

  public record Shard(String datastore, @Nullable String schema, List<String> tables) {}

  /**
   * The column whose marks bound each run.
   *
   * @param zone that of the source's zoneless times
   * @param backfill reads all rows, and gives no marks
   */
  public record Incremental(
      String column,
      @Nullable Duration lookbackTime,
      @Nullable BigDecimal lookbackAmount,
      ZoneId zone,
      boolean backfill) {}
}
