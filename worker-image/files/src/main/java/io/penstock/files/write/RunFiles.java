package io.penstock.files.write;

import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The files that a run has written for one table, read back.
 *
 * @param place where each slice's file is
 */
record RunFiles(
    Stores stores, StoredRun run, String table, List<ColumnPair> pairs, IntFunction<String> place)
    implements DestinationTable.Written {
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
    Format format = run.folder().target().format();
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
    for (Slice slice : run.plan().slices()) {
      String path = place.apply(slice.number());
      if (run.plan().plan().tables().get(slice.table()).name().equals(table)) {
        stores
            .with("looking at " + path, store -> store.stat(path))
            .ifPresent(
                stat -> {
                  try (RowReader rows =
                      new FileRows(
                          format,
                          new StoredFile(stores, path, stat.size(), stat.version()),
                          wanted,
                          fillings)) {
                    visit.accept(rows);
                  }
                });
      }
    }
  }

  private Field fieldAt(int position) {
    Format format = run.folder().target().format();
    Column column = run.asWritten(pairs.get(position));
    if (format.kind() == Format.Kind.KEYED && column.holdsJson()) {
      return Field.json(column.name());
    }
    return Field.untyped(format.namesFields() ? column.name() : String.valueOf(position + 1));
  }
}
