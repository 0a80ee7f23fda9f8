package io.penstock.files.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Partitions;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import io.penstock.job.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some files. Delimited ones all have the first one's columns, and others have those of
 * any.
 */
final class FileTable implements SourceTable {
  /**
   * So many files' columns are checked before anything is written, and the others' when they are
   * read.
   */
  private static final int FILES_CHECKED = 20;

  private static final int RECORDS_CHECKED = 1000;

  /** Only for the progress of a run, until its first slices are done. */
  private static final int ASSUMED_ROW_BYTES = 200;

  private final Stores stores;
  private final FileSelection selection;
  private final List<Slice.File> files;
  private volatile @Nullable FileColumns columns;
  private volatile List<Column> destination = List.of();

  private final FileFindings findings;

  FileTable(Stores stores, FileSelection selection, List<Slice.File> files) {
    this.stores = stores;
    this.selection = selection;
    this.files = files;
    this.findings = new FileFindings(stores, selection, MissingNode.getInstance());
  }

  /** As it was planned. */
  FileTable(Stores stores, FileSelection selection, JsonNode memo) {
    this.stores = stores;
    this.selection = selection;
    this.files = List.of();
    this.findings = new FileFindings(stores, selection, memo.path("findings"));
    this.columns = FileColumns.read(memo);
  }

  @Override
  public String name() {
    return selection.job().tableName();
  }

  @Override
  public SourceTable check() {
    // What it shows with no columns to look for must not be kept.
    new FileFindings(stores, selection, MissingNode.getInstance())
        .fieldsOf(files.get(0), List.of());
    return this;
  }

  @Override
  public SourceSchema describe(List<Column> wanted) {
    destination = wanted;
    findings.expect(wanted.stream().map(Column::name).toList());
    FileColumns known = columns;
    if (known == null) {
      Slice.File first = firstWithFields();
      List<String> names = wanted.stream().map(Column::name).toList();
      List<Field> fields =
          findings.fieldsOf(
              first,
              selection.columns().isEmpty()
                  ? names
                  : selection.copied().stream().map(Selected.Copied::origin).toList());
      known =
          FileColumns.of(
              selection, first.origin(), withThoseOfTheOthers(first, fields, names), wanted);
      columns = known;
    }
    for (Slice.File file : files.subList(0, Math.min(FILES_CHECKED, files.size()))) {
      lookInto(file, known.describe());
    }
    return new SourceSchema(
        selection.path(),
        Set.of(),
        known.describe(),
        known.origins(),
        Set.of(),
        Set.of(),
        !selection.columns().isEmpty(),
        !selection.takesOnlyNew()
            && known.slots().stream().allMatch(slot -> slot.constant() == null),
        false,
        List.of());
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
    long bytes = bytes();
    List<Slice.Extent> extents = new ArrayList<>();
    files.forEach(
        file -> extents.addAll(inKeyOrder ? List.of(file) : largeFiles().cut(file, sizing, bytes)));
    if (inKeyOrder && !selection.isKeyed()) {
      extents.sort(Comparator.comparing(Slice.Extent::origin));
    }
    return new Split(
        extents,
        bytes / ASSUMED_ROW_BYTES,
        inOrder ? Split.Limit.FileOrder : Split.Limit.FewFiles,
        inOrder
            ? "one for each file, loaded in this order"
            : extents.size() > files.size()
                ? "large files are cut between records"
                : "one for each file",
        false);
  }

  LargeFiles largeFiles() {
    return new LargeFiles(
        selection,
        findings,
        Stream.ofNullable(columns)
            .flatMap(known -> known.slots().stream())
            .flatMap(slot -> Stream.ofNullable(slot.field()))
            .map(Field::name)
            .toList());
  }

  @Override
  public String memo() {
    return requireNonNull(columns).write(findings.stored());
  }

  /** It says how the files that it has looked into are read, where that is not the plain way. */
  @Override
  public Marks marks() {
    return new Marks(
        List.of(),
        files.stream()
            .limit(FILES_CHECKED)
            .flatMap(file -> findings.describe(file).stream())
            .toList());
  }

