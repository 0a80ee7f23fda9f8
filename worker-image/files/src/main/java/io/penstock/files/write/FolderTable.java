package io.penstock.files.write;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.Run;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import io.penstock.job.Reason;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The folder for one table's files, which have whatever columns their source has. */
record FolderTable(FileTarget target, String name, EarlierFiles earlier)
    implements DestinationTable {
  FolderTable(FileTarget target, String name) {
    this(target, name, new EarlierFiles(target, target.folderOf(name)));
  }

  @Override
  public TargetSchema describe(SourceSchema source) {
    String folder = target.folderOf(name) + "/";
    List<String> names =
        target.files().columnOrder().isEmpty()
            ? source.columns().stream().map(Column::name).toList()
            : target.files().columnOrder();
    return new TargetSchema(
        folder,
        folder,
        IntStream.range(0, names.size())
            .mapToObj(
                index ->
                    columnFor(
                        names.get(index),
                        index < source.columns().size()
                            ? source.columns().get(index).type()
                            : new ValueType.Spelled()))
            .toList(),
        Set.of(),
        Set.of(),
        Set.of(),
        false,
        target.files().columnOrder());
  }

  private Column columnFor(String column, ValueType source) {
    Format format = target.format();
    return new Column(
        column,
        typeFor(source),
        format
            .typeOf(new Column(column, format.portable(source), "", true))
            .orElse(format.extension().substring(1)),
        true);
  }

  /**
   * A file takes each value as it is spelled. Only for a loss that the job allows does the engine
   * need Parquet's own type.
   */
  private ValueType typeFor(ValueType source) {
    ValueRules rules = target.context().job().rules();
    if (target.format().kind() == Format.Kind.TYPED) {
      if (rules.zeroDatesToNull() && source instanceof ValueType.Date) {
        return new ValueType.Date(ValueType.Calendar.PROLEPTIC);
      }
      if (source instanceof ValueType.Timestamp time
          && (rules.zeroDatesToNull() || (rules.round() && time.precision() > 6))) {
        return new ValueType.Timestamp(
            Math.min(6, time.precision()), time.zoned(), ValueType.Calendar.PROLEPTIC);
      }
      if (rules.round()
          && source instanceof ValueType.Decimal decimal
          && decimal.precision() == 0) {
        return target.format().portable(source);
      }
    }
    return new ValueType.Spelled();
  }

  /** Listing shows a wrong login or address. Only writing shows a missing right. */
  @Override
  public Remarks check(SourceSchema source, List<ColumnPair> columns) {
    target.partitionColumns(columns.stream().map(ColumnPair::target).toList());
    target
        .stores()
        .run(
            "listing " + target.files().path(),
            store -> store.list(target.files().path(), FileTarget.SUCCESS_MARKER));
    return Remarks.NONE;
  }

  /**
   * Each run has files of its own, so earlier ones count only where an Overwrite of many tables
   * would remove their rows.
   */
  @Override
  public boolean isEmpty() {
    return !target.overwrites()
        || !target.context().job().copiesManyTables()
        || target.filesBelow(List.of(target.folderOf(name))).stream()
            .flatMap(path -> target.originOf(path).stream())
            .distinct()
            .noneMatch(this::hasRowsOf);
  }

  @Override
  public TableWriter open(Run run, Slice slice, List<ColumnPair> columns) {
    // A run of format 1 has written some of its files already, and must be able to end.
    if (run.plan().format() > 1) {
      earlier.checkTypes(target.inFiles(target.asWritten(run, slice.table(), columns)));
    }
    return new FileWriter(target, run, slice, columns);
  }

  @Override
  public StoredRows readBack(@Nullable Run run, boolean justWritten, List<ColumnPair> columns) {
    if (run == null) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "the folder has no run of this job to compare; check --namespace and --run-key");
    }
    int table = run.plan().names().indexOf(name);
    Staging staging = Staging.of(target, run.id());
    List<Piece> files =
        justWritten
            ? run.slices().stream()
                .filter(slice -> slice.table() == table)
                .flatMap(slice -> staging.pieces(run, slice).stream())
                .toList()
            : target.published(run, List.of(target.folderOf(name))).stream()
                .map(path -> new Piece(path, Store.parentOf(path), 0, 0, true))
                .toList();
    return new RunFiles(
        target,
        target.asWritten(run, table, columns),
        files,
        justWritten || !target.context().job().appendsByMarks());
  }

  private boolean hasRowsOf(String other) {
    return Json.unlessDamaged(
            () ->
                target
                    .ledger()
                    .plan(other)
                    .flatMap(
                        plan ->
                            target
                                .ledger()
                                .read(other)
                                .map(run -> run.carried().get(plan.names().indexOf(name)))))
        .filter(table -> table.counts().written() > 0)
        .isPresent();
  }
}
