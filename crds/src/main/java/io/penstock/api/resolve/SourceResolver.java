package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ColumnSpec;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Consistency;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Product;
import io.penstock.job.Selected;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks {@code spec.source} and {@code spec.columns}, and fills in their parameters. */
final class SourceResolver {
  private static final String PATH = "spec.source.";

  private final SourceSpec spec;
  private final Parameters parameters;
  private final List<Input.Shard> shards;
  private final List<Location> locations;

  /** {@code locate} takes a Datastore's name. */
  SourceResolver(SourceSpec spec, Parameters parameters, Function<String, Location> locate) {
    this.spec = spec;
    this.parameters = parameters;
    this.shards =
        Fields.list(PATH + "shards", spec.shards(), SourceSpec.MOST_SHARDS).stream()
            .map(this::shard)
            .toList();
    this.locations =
        (shards.isEmpty()
                ? Stream.of(Fields.required(PATH + "datastore", spec.datastore()))
                : shards.stream().map(Input.Shard::datastore))
            .distinct()
            .map(locate)
            .toList();
  }

  Input resolve(String job, @Nullable List<ColumnSpec> columns) {
    String table = parameters.inName(PATH + "table", spec.table());
    Fields.check(
        Fields.countSet(
                table,
                Fields.blankAsUnset(spec.query()),
                spec.tables(),
                shards.isEmpty() ? null : shards,
                spec.files())
            == 1,
        "spec.source needs exactly one of table, query, tables, shards and files");
    Fields.check(
        columns == null || !columns.isEmpty(),
        "spec.columns is empty; leave it out to copy every column");
    Fields.check(
        columns == null || spec.tables() == null,
        "spec.columns cannot apply to many tables; change a table's columns in"
            + " source.tables.overrides");
    locations.forEach(location -> Fields.checkHolds("spec.source", location, spec.files()));
    if (spec.files() != null) {
      Fields.check(
          Fields.countSet(spec.schema(), spec.where(), spec.splitKey(), spec.incremental()) == 0,
          "schema, where, splitKey and incremental do not apply to spec.source.files; files.onlyNew"
              + " reads only new files");
      return FilesResolver.ofSource(
          spec.files(),
          (Location.Storage) locations.get(0),
          parameters,
          columns("spec.columns", columns),
          job);
    }
    List<Location.Database> databases =
        locations.stream().map(Location.Database.class::cast).toList();
    Fields.check(
        databases.stream()
                .map(location -> List.of(location.product(), location.common().timeZone()))
                .distinct()
                .count()
            == 1,
        "the Datastores of spec.source.shards must all be of one kind, and have the same"
            + " timeZone");

    return new Input.Sql(
        databases,
        parameters.inName(PATH + "schema", spec.schema()),
        scope(table),
        sql(PATH + "where", spec.where()),
        Fields.blankAsUnset(spec.splitKey()),
        columns("spec.columns", columns),
        spec.incremental() == null ? null : incremental(spec.incremental(), job),
        spec.changes() == null ? null : RealTimeRules.resolve(spec.changes(), job),
        requireNonNullElse(
            spec.consistency(),
            databases.get(0).product().has(Product.Feature.SNAPSHOTS)
                ? Consistency.Snapshot
                : Consistency.PerSlice));
  }

  private Input.Scope scope(@Nullable String table) {
    if (table != null) {
      return new Input.Table(table);
    }
    if (spec.tables() != null) {
      return tables(spec.tables());
    }
    return shards.isEmpty()
        ? new Input.Query(requireNonNull(sql(PATH + "query", spec.query())))
        : new Input.Shards(shards);
  }

  private Input.Shard shard(SourceSpec.Shard shard) {
    List<String> tables = names(PATH + "shards[].tables", shard.tables());
    Fields.check(!tables.isEmpty(), PATH + "shards[].tables is required");
    return new Input.Shard(
        Fields.required(
            PATH + "shards[].datastore",
            shard.datastore() == null ? spec.datastore() : shard.datastore()),
        parameters.inName(
            PATH + "shards[].schema", shard.schema() == null ? spec.schema() : shard.schema()),
        tables);
  }

