package io.penstock.hbase;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Failure;
import io.penstock.engine.Names;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/** One destination table. Its columns are whatever cells the job names. */
final class HBaseTable implements DestinationTable {
  private final Cluster cluster;
  private final Output.Tables target;
  private final String wanted;
  private final Timestamps timestamps;
  private final boolean distributed;
  private final KeyLocks locks = new KeyLocks();
  private volatile @Nullable TableDescriptor descriptor;
  private volatile @Nullable Layout toCreate;
  private volatile List<String> sourceKey = List.of();

  HBaseTable(
      Cluster cluster,
      Output.Tables target,
      String wanted,
      Timestamps timestamps,
      boolean distributed) {
    this.distributed = distributed;
    this.cluster = cluster;
    this.target = target;
    this.wanted = wanted;
    this.timestamps = timestamps;
  }

  @Override
  public Optional<TableDdl> ddl(SourceSchema source, Supplier<TableDefinition> definition) {
    boolean whole = source.columns().equals(Field.WHOLE_ROW);
    if (!target.has(Output.Option.CREATE_TABLE) || exists()) {
      // A missing family would fail the first row that has one of its cells.
      if (whole) {
        Layout.of(definition.get(), List.of()).families().stream()
            .filter(family -> !descriptor().hasColumnFamily(family.getName()))
            .findFirst()
            .ifPresent(
                family -> {
                  throw Failure.mismatch(
                      descriptor().getTableName()
                          + " lacks the family "
                          + family.getNameAsString()
                          + " of "
                          + source.name()
                          + "; add it, or choose cells with spec.columns");
                });
      }
      return Optional.empty();
    }
    try {
      TableName name = TableName.valueOf(namespace(), wanted);
      TableDefinition from = definition.get();
      Layout layout = Layout.of(from, namesOf(source));
      columnsOf(source, layout.descriptor(name));
      toCreate = layout;
      return Optional.of(
          new TableDdl(
              name.toString(),
              true,
              List.of(),
              List.of(layout.statement(name)),
              List.of(),
              List.of(),
              Set.of(),
              whole ? from.leftOut() : List.of()));
    } catch (IllegalArgumentException e) {
      throw Failure.mismatch(
          "HBase cannot create the table \""
              + wanted
              + "\"; its name and those of its families may hold only letters, digits, _, - and .");
    }
  }

  @Override
  public void create(TableDdl ddl) {
    cluster.create(requireNonNull(toCreate), TableName.valueOf(ddl.table()));
  }

  @Override
  public TargetSchema describe(SourceSchema source) {
    sourceKey = source.key();
    TableName name = descriptor().getTableName();
    return new TargetSchema(
        name.toString(),
        cluster.addressOf(name),
        columnsOf(source, descriptor()),
        Set.of(),
        Set.of(),
        Set.of(),
        false,
        target.columnOrder());
  }

  /**
   * HBase makes a write depend on one cell alone, so two workers must agree on a cell that every
   * row has.
   */
  @Override
  public Remarks check(SourceSchema source, List<ColumnPair> columns) {
    List<Column> cells =
        columns.stream().filter(pair -> !isRowKey(pair)).map(ColumnPair::source).toList();
    boolean mayMissDuplicates =
        distributed
            && target.mode() == Mode.Insert
            && !keysAreDistinct(columns)
            && cells.size() > 1
            && cells.get(0).nullable();
    return mayMissDuplicates
        ? new Remarks(
            List.of(
                "two workers could insert one row key at once, since rowkey is not the source's"
                    + " primary key; make the first cell in spec.columns one that is NOT NULL, or"
                    + " unset channel.distributed"),
            List.of())
        : Remarks.NONE;
  }

  @Override
  public boolean isEmpty() {
    return !exists()
        || cluster.table(
            descriptor().getTableName(),
            "looking into",
            table -> {
              try (ResultScanner rows =
                  table.getScanner(
                      new Scan().setFilter(new FirstKeyOnlyFilter()).setOneRowLimit())) {
                return rows.next() == null;
              }
            });
  }

  @Override
  public boolean exists() {
    return descriptor != null
        || cluster.tables(namespace()).stream().anyMatch(wanted::equalsIgnoreCase);
  }

