package io.penstock.files.write;

import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Partitions;
import io.penstock.files.format.Wanted;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The files that have been written for one table, read back.
 *
 * @param holdsNoOthers false where they also have the earlier states of changed rows
 */
record RunFiles(FileTarget target, List<Column> written, List<Piece> files, boolean holdsNoOthers)
    implements StoredRows {
  @Override
  public void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit) {
    Format format = target.format().with(Map.of("emptyRows", "Keep"));
    List<Column> inFiles = target.inFiles(written);
    List<String> names = inFiles.stream().map(Column::name).toList();
    Wanted wanted =
        new Wanted(
            IntStream.range(0, names.size())
                .mapToObj(index -> fieldFor(inFiles.get(index), index))
                .toList(),
            null,
            names.size());

    for (Piece file : files) {
      List<FileRows.Filling> fillings =
          columns.stream()
              .map(Column::name)
              .map(
                  name ->
                      new FileRows.Filling(
                          names.contains(name)
                              ? null
                              : Partitions.valueOf(name, file.partition() + "/"),
                          names.indexOf(name)))
              .toList();
      target
          .open(file.path())
          .ifPresent(
              stored -> {
                try (RowReader rows =
                    new FileRows(format, stored, null, wanted, fillings, record -> {})) {
                  visit.accept(rows);
                }
              });
    }
  }

  private Field fieldFor(Column column, int position) {
    Format format = target.format();
    if (format.kind() == Format.Kind.KEYED && column.holdsJson()) {
      return Field.json(column.name());
    }
    return Field.untyped(format.namesFields() ? column.name() : String.valueOf(position + 1));
  }
}