  @Override
  public Map<String, ValueType> narrowestTypes() {
    return findings.narrowestTypes(requireNonNull(columns), files);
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
    List<Spellings.Kind> kinds = new ArrayList<>();
    for (FileColumns.Slot slot : wanted.stream().map(all::slotOf).toList()) {
      Field field = slot.field();
      if (field == null || field.kind() == Field.Kind.FOLDER) {
        fillings.add(
            new FileRows.Filling(
                field == null ? slot.constant() : Partitions.valueOf(field.name(), slice.origin()),
                -1));
      } else {
        Field read = slice.jsonAsText() ? Field.untyped(field.name()) : field;
        Spellings.Kind kind =
            read.kind() == Field.Kind.UNTYPED ? kindOf(slot.column()) : Spellings.Kind.OTHER;
        if (!fields.contains(read)) {
          fields.add(read);
          kinds.add(kind);
        } else if (kinds.get(fields.indexOf(read)) != kind) {
          kinds.set(fields.indexOf(read), Spellings.Kind.OTHER);
        }
        fillings.add(new FileRows.Filling(null, fields.indexOf(read)));
      }
    }
    boolean takesAll =
        selection.columns().isEmpty()
            && !selection.job().destination().has(Output.Option.IGNORE_NEW_COLUMNS);
    Wanted those =
        new Wanted(
            fields,
            takesAll
                ? all.slots().stream().map(slot -> requireNonNull(slot.field()).name()).toList()
                : null,
            all.width());
    return findings.rows(slice, those, kinds, fillings);
  }

  /** A setting that the job has made wins. */
  private Spellings.Kind kindOf(String column) {
    int place = Wanted.find(column, destination.stream().map(Column::name).toList());
    Spellings.Kind kind =
        place < 0 ? Spellings.Kind.OTHER : Spellings.Kind.of(destination.get(place).type());
    Spelling given = selection.job().rules().spelling();
    boolean isGiven =
        kind == Spellings.Kind.NUMBER
            ? given.separatorsGiven()
            : given.dateFormat() != null
                || (given.timestampFormat() != null
                    && place >= 0
                    && destination.get(place).type() instanceof ValueType.Timestamp);
    return isGiven ? Spellings.Kind.OTHER : kind;
  }

  /**
   * Checks a file's columns, and finds how its first records are written. A fault in those is left
   * to its slice.
   */
  private void lookInto(Slice.File file, List<Column> all) {
    try (RowReader rows = read(file, all, false)) {
      Batch batch = new Batch(all.size());
      for (int row = 0;
          row < RECORDS_CHECKED
              && selection.formatOf(file.origin()).kind() != Format.Kind.TYPED
              && !destination.isEmpty();
          row++, batch.clear()) {
        try {
          if (rows.appendRow(batch) == RowReader.END) {
            return;
          }
        } catch (Failure e) {
          return;
        }
      }
    }
  }

  /** All keys are looked for only if a column is still open, or any could be added. */
  private List<Field> withThoseOfTheOthers(Slice.File first, List<Field> own, List<String> wanted) {
    Format.Kind kind = selection.formatOf(first.origin()).kind();
    boolean takesAny =
        wanted.isEmpty() || selection.job().destination().has(Output.Option.ADD_NEW_COLUMNS);
    if (kind == Format.Kind.DELIMITED
        || (kind == Format.Kind.KEYED && !selection.columns().isEmpty())) {
      return own;
    }
    List<Field> all = new ArrayList<>(own);
    Predicate<List<String>> enough =
        keys ->
            kind == Format.Kind.KEYED
                && !takesAny
                && wanted.stream()
                    .allMatch(
                        name ->
                            Wanted.findLoosely(name, keys) >= 0
                                || Wanted.findLoosely(name, all.stream().map(Field::name).toList())
                                    >= 0);
    for (Iterator<Slice.File> rest =
            files.stream().sorted(Comparator.comparing(Slice.File::origin)).iterator();
        rest.hasNext() && !enough.test(List.of()); ) {
      try (StoredFile file = findings.open(rest.next())) {
        Format format = selection.formatOf(file.path());
        for (Field field : FileRows.reading(format, file, () -> format.allFields(file, enough))) {
          int place = Wanted.find(field.name(), all.stream().map(Field::name).toList());
          if (place >= 0) {
            // One that does not fit fails its file, if it is read.
            all.set(place, all.get(place).widenedBy(field).orElse(all.get(place)));
          } else if (takesAny
              || kind == Format.Kind.TYPED
              || Wanted.findLoosely(field.name(), wanted) >= 0) {
            all.add(field);
          }
        }
      }
    }
    return all;
  }

  /** The first by name that is not empty, which a file without a header may rightly be. */
  private Slice.File firstWithFields() {
    return files.stream()
        .sorted(Comparator.comparing(Slice.File::origin))
        .filter(
            file ->
                file.size() > 0
                    && (selection.formatOf(file.origin()).kind() != Format.Kind.KEYED
                        || !findings.fieldsOf(file, List.of()).isEmpty()))
        .findFirst()
        .orElse(files.get(0));
  }
}
