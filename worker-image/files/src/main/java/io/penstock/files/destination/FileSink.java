package io.penstock.files.destination;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.Sink;
import io.penstock.engine.plan.KeyRange;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The folder for one table's files, which have whatever columns their source has. */
record FileSink(Stores stores, FileTarget target, String name) implements Sink {
  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public TargetTable describe(SourceTable source) {
    String folder = target.folderOf(name) + "/";
    List<String> names =
        target.columnOrder().isEmpty()
            ? source.columns().stream().map(Column::name).toList()
            : target.columnOrder();
    return new TargetTable(
        folder,
        folder,
        names.stream()
            .map(
                column ->
                    new Column(
                        column,
                        new ValueType.Spelled(),
                        target.format().extension().substring(1),
                        true))
            .toList(),
        Set.of(),
        Set.of(),
        List.of(),
        false,
        false,
        target.columnOrder());
  }

  /** Listing shows a wrong login or address. Only writing shows a missing right. */
  @Override
  public void check(List<ColumnPair> columns) {
    stores.run(
        "listing " + target.folder(),
        store -> store.list(target.folder(), FileTarget.SUCCESS_MARKER));
  }

  @Override
  public List<String> missingPrivileges(List<ColumnPair> columns) {
    return List.of();
  }

  /** Each run has files of its own. */
  @Override
  public boolean isEmpty() {
    return true;
  }

  @Override
  public Written written(List<ColumnPair> columns, RunIdentity run) {
    StoredRun stored =
        StoredRun.find(stores, target, run)
            .orElseThrow(
                () ->
                    Failure.permanent(
                        Reason.LedgerUnavailable,
                        "the folder has no run of this job to compare; check --namespace and"
                            + " --run-key"));
    return new RunFiles(stored, columns.stream().map(pair -> pair.target().name()).toList(), this);
  }

  private record RunFiles(StoredRun run, List<String> allColumns, FileSink sink)
      implements Written {
    @Override
    public List<String> uniqueKey() {
      return List.of();
    }

    @Override
    public boolean keepsOldValues() {
      return false;
    }

    @Override
    public boolean holdsNoOthers() {
      return true;
    }

    @Override
    public boolean findsRangesOf(List<String> key) {
      return false;
    }

    @Override
    public void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit) {
      Format format = sink.target.format();
      Wanted wanted =
          new Wanted(
              columns.stream()
                  .map(
                      column ->
                          Field.untyped(
                              format.namesFields()
                                  ? column.name()
                                  : String.valueOf(allColumns.indexOf(column.name()) + 1)))
                  .toList(),
              null,
              allColumns.size());
      List<FileRows.Filling> fillings =
          IntStream.range(0, columns.size())
              .mapToObj(index -> new FileRows.Filling(null, index))
              .toList();
      for (Slice slice : run.plan().slices()) {
        String path = run.file(slice.number());
        if (run.plan().plan().tables().get(slice.table()).name().equals(sink.name)) {
          sink.stores
              .with("looking at " + path, store -> store.stat(path))
              .ifPresent(
                  stat -> {
                    try (RowReader rows =
                        new FileRows(
                            format,
                            new StoredFile(sink.stores, path, stat.size(), stat.version()),
                            wanted,
                            fillings)) {
                      visit.accept(rows);
                    }
                  });
        }
      }
    }
  }
}
