package io.penstock.databases.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.KeyConditions;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.databases.tables.Creation;
import io.penstock.databases.tables.TableFinder;
import io.penstock.engine.Failure;
import io.penstock.engine.schema.ChangeRules;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.Run;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One destination table, under the name that the job has for it. */
final class ClickHouseTable implements DestinationTable {
  /** Their text does not say all of a value, or is not read back exactly. */
  private static final Pattern INEXACT =
      Pattern.compile("(?s).*\\b(DateTime|JSON|Object|Dynamic|Variant|AggregateFunction).*");

  private static final int[] EXACT_NESTED_FLOATS = {26, 7};

  private final SqlDatabase database;
  private final Output.Tables target;
  private final TableFinder tables;
  private final String name;
  private final Creation creation;
  private final AtomicBoolean hasFailed = new AtomicBoolean();
  private volatile @Nullable Engine engine;
  private volatile List<String> filled = List.of();

  ClickHouseTable(SqlDatabase database, Output.Tables target, TableFinder tables, String name) {
    this.database = database;
    this.target = target;
    this.tables = tables;
    this.name = name;
    this.creation = new Creation(database, target, tables, name);
  }

  TableInfo info() {
    return tables.target(name);
  }

  Engine engine() {
    Engine known = engine;
    if (known == null) {
      TableName table = info().name();
      known =
          database
              .with("reading the catalog", session -> Engine.of(session, database.syntax(), table))
              .orElseThrow(() -> Failure.destinationChanged(table + " is gone"));
      engine = known;
    }
    return known;
  }

  /** The columns that a stream gives values. */
  List<String> filled() {
    return filled;
  }

  @Override
  public List<Column> columns() {
    return creation.columns().stream().filter(this::isTheJobs).toList();
  }

  @Override
  public Optional<TableDdl> ddl(SourceSchema source, Supplier<TableDefinition> definition) {
    return creation.ddl(source, definition);
  }

  @Override
  public TableDdl alteration(
      SourceSchema source, Supplier<TableDefinition> definition, Evolution evolution) {
    return creation.alteration(source, definition, evolution);
  }

  @Override
  public void create(TableDdl ddl) {
    creation.create(ddl);
    engine = null;
  }

  /** A string holds bytes as well as text, so it takes those of its source as they are. */
  @Override
  public TargetSchema describe(SourceSchema source) {
    List<String> order =
        target.columnOrder().equals(List.of("*")) ? info().columnNames() : target.columnOrder();
    List<String> ofBytes =
        IntStream.range(0, source.columns().size())
            .filter(index -> source.columns().get(index).type() instanceof ValueType.Binary)
            .mapToObj(
                index ->
                    index < order.size() ? order.get(index) : source.columns().get(index).name())
            .toList();
    return creation.describe(
        info().columns().stream()
            .map(ColumnInfo::column)
            .filter(this::isTheJobs)
            .map(
                column ->
                    column.type() instanceof ValueType.Text
                            && ofBytes.stream().anyMatch(column.name()::equalsIgnoreCase)
                        ? new Column(
                            column.name(),
                            new ValueType.Binary(ValueType.UNLIMITED, false, false),
                            column.declaredType(),
                            column.nullable())
                        : column)
            .toList(),
        Set.of());
  }

  @Override
  public Remarks check(SourceSchema source, List<ColumnPair> columns) {
    if (creation.isToBeCreated()) {
      return Remarks.NONE;
    }
    columns.forEach(this::checkExact);
    if (target.overwriteWhere() != null) {
      try (Session session = database.borrow()) {
        session.execute(
            "SELECT 1 FROM "
                + database.syntax().quote(info().name())
                + " WHERE 0 AND "
                + tables.scope());
      } catch (SQLException e) {
        throw database.failureWithoutRows("checking destination.overwriteWhere", e);
      }
    }
    return new Remarks(
        obstacle(columns.stream().map(pair -> pair.target().name()).toList())
            .map(why -> info().name() + " " + why)
            .stream()
            .toList(),
        engine().replacesRows()
            ? List.of("read " + info().name() + " with FINAL to see one row for each key")
            : List.of());
  }

  @Override
  public boolean isEmpty() {
    return !exists()
        || !database.with(
            "looking into the table",
            session ->
                session.patiently(
                    () ->
                        database.hasRows(
                            session, "SELECT 1 FROM " + database.syntax().quote(info().name()))));
  }

  @Override
  public boolean exists() {
    return tables.isThere(name);
  }

  @Override
  public TableWriter open(Run run, Slice slice, List<ColumnPair> columns) {
    Staging staging = stagingOf(run);
    return database.with(
        "writing rows",
        session ->
            new SliceWriter(
                staging,
                info(),
                staging.ofSlice(slice.table(), slice.number()),
                columns.stream().map(ColumnPair::target).toList(),
                hasFailed));
  }

  @Override
  public ChangeRules changeRules(List<ColumnPair> columns) {
    filled = columns.stream().map(pair -> pair.target().name()).toList();
    List<String> key = engine().sortingKey();
    boolean oneSpelling =
        key.stream()
            .allMatch(
                column ->
                    !(info().column(column).type() instanceof ValueType.Decimal
                        || info().column(column).type() instanceof ValueType.Floating));
    return new ChangeRules(
        List.of(key), oneSpelling ? key : List.of(), List.of(), false, false, true, true);
  }

