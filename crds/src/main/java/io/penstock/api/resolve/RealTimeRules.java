package io.penstock.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ChannelSpec;
import io.penstock.api.DestinationSpec;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Consistency;
import io.penstock.job.Input;
import io.penstock.job.Mode;
import io.penstock.job.SchemaChangePolicy;
import java.util.List;
import java.util.stream.Stream;

/** Checks {@code spec.source.changes}, and refuses what a stream could not honour. */
final class RealTimeRules {
  private static final String PATH = "spec.source.changes";

  private RealTimeRules() {}

  static Input.Changes resolve(SourceSpec.Changes changes, String job) {
    return new Input.Changes(
        Boolean.TRUE.equals(changes.stopWhenCaughtUp()),
        !Boolean.FALSE.equals(changes.initialLoad()),
        requireNonNullElse(changes.onSchemaChange(), SchemaChangePolicy.Stop),
        Boolean.TRUE.equals(changes.allowUnboundedLog()),
        Fields.required(PATH + ".stateKey", requireNonNullElse(changes.stateKey(), job)));
  }

  static void check(
      SyncJobSpec spec, SourceSpec source, DestinationSpec destination, ChannelSpec channel) {
    if (source.changes() == null) {
      Fields.check(
          requireNonNullElse(channel.writers(), 1) == 1,
          "spec.channel.writers needs " + PATH + "; a batch job has channel.concurrency");
      return;
    }
    List<SourceSpec.TableOverride> overrides =
        source.tables() == null
            ? List.of()
            : Fields.list(
                "spec.source.tables.overrides", source.tables().overrides(), SourceSpec.MOST_NAMES);
    refuse(
        Fields.countSet(source.query(), source.shards(), source.files()) > 0,
        "a query, shards or files",
        "name a table or tables");
    refuse(destination.files() != null, "destination.files", "name a database");
    refuse(source.incremental() != null, "source.incremental", "remove one of the two");
    refuse(
        source.consistency() == Consistency.PerSlice,
        "consistency PerSlice",
        "remove it, since the load must meet the stream at one moment");
    refuse(
        Stream.concat(
                Stream.of(source.where(), destination.overwriteWhere()),
                overrides.stream().map(SourceSpec.TableOverride::where))
            .anyMatch(filter -> Fields.blankAsUnset(filter) != null),
        "where or overwriteWhere",
        "copy all rows, and filter them in a view of the destination");
    refuse(
        Fields.list("spec.columns", spec.columns(), SyncJobSpec.MOST_COLUMNS).stream()
            .anyMatch(column -> column.expression() != null),
        "an expression in spec.columns",
        "compute it in a generated column or a view of the destination");
    refuse(
        overrides.stream()
            .flatMap(override -> SourceResolver.changedColumns(override).stream())
            .anyMatch(
                column -> Fields.countSet(column.from(), column.value(), column.expression()) > 0),
        "an override that changes a column's name or values",
        "copy that table with a batch job, since the log has its values as they stand");
    refuse(
        Boolean.TRUE.equals(destination.addNewColumns()),
        "addNewColumns",
        "set source.changes.onSchemaChange to Follow");
    refuse(
        Stream.of(destination.preSql(), destination.postSql())
            .anyMatch(sql -> sql != null && !sql.isEmpty()),
        "preSql or postSql",
        "run those statements yourself, or in a job of their own");
    refuse(
        destination.mode() == Mode.Ignore,
        "mode Ignore",
        "take Mirror or Overwrite for tables that have rows");
  }

  private static void refuse(boolean present, String what, String remedy) {
    Fields.check(!present, PATH + " cannot go with " + what + "; " + remedy);
  }
}
