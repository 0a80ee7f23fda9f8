package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Role;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.TablePatterns;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.SnapshotSource;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One database, or those of several shards, as a source. Its sessions are read-only. */
public final class SqlSource implements Source {

  private final Map<String, SqlDatabase> databases = new LinkedHashMap<>();
  private final Map<String, Horizon> horizons = new HashMap<>();
  private final Input.Sql input;
  private final Job job;
  private final SqlSnapshotSource snapshots;
  private volatile @Nullable SqlSourceTable lone;
  private volatile @Nullable Map<TableDefinition.Name, SqlSourceTable> selected;

  public SqlSource(Dialect dialect, Input.Sql input, WorkerContext context) {
    this.input = input;
    this.job = context.job();
    this.snapshots = new SqlSnapshotSource(job, this::database);
    Semaphore shared = input.locations().size() > 1 ? new Semaphore(context.threads().own()) : null;
    for (Location.Database location : input.locations()) {
      databases.put(
          location.common().datastore(),
          new SqlDatabase(dialect, location, Role.SOURCE, context, shared));
    }
    databases.forEach((name, database) -> horizons.put(name, new Horizon(database)));
  }

  @Override
  public void connect() {
    if (input.scope() instanceof Input.Relation) {
      loneTable().check();
    }
  }

  @Override
  public Remarks remarks() {
    return new Remarks(
        List.of(), databases.values().iterator().next().dialect().sessions().notes());
  }

  @Override
  public Discovery discover(JobState state, boolean alreadyCopied) {
    List<SqlSourceTable> found =
        input.scope() instanceof Input.Tables tables
            ? manyTables(tables)
            : List.of(
                input.scope() instanceof Input.Shards all
                    ? shardedTable(all.shards())
                    : loneTable());
    return new Discovery(
        found.stream().<SourceTable>map(table -> table.remembering(state, alreadyCopied)).toList(),
        "");
  }

  @Override
  public List<Omission> besideTables() {
    SqlDatabase database = databases.values().iterator().next();
    return !(input.scope() instanceof Input.Tables tables)
        ? List.of()
        : patternsOf(tables).schemas().stream()
            .flatMap(
                schema ->
                    database
                        .with(
                            "reading the catalog",
                            session -> database.catalog().besideTables(session, schema))
                        .stream())
            .toList();
  }

  @Override
  public Map<String, ServerIdentity> identities() {
    return horizons.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, each -> each.getValue().server()));
  }

  @Override
  public SourceTable reopen(String memo) {
    return input.scope() instanceof Input.Relation
        ? loneTable()
        : table(Json.read(memo, Memo::read));
  }

  @Override
  public Optional<SnapshotSource> snapshots() {
    return Optional.of(snapshots);
  }

  @Override
  public ChangeSource changes() {
    return new SqlChangeSource(
        databases.values().iterator().next(),
        input,
        () -> {
          lone = null;
          return input.scope() instanceof Input.Tables tables
              ? manyTables(tables)
              : List.of(loneTable());
        });
  }

  @Override
  public void endSessions(List<String> tags) {
    databases.values().forEach(database -> database.endSessions(tags));
  }

  @Override
  public void abort() {
    databases.values().forEach(SqlDatabase::abort);
  }

  @Override
  public void close() {
    databases.values().forEach(SqlDatabase::close);
  }

  private SqlDatabase database(String datastore) {
    return requireNonNull(databases.get(datastore));
  }

  private SqlSourceTable loneTable() {
    SqlSourceTable table = lone;
    if (table == null) {
      table =
          table(
              new Memo(
                  job.tableName(),
                  List.of(new Memo.Origin(databases.keySet().iterator().next(), null, null, false)),
                  -1));
      lone = table;
    }
    return table;
  }

  private List<SqlSourceTable> manyTables(Input.Tables tables) {
    SchemaTables patterns = patternsOf(tables);
    List<Memo.Origin> origins = patterns.choose(tables.include(), tables.exclude());
    List<String> overridden =
        tables.overrides().stream().map(override -> patterns.named(override.table())).toList();
    if (Set.copyOf(overridden).size() < overridden.size()) {
      throw Failure.mismatch(
          "two entries of source.tables.overrides name the same table; merge them");
    }
    Map<TableDefinition.Name, SqlSourceTable> all = new LinkedHashMap<>();
    for (Memo.Origin origin : origins) {
      String own = requireNonNull(origin.table());
      int override = overridden.indexOf(patterns.nameOf(origin, own));
      String name = override < 0 ? null : tables.overrides().get(override).name();
      all.put(
          new TableDefinition.Name(requireNonNull(origin.schema()), own),
          table(
              new Memo(
                  patterns.nameOf(origin, name == null ? own : name), List.of(origin), override)));
    }
    if (tables.whole() == null) {
      selected = all;
    }
    Masks.checkHeirs(all);
    Masks.checkChildren(all);
    return List.copyOf(all.values());
  }

  private SchemaTables patternsOf(Input.Tables tables) {
    return new SchemaTables(databases.values().iterator().next(), input.schema(), tables.schemas());
  }

  /** The table of a full name, if the job copies it. */
  private Optional<SqlSourceTable> relative(TableDefinition.Name name) {
    if (input.scope() instanceof Input.Shards
        || (input.changes() != null && !input.changes().initialLoad())) {
      return Optional.empty();
    }
    if (!(input.scope() instanceof Input.Tables tables)) {
      return Optional.of(loneTable())
          .filter(table -> table.parts().get(0).query().name().equals(name.toString()));
    }
    if (selected == null) {
      manyTables(requireNonNullElse(tables.whole(), tables));
    }
    return Optional.ofNullable(requireNonNull(selected).get(name));
  }

  /** The shards of one Datastore stand together, since they share a snapshot. */
  private SqlSourceTable shardedTable(List<Input.Shard> shards) {
    List<String> order = List.copyOf(databases.keySet());
    return table(
        new Memo(
            job.tableName(),
            TablePatterns.withinLimit(
                shards.stream()
                    .sorted(Comparator.comparingInt(shard -> order.indexOf(shard.datastore())))
                    .flatMap(
                        shard ->
                            new SchemaTables(database(shard.datastore()), shard.schema())
                                .choose(shard.tables(), List.of()).stream())
                    .distinct()
                    .toList()),
            -1));
  }

  private SqlSourceTable table(Memo memo) {
    Input.TableOverride own =
        memo.override() < 0
            ? new Input.TableOverride("", null, null, null, List.of(), null, List.of())
            : input.overrides().get(memo.override());
    List<Part> parts =
        memo.origins().stream()
            .map(
                origin ->
                    new Part(
                        database(origin.datastore()),
                        requireNonNull(horizons.get(origin.datastore())),
                        new Part.Selection(
                            origin.table() == null ? input.schema() : origin.schema(),
                            origin.table() == null
                                ? (Input.Relation) input.scope()
                                : new Input.Table(origin.table()),
                            origin.only(),
                            own.where() == null ? input.where() : own.where(),
                            own.splitKey() == null ? input.splitKey() : own.splitKey(),
                            input.columns(),
                            own.columns())))
            .toList();
    Input.Incremental incremental = input.incremental();
    String column = own.incrementalColumn();
    return new SqlSourceTable(
        memo,
        parts,
        this::relative,
        incremental == null || "".equals(column)
            ? null
            : new MarkRanges(incremental, column, job.rules().sourceZone()),
        null,
        false,
        new ArrayList<>());
  }
}