  @Override
  public StoredRows readBack(@Nullable Run run, boolean justWritten, List<ColumnPair> columns) {
    List<String> names = columns.stream().map(pair -> pair.target().name()).toList();
    int table = justWritten ? requireNonNull(run).plan().names().indexOf(name) : -1;
    return new StoredRows() {
      @Override
      public void read(KeyRange range, List<Column> wanted, Consumer<RowReader> visit) {
        Syntax syntax = database.syntax();
        if (justWritten && requireNonNull(run).plan().tables().get(table).slices() == 0) {
          return;
        }
        String sql =
            "SELECT "
                + syntax.listForReading(wanted)
                + " FROM "
                + (justWritten
                    ? stagingOf(requireNonNull(run)).rowsOf(table)
                    : syntax.quote(info().name()))
                + " WHERE "
                + Stream.concat(
                        new KeyConditions(syntax, range.key().stream().map(info()::column).toList())
                            .within(range).stream(),
                        Stream.of(justWritten ? "1" : tables.scope()))
                    .collect(joining(" AND "));
        database.run(
            "reading rows back",
            session -> {
              session.expectRows();
              database.readRows("reading rows back", sql, wanted, visit);
            });
      }

      @Override
      public boolean holdsNoOthers() {
        return justWritten || target.mode().deletes();
      }

      @Override
      public List<String> uniqueKey() {
        return info()
            .primaryKey()
            .filter(key -> key.unique() && names.containsAll(key.columns()))
            .map(TableInfo.Index::columns)
            .orElse(List.of());
      }

      @Override
      public boolean findsRangesOf(List<String> key) {
        return key.isEmpty() || engine().sortingKey().indexOf(key.get(0)) == 0;
      }
    };
  }

  private Staging stagingOf(Run run) {
    return new Staging(database, tables.ledgerSchema(), run.id());
  }

  private boolean streams() {
    return target.has(Output.Option.APPLY_CHANGES);
  }

  /** A stream keeps the version and the deleted flag to itself. */
  private boolean isTheJobs(Column column) {
    return !streams() || !engine().parameters().contains(column.name());
  }

  private Optional<String> obstacle(List<String> copied) {
    Engine own = engine();
    List<String> key = own.sortingKey();
    if (!Set.of(Engine.PLAIN, Engine.REPLACING).contains(own.name())) {
      return Optional.of(
          "has the engine "
              + own.name()
              + ", in which Penstock cannot keep each row exactly once; copy into a MergeTree or"
              + " ReplacingMergeTree table");
    }
    if (!own.views().isEmpty()) {
      return Optional.of(
          "feeds the materialized view "
              + String.join(" and ", own.views())
              + ", which would miss the rows that Penstock moves in; copy into another table, or"
              + " make the view a refreshable one");
    }
    if (!streams() && target.mode() != Mode.Upsert) {
      return Optional.of(
              "is a ReplacingMergeTree, which keeps one row of each key; set destination.mode to"
                  + " Upsert or Overwrite")
          .filter(why -> own.replacesRows() && target.mode() == Mode.Insert);
    }
    if (streams()
        && (own.parameters().size() < 2
            || !info().column(own.parameters().get(0)).column().declaredType().equals("UInt64"))) {
      return Optional.of(
          "cannot take changes; a real-time job needs ENGINE = ReplacingMergeTree(version, deleted)"
              + " with a UInt64 version, which destination.createTable makes");
    }
    if (!own.replacesRows()) {
      return Optional.of(
          "is a MergeTree, which replaces no row; make it a ReplacingMergeTree, or set"
              + " destination.mode to Insert or Overwrite");
    }
    List<String> named = target.keys().of(name);
    if (info().primaryKey().filter(TableInfo.Index::unique).isEmpty()
        || !copied.containsAll(key)
        || !(named.isEmpty()
            || (named.size() == key.size()
                && named.stream()
                    .allMatch(each -> key.stream().anyMatch(each::equalsIgnoreCase))))) {
      return Optional.of(
          "replaces rows by its ORDER BY, which must be the job's key: copied columns that allow no"
              + " NULL");
    }
    if (!own.partitionsFollowTheKey() && (streams() || own.parameters().isEmpty())) {
      return Optional.of(
          "is partitioned by a column outside its ORDER BY, so a row would not always meet the one"
              + " that it replaces; partition it by its key's columns");
    }
    return own.parameters().stream()
        .limit(1)
        .filter(version -> !streams() && !copied.contains(version))
        .map(
            version ->
                "keeps the row with the highest "
                    + version
                    + ", which the job gives no value; copy one in spec.columns")
        .findFirst();
  }

  /** The server wraps and cuts what it reads into such a type, so only its own text is safe. */
  private void checkExact(ColumnPair pair) {
    if (pair.target().type() instanceof ValueType.Opaque type
        && (!type.equals(pair.source().type())
            || INEXACT.matcher(type.family()).matches()
            || (type.family().matches("(?s).*(Float|Point|Ring|Polygon|Line).*")
                && ClickHouseSessions.isBefore(
                    database
                        .with(
                            "asking for the version",
                            session -> session.strings("SELECT version()"))
                        .get(0),
                    EXACT_NESTED_FLOATS)))) {
      throw Failure.mismatch(
          String.format(
              "column \"%s\" of %s has the type %s, in which Penstock cannot check values of %s;"
                  + " copy them into a String column, and fill this one by a DEFAULT expression",
              pair.target().name(),
              info().name(),
              pair.target().declaredType(),
              pair.source().declaredType()));
    }
  }
}
