package io.penstock.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.Names;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.HeaderHints;
import io.penstock.files.format.Partitions;
import io.penstock.files.format.Wanted;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * How the files' fields become columns, as settled from the first file.
 *
 * @param width how many fields a record has, where they have no names
 */
record FileColumns(List<Slot> slots, int width) {
  /** The most that every database takes. */
  private static final int LONGEST_NAME_BYTES = 63;

  private static final String POSITION = "[1-9]\\d{0,3}";

  /** A column, and its field or else its constant. */
  record Slot(String column, @Nullable Field field, @Nullable String constant) {}

  /** {@code wanted} are the destination's columns, if it has any yet. */
  static FileColumns of(
      FileSelection selection, String path, List<Field> found, List<Column> wanted) {
    List<String> names = wanted.stream().map(Column::name).toList();
    List<Field> folders = folders(selection, path, found, names);
    Format format = selection.formatOf(path);
    List<Field> fields =
        found.isEmpty() && format.namesFields()
            ? names.stream()
                .filter(name -> Wanted.find(name, namesOf(folders)) < 0)
                .map(Field::untyped)
                .toList()
            : found;
    FileColumns columns = of(selection, path, fields, folders, names);
    return format.kind() == Format.Kind.KEYED ? columns.withJsonFor(selection, wanted) : columns;
  }

  /**
   * The partition folders that stand for a column which the file lacks. A destination that takes
   * its columns from its source gets those below the job's path, as it would from Spark.
   */
  private static List<Field> folders(
      FileSelection selection, String path, List<Field> fields, List<String> wanted) {
    Set<String> fixed =
        Partitions.of(selection.path().replaceFirst("[^/]*[*?].*", "") + "/").keySet();
    Predicate<String> hasAPlace =
        name ->
            !selection.columns().isEmpty()
                || Wanted.find(name, wanted) >= 0
                || (wanted.isEmpty()
                    && selection.job().destination().columnOrder().isEmpty()
                    && !fixed.contains(name));
    return Partitions.of(path).keySet().stream()
        .filter(name -> Wanted.find(name, namesOf(fields)) < 0)
        .filter(hasAPlace)
        .map(name -> new Field(name, Field.Kind.FOLDER, 0, 0))
        .toList();
  }

  /** A value stays the JSON that it is where its column can hold that. */
  private FileColumns withJsonFor(FileSelection selection, List<Column> wanted) {
    List<String> json = wanted.stream().filter(Column::holdsJson).map(Column::name).toList();
    return new FileColumns(
        slots.stream()
            .map(
                slot ->
                    slot.field != null
                            && slot.field.kind() == Field.Kind.UNTYPED
                            && (selection.keepsJsonTypes() || Wanted.find(slot.column, json) >= 0)
                        ? new Slot(slot.column, Field.json(slot.field.name()), null)
                        : slot)
            .toList(),
        width);
  }

  private static List<String> namesOf(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }

  private static FileColumns of(
      FileSelection selection,
      String path,
      List<Field> fields,
      List<Field> folders,
      List<String> wanted) {
    List<String> names = fields.stream().map(Field::name).toList();
    List<String> expected =
        selection.columns().isEmpty()
            ? wanted
            : selection.copied().stream().map(Selected.Copied::origin).toList();
    boolean named = selection.formatOf(path).namesFields();
    boolean noneKnown =
        named
            && !names.isEmpty()
            && !expected.isEmpty()
            && expected.stream().noneMatch(name -> name.matches(POSITION))
            && names.stream()
                .allMatch(
                    name ->
                        Wanted.findLoosely(name, expected) < 0
                            && !expected.contains(shortened(Wanted.trim(name), 1)));
    if (selection.formatOf(path).kind() == Format.Kind.DELIMITED
        && (noneKnown || (expected.size() != 1 && HeaderHints.holdsAnotherSeparator(names)))) {
      throw Failure.mismatch(
          path
              + " has none of the columns that the job needs"
              + HeaderHints.of(names, expected)
              + "; spec.columns gives columns other names");
    }
    FileColumns columns =
        named
            ? byName(
                selection, path, Stream.concat(fields.stream(), folders.stream()).toList(), wanted)
            : byPosition(selection, path, fields.size(), folders, wanted);
    columns.slots.stream()
        .filter(slot -> slot.field != null && slot.field.kind() == Field.Kind.UNSUPPORTED)
        .findFirst()
        .ifPresent(
            slot -> {
              throw Failure.mismatch(
                  String.format(
                      "column \"%s\" of %s is of a type that cannot be read, or nested over 100"
                          + " deep; list the other columns in spec.columns",
                      slot.column, path));
            });
    return columns;
  }

