package io.penstock.job;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a job reads. */
public sealed interface Input {
  /** Each Datastore once. */
  List<? extends Location> locations();

  /** None for all. */
  List<Selected> columns();

  /** The key under which runs keep marks or loaded files, if they do. */
  Optional<String> stateKey();

  /** The rows of one database, or of several that are shards. */
  record Sql(
      List<Location.Database> locations,
      @Nullable String schema,
      Scope scope,
      @Nullable String where,
      @Nullable String splitKey,
      List<Selected> columns,
      @Nullable Incremental incremental,
      @Nullable Changes changes,
      Consistency consistency)
      implements Input {
    @Override
    public Optional<String> stateKey() {
      return Optional.ofNullable(incremental)
          .filter(each -> !each.backfill)
          .map(Incremental::stateKey)
          .or(() -> Optional.ofNullable(changes).map(Changes::stateKey));
    }

    public List<TableOverride> overrides() {
      return scope instanceof Tables tables ? tables.overrides : List.of();
    }
  }

  /**
   * The files that match a path.
   *
   * @param formatByName whether a file's own name may say another format
   * @param compression null where each file's name says
   * @param onlyNewKey null unless only new files are read
   * @param minAge null where a new file waits only while it is changing
   */
  record Files(
      Location.Storage location,
      String path,
      FileFormat format,
      boolean formatByName,
      @Nullable Compression compression,
      List<Selected> columns,
      @Nullable String onlyNewKey,
      @Nullable Duration minAge)
      implements Input {
    @Override
    public List<Location.Storage> locations() {
      return List.of(location);
    }

    @Override
    public Optional<String> stateKey() {
      return Optional.ofNullable(onlyNewKey);
    }

    public FileFormat formatOf(String file) {
      FileFormat named = formatByName ? FileFormat.ofName(file).orElse(format) : format;
      if (format instanceof FileFormat.Csv own && !own.given().isEmpty()) {
        return named instanceof FileFormat.Csv usual
            ? own.with(Map.of("delimiter", usual.delimiter()))
            : own;
      }
      return named;
    }
  }

  /** Which of a database's rows. */
  sealed interface Scope {}

  /** The rows that one SELECT can read. */
  sealed interface Relation extends Scope {}

  record Table(String name) implements Relation {}

  record Query(String sql) implements Relation {}

  /**
   * With several {@code schemas}, each table has its schema's name in front of its own.
   *
   * @param whole all of a real-time job's tables, where these are only those of one load
   */
  record Tables(
      List<String> schemas,
      List<String> include,
      List<String> exclude,
      List<TableOverride> overrides,
      @Nullable Tables whole)
      implements Scope {}

  record Shards(List<Shard> shards) implements Scope {}

  /**
   * What differs for one of many tables. An empty incremental column means all its rows. Its
   * columns change those of their names, and leave the others.
   */
  record TableOverride(
      String table,
      @Nullable String name,
      @Nullable String where,
      @Nullable String splitKey,
      List<String> keys,
      @Nullable String incrementalColumn,
      List<Selected> columns) {}

  record Shard(String datastore, @Nullable String schema, List<String> tables) {}

  /**
   * The column whose marks bound each run.
   *
   * @param lookback null for the default of the column's type
   * @param backfill reads all rows, and leaves the marks alone
   */
  record Incremental(
      String column,
      @Nullable String fallbackColumn,
      @Nullable Lookback lookback,
      String stateKey,
      boolean backfill) {}

  /** What makes a job a real-time one. */
  record Changes(
      boolean stopWhenCaughtUp,
      boolean initialLoad,
      SchemaChangePolicy onSchemaChange,
      boolean allowUnboundedLog,
      String stateKey) {}

  /** How far before its mark a run starts: so many seconds, or so much of a number. */
  record Lookback(BigDecimal amount, boolean inSeconds) {}
}
