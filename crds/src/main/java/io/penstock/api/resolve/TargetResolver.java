package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.penstock.api.ChannelSpec;
import io.penstock.api.ColumnSpec;
import io.penstock.api.DestinationSpec;
import io.penstock.api.FilesSpec;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Product;
import io.penstock.job.Statement;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks {@code spec.destination} against its source, and fills in its parameters and defaults. */
record TargetResolver(
    DestinationSpec spec, Location location, Input source, Parameters parameters, SyncJobSpec job) {
  private static final String PATH = "spec.destination.";

  /** Words, with at most one list of numbers, so that nothing but a type gets into a statement. */
  private static final Pattern TYPE =
      Pattern.compile(
          "(?i)(?!.*\\b(default|references|check|generated|as|select|primary|unique|null)\\b)[a-z_][\\w"
              + " .]*(\\(\\d+(, ?\\d+)?\\)[\\w ]*)?(\\[\\])*");

  Output resolve(ChannelSpec channel) {
    boolean incremental = source instanceof Input.Sql sql && sql.incremental() != null;
    Mode mode =
        requireNonNullElse(
            spec.mode(), incremental && spec.files() == null ? Mode.Upsert : Mode.Insert);
    // Each run can add just its own rows where they appear only once all have been copied.
    boolean appends =
        mode == Mode.Insert
            && location instanceof Location.Database to
            && to.product() == Product.CLICKHOUSE;
    Fields.check(
        !incremental
            || spec.files() != null
            || appends
            || mode == Mode.Upsert
            || mode == Mode.Ignore,
        "spec.source.incremental reads some rows again, so a destination table needs mode Upsert or"
            + " Ignore");
    Fields.check(
        !incremental || spec.files() == null || mode == Mode.Insert,
        "with spec.source.incremental, each run adds its own files, so spec.destination.mode must"
            + " be Insert");
    Fields.check(
        !mode.deletes() || source instanceof Input.Sql || source.stateKey().isEmpty(),
        "with files.onlyNew, " + mode + " would drop the rows of earlier files; take another mode");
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
        : files(requireNonNull(spec.files()), mode);
  }

  private Output files(FilesSpec files, Mode mode) {
    Fields.check(
        mode == Mode.Insert || mode == Mode.Overwrite,
        "files have no keys, so spec.destination.mode must be Insert or Overwrite");
    Fields.check(
        Stream.of(
                    spec.table(),
                    spec.schema(),
                    spec.keys(),
                    spec.overwriteWhere(),
                    spec.triggers(),
                    spec.indexes(),
                    spec.create(),
                    spec.preSql(),
                    spec.postSql())
                .allMatch(field -> field == null || field.equals(List.of()))
            && !Boolean.TRUE.equals(spec.createTable())
            && !Boolean.TRUE.equals(spec.addNewColumns())
            && !Boolean.TRUE.equals(spec.ignoreNewColumns()),
        "table, schema, keys, overwriteWhere, createTable, create, addNewColumns, ignoreNewColumns,"
            + " triggers, indexes, preSql and postSql do not apply to spec.destination.files");
    Fields.check(
        files.fileName() == null
            || !(isMany() || (source instanceof Input.Files && source.stateKey().isPresent())),
        PATH
            + "files.fileName makes exactly one file, so it cannot go with source.tables or"
            + " onlyNew; set prefix instead");
    Fields.check(
        Stream.concat(
                requireNonNullElse(job.columns(), List.<ColumnSpec>of()).stream(),
                isMany()
                    ? requireNonNullElse(
                            requireNonNull(requireNonNull(job.source()).tables()).overrides(),
                            List.<SourceSpec.TableOverride>of())
                        .stream()
                        .flatMap(override -> SourceResolver.changedColumns(override).stream())
                    : Stream.empty())
            .allMatch(column -> column.type() == null),
        "a column's type is for a table that the job creates; a file's column has the type of its"
            + " source, which an expression can cast");
    return FilesResolver.ofDestination(
        files, (Location.Storage) location, parameters, mode, columnOrder(), options());
  }

  private Output table(Location.Database database, Mode mode, int timeout) {
    String sourceTable =
        source instanceof Input.Sql sql && sql.scope() instanceof Input.Table one
            ? one.name()
            : null;
    List<Input.TableOverride> overrides =
        source instanceof Input.Sql sql ? sql.overrides() : List.of();
    String named = parameters.inName(PATH + "table", spec.table());
    Fields.check(
        !isMany() || named == null,
        "with source.tables, each table keeps its name, so leave spec.destination.table out; an"
            + " override gives one another name, and source.shards merges tables");
    String table =
        isMany()
            ? null
            : Fields.required(
                "with a source.query, shards or files, spec.destination.table",
                named == null ? sourceTable : named);
    String schema = parameters.inName(PATH + "schema", spec.schema());
    Fields.check(
        !(source instanceof Input.Sql from
            && from.locations()
                .get(0)
                .address()
                .toString()
                .equalsIgnoreCase(database.address().toString())
            && from.locations().get(0).database().equals(database.database())
            && Objects.equals(from.schema(), schema)
            && table != null
            && table.equals(sourceTable)),
        "source and destination are the same table; set spec.destination.table or another"
            + " datastore");

    String overwriteWhere =
        parameters.inFragment(PATH + "overwriteWhere", spec.overwriteWhere(), database.product());
    Fields.check(
        mode.deletes() || overwriteWhere == null,
        PATH + "overwriteWhere needs mode Overwrite or Mirror");
    boolean filtered =
        (source instanceof Input.Sql sql && sql.where() != null)
            || overrides.stream().anyMatch(each -> each.where() != null);
    Fields.check(
        !mode.deletes() || !filtered || overwriteWhere != null,
        mode
            + " from a filtered source needs spec.destination.overwriteWhere, which selects the"
            + " rows to replace; write \"1 = 1\" to replace them all");
    Map<String, List<String>> keysByTable = new TreeMap<>();
    overrides.stream()
        .filter(each -> !each.keys().isEmpty())
        .forEach(each -> keysByTable.put(nameOf(each), each.keys()));
    List<String> schemas =
        source instanceof Input.Sql sql && sql.scope() instanceof Input.Tables all
            ? all.schemas()
            : List.of();
    Fields.check(
        schemas.isEmpty() || schema == null,
        "with source.tables.schemas, each schema keeps its name, so leave spec.destination.schema"
            + " out");
    Fields.check(
        !Boolean.TRUE.equals(spec.addNewColumns())
            || (!Boolean.TRUE.equals(spec.ignoreNewColumns()) && columnOrder().isEmpty()),
        PATH + "addNewColumns cannot go with ignoreNewColumns or columnOrder");
    return new Output.Tables(
        database,
        schema,
        schemas,
        table,
        mode,
        new Output.Keys(Fields.list(PATH + "keys", spec.keys(), 32), keysByTable),
        columnOrder(),
        overwriteWhere,
        options(),
        creation(table, overrides),
        new Output.UserSql(
            statements(PATH + "preSql", spec.preSql(), database),
            statements(PATH + "postSql", spec.postSql(), database),
            Duration.ofMinutes(timeout)));
  }

  private Output.Creation creation(@Nullable String table, List<Input.TableOverride> overrides) {
    DestinationSpec.Create create =
        requireNonNullElse(spec.create(), new DestinationSpec.Create(null, null));
    Map<String, String> types = new TreeMap<>();
    requireNonNullElse(create.types(), Map.<String, String>of())
        .forEach(
            (from, to) ->
                types.put(from.strip().toLowerCase(Locale.ROOT), type(PATH + "create.types", to)));
    Map<String, Map<String, String>> byColumn = new TreeMap<>();
    if (table != null) {
      byColumn.put(table, typesOf(requireNonNullElse(job.columns(), List.of())));
    }
    for (int index = 0; index < overrides.size(); index++) {
      byColumn.put(
          nameOf(overrides.get(index)),
          typesOf(
              SourceResolver.changedColumns(
                  requireNonNull(requireNonNull(requireNonNull(job.source()).tables()).overrides())
                      .get(index))));
    }
    byColumn.values().removeIf(Map::isEmpty);
    Fields.check(
        (spec.create() == null && byColumn.isEmpty())
            || Boolean.TRUE.equals(spec.createTable())
            || Boolean.TRUE.equals(spec.addNewColumns()),
        PATH + "create, and a column's type, need destination.createTable or addNewColumns");
    return new Output.Creation(create.names() == DestinationSpec.Names.Lower, types, byColumn);
  }

  private static Map<String, String> typesOf(List<ColumnSpec> columns) {
    return columns.stream()
        .filter(column -> column.type() != null)
        .collect(
            toMap(
                column -> requireNonNull(column.name()),
                column -> type("the type of column " + column.name(), column.type())));
  }

  private static String type(String field, @Nullable String type) {
    String name = Fields.required(field, type).strip();
    Fields.check(
        TYPE.matcher(name).matches(),
        field
            + " has \""
            + name
            + "\", which is no type's name; write one such as boolean or numeric(12,2)");
    return name;
  }

  /** A table that is renamed stays in its schema. */
  private String nameOf(Input.TableOverride override) {
    boolean inSchemas =
        source instanceof Input.Sql sql
            && sql.scope() instanceof Input.Tables all
            && !all.schemas().isEmpty();
    return override.name() == null
        ? override.table()
        : override.table().substring(0, inSchemas ? override.table().indexOf('.') + 1 : 0)
            + override.name();
  }

  private boolean isMany() {
    return source instanceof Input.Sql sql && sql.scope() instanceof Input.Tables;
  }

  private Set<Output.Option> options() {
    Set<Output.Option> options = EnumSet.allOf(Output.Option.class);
    options.removeIf(
        option ->
            !Boolean.TRUE.equals(
                switch (option) {
                  case ALLOW_EMPTY -> spec.allowEmpty();
                  case APPLY_CHANGES ->
                      Boolean.valueOf(source instanceof Input.Sql sql && sql.changes() != null);
                  case CREATE_TABLE -> spec.createTable();
                  case ADD_NEW_COLUMNS -> spec.addNewColumns();
                  case IGNORE_NEW_COLUMNS -> spec.ignoreNewColumns();
                  case TRUST_TRIGGERS ->
                      Boolean.valueOf(spec.triggers() == DestinationSpec.Triggers.Fire);
                  case SKIP_TRIGGERS ->
                      Boolean.valueOf(spec.triggers() == DestinationSpec.Triggers.Skip);
                  case DEFER_INDEXES ->
                      Boolean.valueOf(spec.indexes() == DestinationSpec.Indexes.Defer);
                  case DEFER_FOREIGN_KEYS ->
                      Boolean.valueOf(spec.foreignKeys() == DestinationSpec.ForeignKeys.Defer);
                }));
    return options;
  }

  private List<String> columnOrder() {
    List<String> order =
        Fields.list(PATH + "columnOrder", spec.columnOrder(), SyncJobSpec.MOST_COLUMNS);
    Fields.check(
        order.isEmpty()
            || (!isMany()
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

  private List<Statement> statements(
      String path, @Nullable List<String> statements, Location.Database database) {
    return Fields.list(path, statements, DestinationSpec.MOST_STATEMENTS).stream()
        .map(sql -> parameters.inStatement(path, sql, database.product()))
        .map(
            sql ->
                Statements.read(
                    path, sql, database.product(), Boolean.TRUE.equals(spec.createTable())))
        .toList();
  }
}
