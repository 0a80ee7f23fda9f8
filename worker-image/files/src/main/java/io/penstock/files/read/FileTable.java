package io.penstock.files.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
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
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.files.ledger.Exports;
import io.penstock.files.store.Partitions;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.job.Digests;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import io.penstock.job.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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

  /**
   * What has been found out about each version of a file. The same content always gives the same.
   */
  private final Map<String, Map<String, String>> findings = new ConcurrentHashMap<>();

  FileTable(Stores stores, FileSelection selection, List<Slice.File> files) {
    this.stores = stores;
    this.selection = selection;
    this.files = files;
  }

  /** As it was planned. */
  FileTable(Stores stores, FileSelection selection, JsonNode memo) {
    this(stores, selection, List.of());
    columns = FileColumns.read(memo);
    memo.path("findings")
        .properties()
        .forEach(
            file ->
                findings.put(
                    file.getKey(),
                    file.getValue()
                        .propertyStream()
                        .collect(
                            Collectors.toConcurrentMap(
                                Map.Entry::getKey, each -> each.getValue().asText()))));
  }

  @Override
  public String name() {
    return selection.job().tableName();
  }

  @Override
  public SourceTable check() {
    fieldsOf(files.get(0), List.of());
    findings.clear();
    return this;
  }

  @Override
  public SourceSchema describe(List<Column> wanted) {
    destination = wanted;
    FileColumns known = columns;
    if (known == null) {
      Slice.File first = firstWithFields();
      List<String> names = wanted.stream().map(Column::name).toList();
      List<Field> fields =
          fieldsOf(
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
    return requireNonNull(columns)
        .write(
            findings.entrySet().stream()
                .filter(file -> !file.getValue().isEmpty())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  /** It says how the files that it has looked into are read, where that is not the plain way. */
  @Override
  public Marks marks() {
    return new Marks(
        List.of(),
        files.stream()
            .limit(FILES_CHECKED)
            .flatMap(
                file -> {
                  String ways =
                      new TreeMap<>(findings.getOrDefault(keyOf(file), Map.of()))
                          .entrySet().stream()
                              .filter(each -> !each.getKey().equals("emptyRows"))
                              .flatMap(
                                  each ->
                                      each.getKey().contains(" ")
                                          ? Spellings.describe(each.getKey(), each.getValue())
                                              .stream()
                                          : Stream.of(
                                              each.getKey()
                                                  + " \""
                                                  + each.getValue().replace("\t", "\\t")
                                                  + "\""))
                              .collect(joining(", "));
                  return ways.isEmpty()
                      ? Stream.empty()
                      : Stream.of(file.origin() + " is read with " + ways);
                })
            .toList());
  }

  @Override
  public Map<String, ValueType> narrowestTypes() {
    List<FileColumns.Slot> slots =
        requireNonNull(columns).slots().stream()
            .filter(slot -> slot.field() != null && slot.field().kind() == Field.Kind.UNTYPED)
            .toList();
    List<Field> fields =
        slots.stream().map(slot -> requireNonNull(slot.field())).distinct().toList();
    List<TypeSurvey> surveys = fields.stream().map(field -> new TypeSurvey()).toList();
    Wanted wanted = new Wanted(fields, null, requireNonNull(columns).width());
    for (Slice.File file : fields.isEmpty() ? List.<Slice.File>of() : files) {
      Format format = formatOf(file, wanted.names());
      StoredFile stored = open(file);
      Map<String, String> found = new HashMap<>(findings.getOrDefault(keyOf(file), Map.of()));
      List<Spellings> ways =
          Stream.of(Spellings.Kind.NUMBER, Spellings.Kind.DATE)
              .map(
                  kind ->
                      new Spellings(
                          wanted.names(),
                          Collections.nCopies(fields.size(), kind),
                          format.kind() == Format.Kind.DELIMITED,
                          found,
                          rescan(format, file, stored, wanted)))
              .toList();
      scan(
          format,
          stored,
          wanted,
          record -> {
            for (int field = 0; field < fields.size() && record.problem() == null; field++) {
              String text = record.get(field);
              if (text != null && !text.isBlank() && surveys.get(field).isOpen()) {
                surveys
                    .get(field)
                    .add(text, ways.get(0).plain(field, text), ways.get(1).plain(field, text));
              }
            }
            return true;
          });
    }
    return slots.stream()
        .collect(
            toMap(
                FileColumns.Slot::column,
                slot -> surveys.get(fields.indexOf(slot.field())).type()));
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
    Format format = formatOf(slice, those.known() == null ? those.names() : those.known());
    StoredFile file = open(slice);
    return new FileRows(
        format,
        file,
        those,
        fillings,
        new Spellings(
            those.names(),
            kinds,
            format.kind() == Format.Kind.DELIMITED,
            requireNonNull(findings.get(keyOf(slice))),
            rescan(format, slice, file, those)));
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
      try (StoredFile file = open(rest.next())) {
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

  /**
   * A file's format, with the settings that it has shown itself to need. A line of only delimiters
   * is a row in Penstock's own.
   */
  private Format formatOf(Slice.File slice, List<String> names) {
    Format usual = selection.formatOf(slice.origin());
    Map<String, String> found = findings.get(keyOf(slice));
    if (found == null) {
      try (StoredFile file = open(slice)) {
        found =
            new ConcurrentHashMap<>(
                FileRows.reading(
                    usual,
                    file,
                    () ->
                        usual.examine(
                            file,
                            usual.namesFields()
                                ? names
                                : destination.stream().map(Column::name).toList())));
      }
      if (usual.kind() == Format.Kind.DELIMITED
          && stores.with(
              "looking for a ledger",
              store -> Exports.includes(store, selection.ledgerPath(), slice.origin()))) {
        found.put("emptyRows", "Keep");
      }
      findings.put(keyOf(slice), found);
    }
    return usual.with(found);
  }

  /**
   * A thread has one connection, so the reading that is under way gives it up, and later goes on
   * where it was.
   */
  private Spellings.Scan rescan(
      Format format, Slice.File slice, StoredFile underWay, Wanted wanted) {
    return visit -> {
      underWay.close();
      scan(format, open(slice), wanted, visit);
    };
  }

  private static void scan(
      Format format, StoredFile file, Wanted wanted, Predicate<RecordBuffer> visit) {
    RecordBuffer record = new RecordBuffer(wanted.names());
    try (file) {
      FileRows.reading(
          format,
          file,
          () -> {
            try (Format.Records records = format.read(file, wanted, record)) {
              boolean more = true;
              while (more && records.next()) {

                more = visit.test(record);
              }
              return true;
            }
          });
    }
  }

  /** The job's own settings are part of it, since they may be corrected during a run. */
  private String keyOf(Slice.File file) {
    return Digests.of(file.origin() + " " + file.version() + " " + selection.files().format());
  }

  /** The first by name that is not empty, which a file without a header may rightly be. */
  private Slice.File firstWithFields() {
    return files.stream()
        .sorted(Comparator.comparing(Slice.File::origin))
        .filter(
            file ->
                file.size() > 0
                    && (selection.formatOf(file.origin()).kind() != Format.Kind.KEYED
                        || !fieldsOf(file, List.of()).isEmpty()))
        .findFirst()
        .orElse(files.get(0));
  }

  private List<Field> fieldsOf(Slice.File slice, List<String> names) {
    Format format = formatOf(slice, names);
    try (StoredFile file = open(slice)) {
      return FileRows.reading(format, file, () -> format.fields(file));
    }
  }

  private StoredFile open(Slice.File slice) {
    return new StoredFile(stores, slice.origin(), slice.size(), slice.version());
  }
}