  @Override
  public TableWriter open(Run run, Slice slice, List<ColumnPair> columns) {
    List<Column> targets = columns.stream().map(ColumnPair::target).toList();
    boolean inserts = target.mode() == Mode.Insert;
    if (targets.equals(Field.WHOLE_ROW)) {
      return new CellWriter(
          cluster,
          descriptor().getTableName(),
          new WholeRows(
              descriptor(), inserts && !run.plan().tables().get(slice.table()).wasEmpty()),
          locks);
    }
    List<Field> fields = fieldsOf(targets);

    NamedCells cells = new NamedCells(targets, fields);
    return new CellWriter(
        cluster,
        descriptor().getTableName(),
        inserts
            ? cells.inserting(
                timestamps.reserve(run.id(), slice.number()),
                () -> timestamps.reserved(run.id(), slice.number()),
                keysAreDistinct(columns))
            : cells.upserting(timestamps::next),
        locks);
  }

  @Override
  public StoredRows readBack(@Nullable Run run, boolean justWritten, List<ColumnPair> columns) {
    List<String> key =
        columns.stream().filter(HBaseTable::isRowKey).map(pair -> pair.target().name()).toList();
    return new StoredRows() {
      @Override
      public void read(KeyRange range, List<Column> wantedColumns, Consumer<RowReader> visit) {
        try (RowReader rows =
            new ScanReader(
                cluster,
                descriptor().getTableName(),
                range,
                wantedColumns,
                fieldsOf(wantedColumns),
                false)) {
          visit.accept(rows);
        }
      }

      @Override
      public boolean holdsNoOthers() {
        return false;
      }

      @Override
      public List<String> uniqueKey() {
        return key;
      }

      @Override
      public boolean findsRangesOf(List<String> names) {
        return names.isEmpty() || names.equals(key);
      }
    };
  }

  private boolean keysAreDistinct(List<ColumnPair> columns) {
    return sourceKey.equals(
        columns.stream().filter(HBaseTable::isRowKey).map(pair -> pair.source().name()).toList());
  }

  private static boolean isRowKey(ColumnPair pair) {
    return pair.target().name().equalsIgnoreCase(Field.ROW_KEY);
  }

  private String namespace() {
    return requireNonNullElse(target.schema(), cluster.namespace());
  }

  private TableDescriptor descriptor() {
    TableDescriptor known = descriptor;
    if (known == null) {
      if (!exists()) {
        throw Failure.mismatch(
            "table \""
                + wanted
                + "\" was not found in namespace "
                + namespace()
                + " of the destination, "
                + cluster
                + (target.has(Output.Option.CREATE_TABLE)
                    ? "; a new run creates it"
                    : "; set destination.createTable to have it made"));
      }
      known =
          cluster.descriptor(
              TableName.valueOf(
                  namespace(),
                  Names.find(
                      "table",
                      wanted,
                      cluster.tables(namespace()),
                      "the destination, " + cluster)));
      descriptor = known;
    }
    return known;
  }

  private List<Field> fieldsOf(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                column.equals(Field.WHOLE_ROW.get(1))
                    ? new Field.AllCells()
                    : Field.named(column.name(), descriptor()))
        .toList();
  }

  private List<String> namesOf(SourceSchema source) {
    return target.columnOrder().isEmpty()
        ? source.columns().stream().map(Column::name).toList()
        : target.columnOrder();
  }

  /** A cell takes bytes as they are, and any other value as its text. */
  private List<Column> columnsOf(SourceSchema source, TableDescriptor table) {
    if (source.columns().equals(Field.WHOLE_ROW)) {
      return Field.WHOLE_ROW;
    }
    List<String> names = namesOf(source);
    List<Field> fields = names.stream().map(name -> Field.named(name, table)).toList();
    if (!fields.contains(new Field.Key())
        || fields.size() < 2
        || Set.copyOf(fields).size() < fields.size()) {
      throw Failure.mismatch(
          "a row of "
              + table.getTableName()
              + " needs a key and a cell, each filled once; in spec.columns, name one rowkey and"
              + " the others family:qualifier");
    }
    return IntStream.range(0, Math.min(names.size(), source.columns().size()))
        .mapToObj(
            index ->
                new Column(
                    names.get(index),
                    source.columns().get(index).type() instanceof ValueType.Binary
                        ? Field.BYTES
                        : ValueType.ANY_STRING,
                    "cell",
                    fields.get(index) instanceof Field.Latest))
        .toList();
  }
}
