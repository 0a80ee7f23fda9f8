package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.SharedSnapshot;
import io.penstock.databases.session.Snapshots;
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
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.RateLimits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One database, or those of several shards, as a source. Its sessions are read-only. */
public final class SqlSource implements Source {

  /** Sockets may buffer this much, which a slow reader takes in without a word to the server. */
  private static final double BUFFERED_BYTES = 16 << 20;

  private static final int SHORT_ROW_BYTES = 20;

  private final Map<String, SqlDatabase> databases = new LinkedHashMap<>();
  private final Map<String, Horizon> horizons = new HashMap<>();
  private final Input.Sql input;
  private final Job job;
  private volatile @Nullable SqlSourceTable lone;
  private volatile @Nullable Map<TableDefinition.Name, SqlSourceTable> selected;
  private volatile Map.@Nullable Entry<String, SharedSnapshot> snapshot;

  public SqlSource(Dialect dialect, Input.Sql input, WorkerContext context) {
    this.input = input;
    this.job = context.job();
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
  public Snapshot takeSnapshot(String datastore, List<SourceTable> tables, int connections) {
    List<SourceQuery> queries =
        tables.stream()
            .flatMap(table -> ((SqlSourceTable) table).parts().stream())
            .filter(part -> part.datastore().equals(datastore))
            .map(Part::query)
            .toList();
    List<String> names = queries.stream().flatMap(query -> query.quotedName().stream()).toList();
    try {
      Snapshots.Taken taken =
          newSnapshot(datastore)
              .take(
                  new Snapshots.Scope(
                      names.size() == queries.size() ? names : List.of(),
                      queries.stream().map(SourceQuery::probe).toList(),
                      input.changes() != null),
                  connections);
      // A view, a filter or an expression may depend on the time, or on another server.
      boolean stored =
          queries.stream()
              .allMatch(
                  query ->
                      !query.computes() && query.storedTable().isPresent() && !query.isFiltered());
      return new Snapshot(
          taken.token(), stored ? taken.state() : "", taken.note(), taken.position());
    } catch (SQLException e) {
      throw database(datastore).failureWithoutRows("taking the snapshot", e);
    }
  }

  @Override
  public int joinSnapshot(String datastore, String token) {
    SharedSnapshot shared = snapshotOf(datastore);
    try {
      if (shared == null || !shared.has(token)) {
        shared = newSnapshot(datastore);
        shared.join(token);
      }
      return shared.readers();
    } catch (SQLException e) {
      throw database(datastore).failureWithoutRows("joining the snapshot", e);
    }
  }

  @Override
  public void attendSnapshot(String datastore) {
    if (snapshotOf(datastore) != null) {
      return;
    }
    releaseSnapshot();
    SqlDatabase database = database(datastore);
    try {
      if (database.with(
          "looking for the snapshot", session -> database.snapshots().isGathering(session))) {
        newSnapshot(datastore).attend();
      }
    } catch (SQLException e) {
      releaseSnapshot();
      throw database.failureWithoutRows("joining the snapshot", e);
    }
  }

  @Override
  public void releaseSnapshot() {
    Optional.ofNullable(snapshot).ifPresent(held -> held.getValue().close());
    snapshot = null;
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

  private @Nullable SharedSnapshot snapshotOf(String datastore) {
    Map.Entry<String, SharedSnapshot> held = snapshot;
    return held != null && held.getKey().equals(datastore) ? held.getValue() : null;
  }

  /**
   * A slowly throttled reader may have been taken for frozen, so later attempts give it the time
   * that it needs.
   */
  private SharedSnapshot newSnapshot(String datastore) {
    releaseSnapshot();
    SqlDatabase database = database(datastore);
    WorkerContext context = database.context();
    RateLimits rates = job.channel().rates();
    int threads = context.threads().requested();
    double slowest =
        Math.min(rates.slowestThread(threads), rates.rows() / threads * SHORT_ROW_BYTES);
    Duration slow =
        Duration.ofSeconds(
            context.attempt().number() > 1
                ? (long) Math.min(BUFFERED_BYTES / slowest, (double) TimeUnit.DAYS.toSeconds(7))
                : 0);
    SharedSnapshot shared =
        new SharedSnapshot(
            database,
            database.snapshots(),
            Collections.max(List.of(slow, context.stallTimeout().multipliedBy(2))));
    snapshot = Map.entry(datastore, shared);
    return shared;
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
