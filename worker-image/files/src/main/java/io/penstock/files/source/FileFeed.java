package io.penstock.files.source;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.LedgerJson;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.plan.Layout;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.Split;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of some files, which all have the first one's columns. */
final class FileFeed implements Feed {
  /**
   * So many files' columns are checked before anything is written, and the others' when they are
   * read.
   */
  private static final int FILES_CHECKED = 20;

  /** Only for the progress of a run, until its first slices are done. */
  private static final int ASSUMED_ROW_BYTES = 200;

  private final Stores stores;
  private final FileSelection selection;
  private final List<Slice> files;
  private volatile @Nullable FileColumns columns;

  FileFeed(
      Stores stores, FileSelection selection, List<Slice> files, @Nullable FileColumns planned) {
    this.stores = stores;
    this.selection = selection;
    this.files =
        files.stream().sorted(Comparator.comparingLong(FileFeed::sizeOf).reversed()).toList();
    this.columns = planned;
  }

  @Override
  public String name() {
    return selection.target();
  }

  @Override
  public Feed check() {
    fieldsOf(files.get(0));
    return this;
  }

  @Override
  public SourceTable describe(List<Column> wanted) {
    FileColumns known = columns;
    if (known == null) {
      Slice first = firstWithFields();
      List<Field> fields = fieldsOf(first);
      List<String> names = wanted.stream().map(Column::name).toList();
      known =
          FileColumns.of(
              selection,
              first.origin(),
              fields.isEmpty() && selection.formatOf(first.origin()).namesFields()
                  ? names.stream().map(Field::untyped).toList()
                  : fields,
              names);
      columns = known;
      List<Column> all = known.describe();
      files.stream()
          .limit(FILES_CHECKED)
          .filter(file -> !file.equals(first))
          .forEach(file -> read(file, all).close());
    }
    return new SourceTable(
        selection.path(),
        Set.of(),
        known.describe(),
        Map.of(),
        Set.of(),
        !selection.columns().isEmpty(),
        selection.repeats() == FileSelection.Repeats.READ
            && known.slots().stream().allMatch(slot -> slot.constant() == null),
        false);
  }

  @Override
  public Layout layout() {
    return Layout.NONE;
  }

  @Override
  public long bytes() {
    return files.stream().mapToLong(FileFeed::sizeOf).sum();
  }

  @Override
  public Split split(SliceSizing sizing, boolean inKeyOrder, boolean afresh) {
    return new Split(
        files,
        bytes() / ASSUMED_ROW_BYTES,
        Split.Limit.FewFiles,
        "one for each file",
        List.of(),
        false);
  }

  @Override
  public String memo() {
    return LedgerJson.write(requireNonNull(columns));
  }

  @Override
  public RowReader read(Slice slice, List<Column> wanted) {
    FileColumns all = requireNonNull(columns);
    List<FileColumns.Slot> slots = wanted.stream().map(all::slotOf).toList();
    List<Field> fields =
        slots.stream().map(FileColumns.Slot::field).filter(Objects::nonNull).distinct().toList();
    boolean takesAll = selection.columns().isEmpty() && !selection.allowsNewColumns();
    return new FileRows(
        selection.formatOf(slice.origin()),
        open(slice),
        new Wanted(
            fields,
            takesAll
                ? all.slots().stream().map(slot -> requireNonNull(slot.field()).name()).toList()
                : null,
            all.width()),
        slots.stream()
            .map(
                slot ->
                    new FileRows.Filling(
                        slot.constant(), slot.field() == null ? -1 : fields.indexOf(slot.field())))
            .toList());
  }

  /** The first by name that is not empty, which a file without a header may rightly be. */
  private Slice firstWithFields() {
    return files.stream()
        .sorted(Comparator.comparing(Slice::origin))
        .filter(
            file ->
                sizeOf(file) > 0
                    && (selection.formatOf(file.origin()).kind() != Format.Kind.KEYED
                        || !fieldsOf(file).isEmpty()))
        .findFirst()
        .orElse(files.get(0));
  }

  private List<Field> fieldsOf(Slice slice) {
    try (StoredFile file = open(slice)) {
      Format format = selection.formatOf(file.path());
      return FileRows.reading(format, file, () -> format.fields(file));
    }
  }

  private StoredFile open(Slice slice) {
    return new StoredFile(stores, slice.origin(), sizeOf(slice), slice.extent().get(1));
  }

  private static long sizeOf(Slice slice) {
    return Long.parseLong(slice.extent().get(0));
  }
}