  static FileColumns read(JsonNode memo) {
    return new FileColumns(
        Json.list(
            memo,
            "slots",
            slot ->
                new Slot(
                    Json.text(slot, "column"),
                    Json.optional(
                        slot,
                        "field",
                        field ->
                            new Field(
                                Json.text(field, "name"),
                                Field.Kind.valueOf(Json.text(field, "kind")),
                                Json.number(field, "precision"),
                                Json.number(field, "scale"))),
                    slot.path("constant").textValue())),
        Json.number(memo, "width"));
  }

  /** As the ledger stores them, with what has been found out about some files. */
  String write(Map<String, ?> findings) {
    return Json.write(
        Json.object(
            "findings",
            findings,
            "width",
            width,
            "slots",
            slots.stream()
                .map(
                    slot ->
                        Json.object(
                            "column",
                            slot.column,
                            "constant",
                            slot.constant,
                            "field",
                            slot.field == null
                                ? null
                                : Json.object(
                                    "name",
                                    slot.field.name(),
                                    "kind",
                                    slot.field.kind(),
                                    "precision",
                                    slot.field.precision(),
                                    "scale",
                                    slot.field.scale())))
                .toList()));
  }

  List<Column> describe() {
    return slots.stream()
        .map(
            slot ->
                slot.field == null
                    ? new Column(slot.column, ValueType.ANY_TEXT, "constant", false)
                    : new Column(slot.column, slot.field.type(), slot.field.describe(), true))
        .toList();
  }

  /** The column that each field first fills. */
  Map<String, String> origins() {
    return slots.stream()
        .filter(slot -> slot.field != null)
        .collect(
            toMap(
                slot -> Wanted.trim(requireNonNull(slot.field).name()),
                Slot::column,
                (first, later) -> first));
  }

  Slot slotOf(Column column) {
    return slots.stream()
        .filter(slot -> slot.column.equals(column.name()))
        .findFirst()
        .orElseThrow();
  }

  private static FileColumns byName(
      FileSelection selection, String path, List<Field> found, List<String> wanted) {
    Format.Kind kind = selection.formatOf(path).kind();
    List<Field> given =
        kind == Format.Kind.KEYED
            ? Stream.concat(found.stream(), rareKeys(selection, path, found)).toList()
            : found;
    List<String> names = Wanted.numbered(namesOf(given));
    List<Field> fields =
        IntStream.range(0, names.size())
            .mapToObj(place -> given.get(place).named(names.get(place)))
            .toList();
    // Of two columns of one name, neither is known to be the one that is meant.
    Consumer<String> checkOnlyOne =
        name -> {
          if (Wanted.find(name, namesOf(given)) < 0 && Wanted.find(name + "_2", names) >= 0) {
            throw Failure.mismatch(
                path
                    + " has two columns named \""
                    + name
                    + "\"; rename one, or give the number of the one that is meant as from in"
                    + " spec.columns");
          }
        };
    if (selection.columns().isEmpty()) {
      wanted.stream().filter(name -> Wanted.find(name + "_2", wanted) < 0).forEach(checkOnlyOne);
      Set<String> taken = new HashSet<>();
      return new FileColumns(
          fields.stream()
              .filter(field -> !Wanted.trim(field.name()).isEmpty())
              .map(
                  field ->
                      new Slot(
                          columnFor(Wanted.trim(field.name()), names, wanted, selection, taken),
                          field,
                          null))
              .toList(),
          0);
    }
    selection.copied().stream()
        .map(Selected.Copied::origin)
        .filter(
            name ->
                selection.copied().stream().noneMatch(other -> other.origin().equals(name + "_2")))
        .forEach(checkOnlyOne);
    return new FileColumns(
        selection.columns().stream()
            .map(
                choice -> {
                  if (choice instanceof Selected.Constant constant) {
                    return new Slot(choice.name(), null, constant.value());
                  }
                  String from = ((Selected.Copied) choice).origin();
                  int place =
                      kind == Format.Kind.KEYED
                          ? Wanted.find(from, names)
                          : Wanted.findLoosely(from, names);
                  if (place < 0
                      && from.matches(POSITION)
                      && Integer.parseInt(from) <= names.size()) {
                    place = Integer.parseInt(from) - 1;
                  }
                  if (place < 0) {
                    throw Failure.mismatch(
                        "column \""
                            + from
                            + "\" was not found in "
                            + path
                            + Names.suggestion(from, names));
                  }
                  return new Slot(choice.name(), fields.get(place), null);
                })
            .toList(),
        0);
  }

