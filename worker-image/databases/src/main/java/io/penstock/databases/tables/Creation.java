package io.penstock.databases.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.plan.ColumnMatching;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Job;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import io.penstock.job.ValueRules;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what a destination table needs before and after a load: to be created, finished, or given
 * its source's new columns.
 */
public record Creation(
    SqlDatabase database, Output.Tables target, TableFinder tables, String name) {
  public Optional<TableDdl> ddl(SourceSchema source, Supplier<TableDefinition> definition) {
    boolean creates = target.has(Output.Option.CREATE_TABLE);
    if (creates && !tables.exists(name)) {
      return Optional.of(newTable(source, definition.get()));
    }
    boolean adds = target.has(Output.Option.ADD_NEW_COLUMNS);
    if (!creates && !adds) {
      return Optional.empty();
    }
    TableInfo table = tables.target(name);
    TableDdl added =
        alteration(
            source,
            definition,
            new Evolution(
                "",
                adds ? source.columns().stream().map(Column::name).toList() : List.of(),
                List.of(),
                List.of(),
                ""));
    if (!creates || !table.comment().equals(NewDefinition.UNFINISHED)) {
      return Optional.of(added).filter(ddl -> !ddl.beforeLoad().isEmpty());
    }
    // It may have rows, which only its key keeps this run from repeating.
    TableDdl whole =
        design(wanted(table.name(), source, definition.get(), table.primaryKey().isEmpty()));
    Map<Boolean, List<TableDdl.Step>> isKey =
        whole.afterLoad().stream()
            .collect(Collectors.partitioningBy(step -> step.stage() == TableDdl.Stage.KEYS));
    return Optional.of(
        new TableDdl(
            whole.table(),
            false,
            added.shared(),
            Stream.concat(
                    added.beforeLoad().stream(),
                    requireNonNull(isKey.get(true)).stream().map(TableDdl.Step::sql))
                .toList(),
            requireNonNull(isKey.get(false)),
            List.of(),
            whole.generated(),
            whole.omissions()));
  }

  public TableDdl alteration(
      SourceSchema source, Supplier<TableDefinition> definition, Evolution evolution) {
    TableInfo table = tables.target(name);
    return new Alteration(database, target, table)
        .following(
            spelled(source.columns()),
            () -> wanted(table.name(), source, definition.get(), false),
            evolution);
  }

  private TableDdl newTable(SourceSchema source, TableDefinition definition) {
    if (name.contains(".") && target.schema() == null && !target.takesManyTables()) {
      throw Failure.mismatch(
          "the table to create, \""
              + name
              + "\", has a dot in its name; put its schema into destination.schema, also if the dot"
              + " is meant");
    }
    if (target.mode().usesConflictKey()
        && target.keys().of(name).isEmpty()
        && definition.primaryKey().isEmpty()) {
      throw Failure.mismatch(
          "mode "
              + target.mode()
              + " needs a key, and the source has no primary key among its copied columns; name the"
              + " key's columns in destination.keys");
    }
    TableDdl ddl =
        design(wanted(tables.newName(name), source, definition, keyCanWait(source, definition)));
    ColumnMatching.checkNoneReveals(
        source,
        column -> ddl.generated().contains(spelled(column)),
        "the table to create, " + ddl.table() + ",");
    return new TableDdl(
        ddl.table(),
        true,
        Stream.concat(tables.schemaCreation(name).stream(), ddl.shared().stream())
            .distinct()
            .toList(),
        ddl.beforeLoad(),
        ddl.afterLoad(),
        ddl.heirOf(),
        ddl.generated(),
        ddl.omissions());
  }

  /** One snapshot of one table has each key once, unless the copy changes keys. */
  private boolean keyCanWait(SourceSchema source, TableDefinition definition) {
    Job job = database.context().job();
    ValueRules rules = job.rules();
    return target.mode() == Mode.Insert
        && !target.has(Output.Option.APPLY_CHANGES)
        && job.readsSnapshots()
        && source.addresses().size() == 1
        && !source.withHeirs()
        && source.columns().stream()
            .filter(column -> definition.primaryKey().contains(column.name()))
            .allMatch(
                column ->
                    source.origins().containsValue(column.name())
                        && target
                            .creation()
                            .typeOf(name, column.name(), column.declaredType())
                            .isEmpty()
                        && (column.type() instanceof ValueType.Int
                            || !(rules.stripNul() || rules.round() || rules.zeroDatesToNull())));
  }

  private NewDefinition wanted(
      TableName table, SourceSchema source, TableDefinition definition, boolean defersKey) {
    List<Column> columns =
        spelled(
            source.columns().stream()
                .map(column -> definition.fixed().getOrDefault(column.name(), column))
                .toList());
    List<String> names = columns.stream().map(Column::name).toList();
    List<String> keys =
        target.keys().of(name).stream()
            .map(key -> Names.find("key column", key, names, "the source"))
            .toList();
    Map<String, String> chosen = new HashMap<>();
    columns.forEach(
        column ->
            target
                .creation()
                .typeOf(name, column.name(), column.declaredType())
                .ifPresent(type -> chosen.put(column.name(), type)));
    boolean streams = target.has(Output.Option.APPLY_CHANGES);
    return new NewDefinition(
        table,
        columns,
        definition,
        Set.copyOf(keys)
                .equals(definition.primaryKey().stream().map(key -> spelled(key)).collect(toSet()))
            ? List.of()
            : keys,
        chosen,
        target.creation().lowerCase(),
        new NewDefinition.Load(
            defersKey,
            target.mode().usesConflictKey(),
            streams || target.mode() != Mode.Insert || !source.whole(),
            streams,
            database.context().job().rules()),
        this::relative);
  }

  private NewDefinition.Relative relative(String other) {
    return tables.exists(other)
        ? new NewDefinition.Relative(
            tables.target(other).name(),
            tables.target(other).comment().equals(NewDefinition.UNFINISHED))
        : new NewDefinition.Relative(tables.newName(other), true);
  }

  private List<Column> spelled(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                new Column(
                    spelled(column.name()),
                    column.type(),
                    column.declaredType(),
                    column.nullable()))
        .toList();
  }

  private String spelled(String column) {
    return target.creation().lowerCase() ? column.toLowerCase(Locale.ROOT) : column;
  }

  private TableDdl design(NewDefinition table) {
    return database.with(
        "designing " + table.name(), session -> database.dialect().schema().ddl(session, table));
  }

  public void create(TableDdl ddl) {
    try (Session session = database.borrow()) {

      session.executeAll(
          Stream.concat(tables.stillToRun(ddl.shared()).stream(), ddl.beforeLoad().stream())
              .toList());
    } catch (SQLException e) {
      throw ddl.isNew()
          ? database.failureWithoutRows("creating " + ddl.table(), e)
          : database.failure("altering " + ddl.table(), e);
    }
    tables.noteCreated(name, ddl.shared());
    ddl.heirOf().forEach(tables::forget);
    tables.forget(name);
  }

  /** Those that take values, as a {@link io.penstock.engine.spi.DestinationTable} has them. */
  public List<Column> columns() {
    if (!target.columnOrder().isEmpty() || isToBeCreated()) {
      return List.of();
    }
    return existing().columns().stream()
        .filter(
            column ->
                column.fill() != ColumnInfo.Fill.GENERATED
                    && column.fill() != ColumnInfo.Fill.SURROGATE)
        .map(ColumnInfo::column)
        .toList();
  }

  public boolean isToBeCreated() {
    return target.has(Output.Option.CREATE_TABLE) && !tables.exists(name);
  }

  private TableInfo existing() {
    try {
      return tables.target(name);
    } catch (Failure e) {
      throw e.reason() == Reason.SchemaMismatch && !tables.exists(name)
          ? Failure.mismatch(
              e.getMessage()
                  + ". Correct the name, or have the table made with destination.createTable")
          : e;
    }
  }

  public TargetSchema describe(List<Column> columns, Set<String> parents) {
    TableInfo table = tables.target(name);
    return new TargetSchema(
        table.name().toString(),
        database.addressOf(table.name().toString()),
        columns,
        named(table, ColumnInfo.Fill.GENERATED),
        named(table, ColumnInfo.Fill.REQUIRED),
        parents,
        target.has(Output.Option.IGNORE_NEW_COLUMNS),
        target.columnOrder().equals(List.of("*"))
            ? table.columns().stream()
                .filter(column -> column.fill() != ColumnInfo.Fill.SURROGATE)
                .map(ColumnInfo::name)
                .toList()
            : target.columnOrder());
  }

  private static Set<String> named(TableInfo table, ColumnInfo.Fill fill) {
    return table.columns().stream()
        .filter(column -> column.fill() == fill)
        .map(ColumnInfo::name)
        .collect(toSet());
  }
}