  private Input.Tables tables(SourceSpec.Tables tables) {
    String path = PATH + "tables.overrides[].";
    Set<String> seen = new HashSet<>();
    List<Input.TableOverride> overrides = new ArrayList<>();
    for (SourceSpec.TableOverride override :
        Fields.list(PATH + "tables.overrides", tables.overrides(), SourceSpec.MOST_NAMES)) {
      String table =
          parameters.inValue(path + "table", Fields.required(path + "table", override.table()));
      Fields.check(seen.add(table), PATH + "tables.overrides names \"" + table + "\" twice");
      Fields.check(
          override.incrementalColumn() == null || spec.incremental() != null,
          path + "incrementalColumn needs spec.source.incremental");
      overrides.add(
          new Input.TableOverride(
              table,
              parameters.inName(path + "name", override.name()),
              sql(path + "where", override.where()),
              Fields.blankAsUnset(override.splitKey()),
              Fields.list(path + "keys", override.keys(), 32),
              override.incrementalColumn(),
              columns(path + "columns", changedColumns(override)).stream()
                  .filter(column -> !column.equals(new Selected.Copied(column.name(), null)))
                  .toList()));
    }
    Fields.check(
        tables.schemas() == null || (!tables.schemas().isEmpty() && spec.schema() == null),
        PATH + "tables.schemas needs an entry, and takes the place of source.schema");
    Fields.check(
        tables.include() == null || !tables.include().isEmpty(),
        PATH + "tables.include is empty; leave it out to copy every table");
    return new Input.Tables(
        Fields.list(PATH + "tables.schemas", tables.schemas(), SourceSpec.MOST_SCHEMAS).stream()
            .map(schema -> parameters.inValue(PATH + "tables.schemas", schema))
            .distinct()
            .toList(),
        tables.include() == null ? List.of("*") : names(PATH + "tables.include", tables.include()),
        names(PATH + "tables.exclude", tables.exclude()),
        overrides,
        null);
  }

  static List<ColumnSpec> changedColumns(SourceSpec.TableOverride override) {
    return Fields.list(
            PATH + "tables.overrides[].columns",
            override.columns(),
            SourceSpec.MOST_CHANGED_COLUMNS)
        .stream()
        .map(SourceSpec.ChangedColumn::asColumn)
        .toList();
  }

  private List<String> names(String path, @Nullable List<String> names) {
    return Fields.list(path, names, SourceSpec.MOST_NAMES).stream()
        .map(name -> parameters.inPattern(path, name))
        .toList();
  }

  private static Input.Incremental incremental(SourceSpec.Incremental incremental, String job) {
    String lookback = Fields.blankAsUnset(incremental.lookback());
    return new Input.Incremental(
        Fields.required(PATH + "incremental.column", incremental.column()),
        Fields.blankAsUnset(incremental.fallbackColumn()),
        lookback == null ? null : lookback(lookback),
        requireNonNullElse(incremental.stateKey(), job),
        Boolean.TRUE.equals(incremental.backfill()));
  }

  private static Input.Lookback lookback(String text) {
    return text.matches("\\d{1,30}(\\.\\d{1,30})?")
        ? new Input.Lookback(new BigDecimal(text), false)
        : new Input.Lookback(
            BigDecimal.valueOf(Fields.duration(PATH + "incremental.lookback", text).toSeconds()),
            true);
  }

  private List<Selected> columns(String field, @Nullable List<ColumnSpec> columns) {
    List<Selected> resolved = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (ColumnSpec column : Fields.list(field, columns, SyncJobSpec.MOST_COLUMNS)) {
      String path = field + "[" + resolved.size() + "]";
      String name = Fields.required(path + ".name", column.name());
      Fields.check(names.add(name), field + " names \"" + name + "\" twice");
      Fields.check(
          Fields.countSet(column.from(), column.value(), column.expression()) <= 1,
          path + " takes at most one of from, value and expression");
      Fields.check(
          column.expression() == null || spec.files() == null,
          path + ".expression needs a database as the source; compute the value in postSql");
      String expression = sql(path + ".expression", column.expression());
      if (column.value() != null) {
        resolved.add(
            new Selected.Constant(name, parameters.inValue(path + ".value", column.value())));
      } else {
        resolved.add(
            expression == null
                ? new Selected.Copied(name, column.from())
                : new Selected.Computed(name, expression));
      }
    }
    return List.copyOf(resolved);
  }

  private @Nullable String sql(String path, @Nullable String fragment) {
    return fragment == null
        ? null
        : parameters.inFragment(path, fragment, ((Location.Database) locations.get(0)).product());
  }
}
