package io.penstock.files.write;

import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.Run;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The files that a run has written for one table, read back. */
record RunFiles(FileTarget target, Run run, List<ColumnPair> pairs, List<String> paths)
    implements StoredRows {

  @Override
  public boolean holdsNoOthers() {
    return true;
  }

  @Override
  public void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit) {
    Format format = target.format().with(Map.of("emptyRows", "Keep"));
    List<String> allColumns = pairs.stream().map(pair -> pair.target().name()).toList();
    Wanted wanted =
        new Wanted(
            columns.stream().map(column -> fieldAt(allColumns.indexOf(column.name()))).toList(),
            null,
            allColumns.size());
    List<FileRows.Filling> fillings =
        IntStream.range(0, columns.size())
            .mapToObj(index -> new FileRows.Filling(null, index))
            .toList();
    Stores stores = target.stores();
    for (String path : paths) {
      stores
          .with("looking at " + path, store -> store.stat(path))
          .ifPresent(
              stat -> {
                try (RowReader rows =
                    new FileRows(
                        format,
                        new StoredFile(stores, path, stat.size(), stat.version()),
                        wanted,
                        fillings,
                        record -> {})) {
                  visit.accept(rows);
                }
              });
    }
  }

  private Field fieldAt(int position) {
    Format format = target.format();
    Column column = target.asWritten(run, pairs.get(position));
    if (format.kind() == Format.Kind.KEYED && column.holdsJson()) {
      return Field.json(column.name());
    }
    return Field.untyped(format.namesFields() ? column.name() : String.valueOf(position + 1));
  }
}
