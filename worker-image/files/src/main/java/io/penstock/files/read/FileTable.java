package io.penstock.files.read;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.job.Output;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of some files, which all have the first one's columns. */
final class FileTable implements SourceTable {
  /**
   * So many files' columns are checked before anything is written, and the others' when they are
   * read.
   */
  private static final int FILES_CHECKED = 20;

  /** Only for the progress of a run, until its first slices are done. */
  private static final int ASSUMED_ROW_BYTES = 200;

  private final Stores stores;
  private final FileSelection selection;
  private final List<Slice.File> files;
  private volatile @Nullable FileColumns columns;

  FileTable(
      Stores stores,
      FileSelection selection,
      List<Slice.File> files,
      @Nullable FileColumns planned) {
    this.stores = stores;
    this.selection = selection;
    this.files = files;
    this.columns = planned;
  }

  @Override
  public String name() {
    return selection.job().tableName();
  }

  @Override
  public SourceTable check() {
    fieldsOf(files.get(0));
    return this;
  }

  @Override
  public SourceSchema describe(List<Column> wanted) {
    FileColumns known = columns;
    if (known == null) {
      Slice.File first = firstWithFields();
      List<Field> fields = fieldsOf(first);
      known = FileColumns.of(selection, first.origin(), fields, wanted);
      columns = known;
      List<Column> all = known.describe();
      files.stream()
          .limit(FILES_CHECKED)
          .filter(file -> !file.equals(first))
          .forEach(file -> read(file, all, false).close());
    }
    return new SourceSchema(
        selection.path(),
        Set.of(),
        known.describe(),
        Map.of(),
        Set.of(),
        Set.of(),
        !selection.columns().isEmpty(),
        !selection.takesOnlyNew()
            && known.slots().stream().allMatch(slot -> slot.constant() == null),
        false);
  }

  @Override
  public TableDefinition definition() {
    return TableDefinition.NONE;
  }

  @Override
  public long bytes() {
    return files.stream().mapToLong(Slice.File::size).sum();
  }

  @Override
  public Split split(SliceSizing sizing, boolean inKeyOrder, @Nullable String voided) {
    boolean inOrder = (selection.isKeyed() || inKeyOrder) && files.size() > 1;
    List<Slice.Extent> extents = new ArrayList<>(files);
    if (inKeyOrder && !selection.isKeyed()) {
      extents.sort(Comparator.comparing(Slice.Extent::origin));
    }
    return new Split(
        extents,
        bytes() / ASSUMED_ROW_BYTES,
        inOrder ? Split.Limit.FileOrder : Split.Limit.FewFiles,
        inOrder ? "one for each file, loaded in this order" : "one for each file",
        false);
  }

  @Override
  public String memo() {
    return requireNonNull(columns).write();
  }

  @Override
  public RowReader read(Slice.Extent extent, List<Column> wanted, boolean binary) {
    Slice.File slice = (Slice.File) extent;
    if (slice.version().equals(FileSource.GONE)) {
      return RowReader.EMPTY;
    }
    FileColumns all = requireNonNull(columns);
    List<Field> fields = new ArrayList<>();
    List<FileRows.Filling> fillings = new ArrayList<>();
    for (FileColumns.Slot slot : wanted.stream().map(all::slotOf).toList()) {
      Field field = slot.field();
      if (field == null || field.kind() == Field.Kind.FOLDER) {
        fillings.add(
            new FileRows.Filling(
                field == null ? slot.constant() : Partitions.valueOf(field.name(), slice.origin()),
                -1));
      } else {
        Field read = slice.jsonAsText() ? Field.untyped(field.name()) : field;
        if (!fields.contains(read)) {
          fields.add(read);
        }
        fillings.add(new FileRows.Filling(null, fields.indexOf(read)));
      }
    }
    boolean takesAll =
        selection.columns().isEmpty()
            && !selection.job().destination().has(Output.Option.IGNORE_NEW_COLUMNS);
    return new FileRows(
        selection.formatOf(slice.origin()),
        open(slice),
        new Wanted(
            fields,
            takesAll
                ? all.slots().stream().map(slot -> requireNonNull(slot.field()).name()).toList()
                : null,
            all.width()),
        fillings);
  }

  /** The first by name that is not empty, which a file without a header may rightly be. */
  private Slice.File firstWithFields() {
    return files.stream()
        .sorted(Comparator.comparing(Slice.File::origin))
        .filter(
            file ->
                file.size() > 0
                    && (selection.formatOf(file.origin()).kind() != Format.Kind.KEYED
                        || !fieldsOf(file).isEmpty()))
        .findFirst()
        .orElse(files.get(0));
  }

  private List<Field> fieldsOf(Slice.File slice) {
    try (StoredFile file = open(slice)) {
      Format format = selection.formatOf(file.path());
      return FileRows.reading(format, file, () -> format.fields(file));
    }
  }

  private StoredFile open(Slice.File slice) {
    return new StoredFile(stores, slice.origin(), slice.size(), slice.version());
  }
}
