package io.penstock.files.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Failure;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.files.ledger.Exports;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.job.Digests;
import io.penstock.job.Reason;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What files have shown about how they are written. The same content always gives the same. */
final class FileFindings {
  private final Stores stores;
  private final FileSelection selection;

  /** For each version of a file, its settings and its columns' spellings. */
  private final Map<String, Map<String, String>> byFile = new ConcurrentHashMap<>();

  private volatile List<String> destinationColumns = List.of();

  /** It begins with what a plan has {@link #stored}. */
  FileFindings(Stores stores, FileSelection selection, JsonNode stored) {
    this.stores = stores;
    this.selection = selection;
    stored
        .properties()
        .forEach(
            file ->
                byFile.put(
                    file.getKey(),
                    file.getValue()
                        .propertyStream()
                        .collect(
                            Collectors.toConcurrentMap(
                                Map.Entry::getKey, each -> each.getValue().asText()))));
  }

  Map<String, ?> stored() {
    return byFile.entrySet().stream()
        .filter(file -> !file.getValue().isEmpty())
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** A file with no header is expected to have so many fields. */
  void expect(List<String> columns) {
    destinationColumns = columns;
  }

  /** Empty if the file is read in the plain way. */
  Optional<String> describe(Slice.File file) {
    String ways =
        new TreeMap<>(byFile.getOrDefault(keyOf(file), Map.of()))
            .entrySet().stream()
                .filter(each -> !each.getKey().equals("emptyRows"))
                .flatMap(
                    each ->
                        each.getKey().contains(" ")
                            ? Spellings.describe(each.getKey(), each.getValue()).stream()
                            : Stream.of(
                                each.getKey()
                                    + " \""
                                    + each.getValue().replace("\t", "\\t")
                                    + "\""))
                .collect(joining(", "));
    return Optional.of(file.origin() + " is read with " + ways).filter(note -> !ways.isEmpty());
  }

  /** A file's rows, whose wanted fields are of some kinds. */
  RowReader rows(
      Slice.File slice,
      Wanted wanted,
      List<Spellings.Kind> kinds,
      List<FileRows.Filling> fillings) {
    Format format = formatOf(slice, requireNonNullElse(wanted.known(), wanted.names()));
    StoredFile file = open(slice);
    return new FileRows(
        format,
        file,
        slice.span(),
        wanted,
        fillings,
        new Spellings(
            wanted.names(),
            kinds,
            format.kind() == Format.Kind.DELIMITED,
            requireNonNull(byFile.get(keyOf(slice))),
            rescan(format, slice, file, wanted)));
  }

  /** As {@link Format#cut}. A file that cannot be read is left to its slice. */
  List<Slice.Span> cut(Slice.File slice, List<String> names, Format.Cuts cuts) {
    try (StoredFile file = open(slice)) {
      Format format = formatOf(slice, names);
      return FileRows.reading(format, file, () -> format.cut(file, cuts));
    } catch (Failure e) {
      if (e.reason() != Reason.FileUnreadable) {
        throw e;
      }
      return List.of();
    }
  }

  /** It reads all of the files. */
  Map<String, ValueType> narrowestTypes(FileColumns columns, List<Slice.File> files) {
    List<FileColumns.Slot> slots =
        columns.slots().stream()
            .filter(slot -> slot.field() != null && slot.field().kind() == Field.Kind.UNTYPED)
            .toList();
    List<Field> fields =
        slots.stream().map(slot -> requireNonNull(slot.field())).distinct().toList();
    List<TypeSurvey> surveys = fields.stream().map(field -> new TypeSurvey()).toList();
    Wanted wanted = new Wanted(fields, null, columns.width());
    for (Slice.File file : fields.isEmpty() ? List.<Slice.File>of() : files) {
      Format format = formatOf(file, wanted.names());
      StoredFile stored = open(file);
      Map<String, String> found = new HashMap<>(byFile.getOrDefault(keyOf(file), Map.of()));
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

  /**
   * A file's format, with the settings that it has shown itself to need. A line of only delimiters
   * is a row in Penstock's own.
   */
  private Format formatOf(Slice.File slice, List<String> names) {
    Format usual = selection.formatOf(slice.origin());
    Map<String, String> found = byFile.get(keyOf(slice));
    if (found == null) {
      try (StoredFile file = open(slice)) {
        found =
            new ConcurrentHashMap<>(
                FileRows.reading(
                    usual,
                    file,
                    () -> usual.examine(file, usual.namesFields() ? names : destinationColumns)));
      }
      if (usual.kind() == Format.Kind.DELIMITED
          && stores.with(
              "looking for a ledger",
              store -> Exports.includes(store, selection.ledgerPath(), slice.origin()))) {
        found.put("emptyRows", "Keep");
      }
      byFile.put(keyOf(slice), found);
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

  List<Field> fieldsOf(Slice.File slice, List<String> names) {
    Format format = formatOf(slice, names);
    try (StoredFile file = open(slice)) {
      return FileRows.reading(format, file, () -> format.fields(file));
    }
  }

  StoredFile open(Slice.File slice) {
    return new StoredFile(stores, slice.origin(), slice.size(), slice.version());
  }
}