  /**
   * The destination's column that a field stands for, or else the name under which a table can get
   * it.
   */
  private static String columnFor(
      String field,
      List<String> fields,
      List<String> wanted,
      FileSelection selection,
      Set<String> taken) {
    if (Wanted.find(field, wanted) >= 0
        || !(selection.job().destination() instanceof Output.Tables)) {
      return field;
    }
    int alike = Wanted.findLoosely(field, wanted);
    if (alike >= 0 && Wanted.findLoosely(wanted.get(alike), fields) == Wanted.find(field, fields)) {
      return wanted.get(alike);
    }
    int number = 1;
    while (!taken.add(shortened(field, number))) {
      number++;
    }
    return shortened(field, number);
  }

  private static String shortened(String name, int number) {
    String end = number == 1 ? "" : "_" + number;
    CharBuffer rest = CharBuffer.wrap(name);
    UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(LONGEST_NAME_BYTES - end.length()), true);
    return name.substring(0, rest.position()).stripTrailing() + end;
  }

  /**
   * A listed key may be absent from the records that were looked at. One that looks misspelt would
   * only load NULLs.
   */
  private static Stream<Field> rareKeys(FileSelection selection, String path, List<Field> found) {
    List<String> seen = found.stream().map(Field::name).toList();
    List<String> listed =
        selection.copied().stream().map(Selected.Copied::origin).distinct().toList();
    List<String> unseen =
        listed.stream()
            .filter(name -> seen.stream().noneMatch(key -> Wanted.trim(key).equalsIgnoreCase(name)))
            .toList();
    List<String> unused = seen.stream().filter(key -> Wanted.find(key, listed) < 0).toList();
    for (String name : unseen) {
      if ((unseen.size() == listed.size() && !seen.isEmpty())
          || unused.stream()
              .anyMatch(key -> new LevenshteinDistance(name.length() / 3).apply(key, name) >= 0)) {
        throw Failure.mismatch(
            String.format(
                "no record at the start of %s has the key \"%s\"%s",
                path, name, Names.suggestion(name, unused)));
      }
      LoggerFactory.getLogger(FileColumns.class)
          .warn("no record at the start of {} has the key {}, so it is NULL there", path, name);
    }
    return unseen.stream().map(Field::untyped);
  }

  private static FileColumns byPosition(
      FileSelection selection, String path, int fields, List<Field> folders, List<String> wanted) {
    if (selection.columns().isEmpty()) {
      List<Field> outside = fields < wanted.size() || wanted.isEmpty() ? folders : List.of();
      List<String> inside =
          wanted.stream().filter(name -> Wanted.find(name, namesOf(outside)) < 0).toList();
      int width = wanted.isEmpty() ? Math.max(1, fields) : inside.size();
      return new FileColumns(
          Stream.concat(
                  IntStream.range(0, width)
                      .mapToObj(
                          index ->
                              new Slot(
                                  wanted.isEmpty() ? "column" + (index + 1) : inside.get(index),
                                  Field.untyped(String.valueOf(index + 1)),
                                  null)),
                  outside.stream().map(folder -> new Slot(folder.name(), folder, null)))
              .toList(),
          width);
    }
    boolean tooFew = fields < selection.copied().size();
    List<Slot> slots = new ArrayList<>();
    int position = 0;
    int last = 0;
    for (Selected column : selection.columns()) {
      if (!(column instanceof Selected.Copied choice)) {
        slots.add(new Slot(column.name(), null, ((Selected.Constant) column).value()));
        continue;
      }
      int folder =
          choice.from() != null || tooFew ? Wanted.find(choice.origin(), namesOf(folders)) : -1;
      if (folder >= 0) {
        slots.add(new Slot(choice.name(), folders.get(folder), null));
        continue;
      }
      String from = requireNonNullElse(choice.from(), String.valueOf(position + 1));
      position = from.matches(POSITION) ? Integer.parseInt(from) : -1;
      if (position < 0 || (fields > 0 && position > fields)) {
        throw Failure.mismatch(
            String.format(
                "column \"%s\" is to come from field %s, but %s has no header, and its fields are"
                    + " the numbers 1 to %s; check from and csv.delimiter",
                choice.name(), from, path, fields));
      }
      last = Math.max(last, position);
      slots.add(new Slot(choice.name(), Field.untyped(String.valueOf(position)), null));
    }
    return new FileColumns(slots, Math.max(fields, last));
  }
}
