package io.penstock.api;

import static io.penstock.api.SourceSpec.MOST_SHARDS;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.penstock.job.Consistency;
import io.penstock.job.SchemaChangePolicy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "(has(self.table) ? 1 : 0) + (has(self.query) ? 1 : 0) + (has(self.tables) ? 1 : 0) +"
            + " (has(self.shards) ? 1 : 0) + (has(self.files) ? 1 : 0) == 1",
    message = "set exactly one of table, query, tables, shards and files")
@ValidationRule(
    value = "has(self.datastore) || has(self.shards)",
    message = "datastore is required")
public record SourceSpec(
    @Size(min = 1)
        @JsonPropertyDescription(
            "A Datastore in the same namespace. Shards may each name their own instead.")
        @Nullable String datastore,
    @Size(min = 1) @JsonPropertyDescription("A table or view.") @Nullable String table,
    @Size(min = 1)
        @JsonPropertyDescription(
            "A SELECT. It runs as one slice, unless splitKey names one of its columns.")
        @Nullable String query,
    @JsonPropertyDescription("Many tables of a schema, each into the table of its name.")
        @Nullable Tables tables,
    @Size(min = 1, max = MOST_SHARDS)
        @JsonPropertyDescription(
            "The physical tables of one logical table, all into destination.table.")
        @Nullable List<Shard> shards,
    @JsonPropertyDescription("Files of a volume, S3, FTP, SFTP or HDFS Datastore.")
        @Nullable FilesSpec files,
    @JsonPropertyDescription("The schema; the login's default if unset.") @Nullable String schema,
    @JsonPropertyDescription("A SQL condition that selects the rows to copy.")
        @Nullable String where,
    @JsonPropertyDescription(
            "The column to slice on; the primary key if unset. It should be indexed.")
        @Nullable String splitKey,
    @JsonPropertyDescription("Copies only the rows past the last successful run's mark.")
        @Nullable Incremental incremental,
    @JsonPropertyDescription(
            "Makes the job a real-time one: it loads its tables, and then applies every change in"
                + " the source's log.")
        @Nullable Changes changes,
    @JsonPropertyDescription(
            "Snapshot, if unset: all slices and tables show one moment, also after a restart."
                + " PerSlice: each slice shows the moment when it is read.")
        @Nullable Consistency consistency) {
  public static final int MOST_SHARDS = 256;
  public static final int MOST_SCHEMAS = 1000;
  public static final int MOST_CHANGED_COLUMNS = 200;
  public static final int MOST_NAMES = 10_000;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Tables(
      @Size(min = 1, max = MOST_SCHEMAS)
          @JsonPropertyDescription(
              "Several schemas, in place of source.schema. Each goes to the schema of its own name."
                  + " A table may then be written as schema.table.")
          @Nullable List<String> schemas,
      @Size(max = MOST_NAMES)
          @JsonPropertyDescription(
              "Names, or patterns with * and ?; every table if unset. Views are never included.")
          @Nullable List<String> include,
      @Size(max = MOST_NAMES) @JsonPropertyDescription("Names or patterns to leave out.")
          @Nullable List<String> exclude,
      @Size(max = MOST_NAMES) @JsonPropertyDescription("Settings for single tables.")
          @Nullable List<TableOverride> overrides) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record TableOverride(
      @Required @Size(min = 1) @JsonPropertyDescription("The source table.") @Nullable String table,
      @Size(min = 1) @JsonPropertyDescription("Its name in the destination.") @Nullable String name,
      @JsonPropertyDescription("Its filter, in place of source.where.") @Nullable String where,
      @JsonPropertyDescription("Its column to slice on, in place of source.splitKey.")
          @Nullable String splitKey,
      @Size(max = 32) @JsonPropertyDescription("Its conflict key, in place of destination.keys.")
          @Nullable List<String> keys,
      @JsonPropertyDescription(
              "Its column in place of source.incremental.column, or \"\" to copy all its rows each"
                  + " time.")
          @Nullable String incrementalColumn,
      @Size(max = MOST_CHANGED_COLUMNS)
          @JsonPropertyDescription(
              "Changes these columns, and keeps the others. The source evaluates an expression, so"
                  + " a masked value never leaves it.")
          @Nullable List<ChangedColumn> columns) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record ChangedColumn(
      @Required
          @Size(min = 1)
          @JsonPropertyDescription("A column of the table, or with from its new name.")
          @Nullable String name,
      @JsonPropertyDescription("The column that it renames.") @Nullable String from,
      @SchemaFrom(type = IntOrString.class)
          @JsonPropertyDescription("A constant, as text, in place of its values.")
          @Nullable String value,
      @JsonPropertyDescription("A SQL expression in place of its values.")
          @Nullable String expression,
      @JsonPropertyDescription("The type that createTable or addNewColumns gives it.")
          @Nullable String type) {
    /**
     * The API server cannot afford the rule of a {@link ColumnSpec} inside two lists, so the
     * resolver alone checks it.
     */
    public ColumnSpec asColumn() {
      return new ColumnSpec(name, from, value, expression, type);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Shard(
      @Size(min = 1)
          @JsonPropertyDescription("A Datastore in the same namespace; source.datastore if unset.")
          @Nullable String datastore,
      @JsonPropertyDescription("The schema; source.schema if unset.") @Nullable String schema,
      @Required
          @Size(min = 1, max = MOST_NAMES)
          @JsonPropertyDescription("Names, or patterns with * and ?.")
          @Nullable List<String> tables) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Incremental(
      @Required
          @Size(min = 1)
          @JsonPropertyDescription("A time or number column that grows with each change.")
          @Nullable String column,
      @Size(min = 1)
          @JsonPropertyDescription(
              "A column of the same type that counts where column is NULL, such as created_at."
                  + " Without it, each run reads all those rows.")
          @Nullable String fallbackColumn,
      @SchemaFrom(type = IntOrString.class)
          @JsonPropertyDescription(
              "How far before the mark a run starts, to catch late commits: a time such as 30s or"
                  + " 1h, or a number. If unset, 5m for a time and 0 for a number. Into files, the"
                  + " newest rows wait that long instead.")
          @Nullable String lookback,
      @Size(min = 1, max = 253)
          @JsonPropertyDescription(
              "Jobs with the same key share their marks; the CronSyncJob's name, or else the job's,"
                  + " if unset.")
          @Nullable String stateKey,
      @JsonPropertyDescription(
              "Copies all rows that the filter selects, and neither reads nor moves the mark.")
          @Nullable Boolean backfill) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Changes(
      @JsonPropertyDescription(
              "Succeeds once all that the source had committed at that moment has arrived. Setting"
                  + " it on a running job is the cut-over.")
          @Nullable Boolean stopWhenCaughtUp,
      @JsonPropertyDescription(
              "With false, nothing is loaded, and the stream begins at the source's present"
                  + " position.")
          @Nullable Boolean initialLoad,
      @JsonPropertyDescription(
              "Stop, if unset: the job fails when a table changes. Follow: it adds and widens"
                  + " columns, and loads the table again for other changes.")
          @Nullable SchemaChangePolicy onSchemaChange,
      @JsonPropertyDescription(
              "Accepts a PostgreSQL source that would keep WAL for the job's slot without limit.")
          @Nullable Boolean allowUnboundedLog,
      @Size(min = 1, max = 253)
          @JsonPropertyDescription(
              "Jobs with the same key go on from the same position; the CronSyncJob's name, or else"
                  + " the job's, if unset.")
          @Nullable String stateKey) {}

  /** The same source as a schedule's run has it: all its runs share what they remember. */
  public SourceSpec scheduledBy(String schedule, boolean backfill) {
    return new SourceSpec(
        datastore,
        table,
        query,
        tables,
        shards,
        files == null ? null : files.withStateKey(schedule),
        schema,
        where,
        splitKey,
        incremental == null
            ? null
            : new Incremental(
                incremental.column,
                incremental.fallbackColumn,
                incremental.lookback,
                requireNonNullElse(incremental.stateKey, schedule),
                backfill ? Boolean.TRUE : incremental.backfill),
        changes == null
            ? null
            : new Changes(
                changes.stopWhenCaughtUp,
                changes.initialLoad,
                changes.onSchemaChange,
                changes.allowUnboundedLog,
                requireNonNullElse(changes.stateKey, schedule)),
        consistency);
  }

  /**
   * The key of the stream that a job or schedule of some name follows, if it is a real-time one.
   */
  public Optional<String> streamKey(String name) {
    return Optional.ofNullable(changes).map(each -> requireNonNullElse(each.stateKey, name));
  }
}
