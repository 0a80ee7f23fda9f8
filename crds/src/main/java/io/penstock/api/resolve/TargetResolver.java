package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ChannelSpec;
import io.penstock.api.DestinationSpec;
import io.penstock.api.FilesSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Location;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks {@code spec.destination} against its source, and fills in its parameters and defaults. */
record TargetResolver(
    DestinationSpec spec, Location location, ResolvedSource source, Parameters parameters) {
  private static final String PATH = "spec.destination.";

  ResolvedTarget resolve(ChannelSpec channel) {
    DestinationSpec.Mode mode =
        requireNonNullElse(
            spec.mode(),
            source.incremental() == null
                ? DestinationSpec.Mode.Insert
                : DestinationSpec.Mode.Upsert);
    Fields.check(
        source.incremental() == null
            || (spec.files() == null
                && (mode == DestinationSpec.Mode.Upsert || mode == DestinationSpec.Mode.Ignore)),
        "spec.source.incremental reads some rows again, so it needs a destination table and mode"
            + " Upsert or Ignore");
    Fields.check(
        mode != DestinationSpec.Mode.Overwrite || source.stateKey().isEmpty(),
        "with files.onlyNew, Overwrite would drop the rows of earlier files; take another mode");
    Fields.checkHolds("spec.destination", location, spec.files());
    int channelTimeout =
        Fields.ranged(
            "spec.channel.sqlTimeoutMinutes",
            channel.sqlTimeoutMinutes(),
            ChannelSpec.DEFAULT_TIMEOUT_MINUTES,
            1,
            ChannelSpec.LONGEST_TIMEOUT_MINUTES);
    int timeout =
        Fields.ranged(
            PATH + "sqlTimeoutMinutes",
            spec.sqlTimeoutMinutes(),
            channelTimeout,
            1,
            ChannelSpec.LONGEST_TIMEOUT_MINUTES);
    return location instanceof Location.Database database
        ? table(database, mode, timeout)
        : files(requireNonNull(spec.files()), mode, timeout);
  }

  private ResolvedTarget files(FilesSpec files, DestinationSpec.Mode mode, int timeout) {
    Fields.check(
        mode == DestinationSpec.Mode.Insert || mode == DestinationSpec.Mode.Overwrite,
        "files have no keys, so spec.destination.mode must be Insert or Overwrite");
    Fields.check(
        Stream.of(
                    spec.table(),
                    spec.schema(),
                    spec.keys(),
                    spec.overwriteWhere(),
                    spec.triggers(),
                    spec.preSql(),
                    spec.postSql())
                .allMatch(field -> field == null || field.equals(List.of()))
            && !Boolean.TRUE.equals(spec.createTable())
            && !Boolean.TRUE.equals(spec.ignoreNewColumns()),
        "table, schema, keys, overwriteWhere, createTable, ignoreNewColumns, triggers, preSql and"
            + " postSql do not apply to spec.destination.files");
    return new ResolvedTarget(
        location,
        null,
        null,
        FilesResolver.ofDestination(files, parameters),
        mode,
        List.of(),
        columnOrder(),
        null,
        Boolean.TRUE.equals(spec.allowEmpty()),
        false,
        false,
        null,
        List.of(),
        List.of(),
        timeout);
  }

  private ResolvedTarget table(Location.Database database, DestinationSpec.Mode mode, int timeout) {
    String named = parameters.inName(PATH + "table", spec.table());
    Fields.check(
        source.tables() == null || named == null,
        "with source.tables, each table keeps its name, so leave spec.destination.table out; an"
            + " override gives one another name, and source.shards merges tables");
    String table =
        source.tables() != null
            ? null
            : Fields.required(
                "with a source.query, shards or files, spec.destination.table",
                named == null ? source.table() : named);
    String schema = parameters.inName(PATH + "schema", spec.schema());
    Fields.check(
        !(source.locations().get(0) instanceof Location.Database from
            && from.address().toString().equalsIgnoreCase(database.address().toString())
            && from.database().equals(database.database())
            && Objects.equals(source.schema(), schema)
            && table != null
            && table.equals(source.table())),
        "source and destination are the same table; set spec.destination.table or another"
            + " datastore");
    boolean overwrite = mode == DestinationSpec.Mode.Overwrite;
    String overwriteWhere =
        parameters.inFragment(PATH + "overwriteWhere", spec.overwriteWhere(), database.product());
    Fields.check(overwrite || overwriteWhere == null, PATH + "overwriteWhere needs mode Overwrite");
    Fields.check(
        !overwrite || !source.filtersRows() || overwriteWhere != null,
        "Overwrite from a filtered source needs spec.destination.overwriteWhere, which selects the"
            + " rows to replace; write \"1 = 1\" to replace them all");
    return new ResolvedTarget(
        location,
        schema,
        table,
        null,
        mode,
        Fields.list(PATH + "keys", spec.keys(), 32),
        columnOrder(),
        overwriteWhere,
        Boolean.TRUE.equals(spec.allowEmpty()),
        Boolean.TRUE.equals(spec.createTable()),
        Boolean.TRUE.equals(spec.ignoreNewColumns()),
        spec.triggers(),
        statements(PATH + "preSql", spec.preSql(), database),
        statements(PATH + "postSql", spec.postSql(), database),
        timeout);
  }

  private List<String> columnOrder() {
    List<String> order =
        Fields.list(PATH + "columnOrder", spec.columnOrder(), SyncJobSpec.MOST_COLUMNS);
    Fields.check(
        order.isEmpty()
            || (source.tables() == null
                && !Boolean.TRUE.equals(spec.createTable())
                && !Boolean.TRUE.equals(spec.ignoreNewColumns())),
        PATH + "columnOrder cannot go with source.tables, createTable or ignoreNewColumns");
    Fields.check(
        !order.contains("*") || (order.size() == 1 && spec.files() == null),
        PATH + "columnOrder takes * only by itself, and only for a table");
    Fields.check(
        Set.copyOf(order).size() == order.size(), PATH + "columnOrder names a column twice");
    return order;
  }

  private List<String> statements(
      String path, @Nullable List<String> statements, Location.Database database) {
    return Fields.list(path, statements, DestinationSpec.MOST_STATEMENTS).stream()
        .map(sql -> parameters.inStatement(path, sql, database.product()))
        .toList();
  }
}
