package io.penstock.files.format;

import io.penstock.engine.Failure;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields to read. A name matches in any letter case and with spaces around it, unless another
 * matches exactly.
 *
 * @param fields an untyped one takes a field of any type
 * @param known all that a file may have; null for any
 * @param width how many fields a record has, where they have no names
 */
public record Wanted(List<Field> fields, @Nullable List<String> known, int width) {
  /** The index of the name among some, or -1 unless it is there once. */
  public static int find(String name, List<String> names) {
    if (names.contains(name)) {
      return names.indexOf(name) == names.lastIndexOf(name) ? names.indexOf(name) : -1;
    }
    int[] alike =
        IntStream.range(0, names.size())
            .filter(index -> trim(names.get(index)).equalsIgnoreCase(trim(name)))
            .toArray();
    return alike.length == 1 ? alike[0] : -1;
  }

  public static String trim(String name) {
    return name.replaceAll("^[\\s\\h]++|(?<=[^\\s\\h])[\\s\\h]++$", "");
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  public boolean allows(String name) {
    return known == null || find(name, known) >= 0;
  }

  /** Where each wanted field is among a file's. */
  public int[] placesIn(String path, List<String> names) {
    int[] places = fields.stream().mapToInt(field -> find(field.name(), names)).toArray();
    for (int index = 0; index < places.length; index++) {
      if (places[index] < 0) {
        throw Failure.mismatch(
            path
                + " has no column \""
                + fields.get(index).name()
                + "\""
                + (IntStream.of(places).allMatch(place -> place < 0)
                    ? HeaderHints.of(names, names())
                    : ", or has it twice")
                + "; every file must have the job's columns");
      }
    }
    names.stream()
        .filter(name -> !trim(name).isEmpty() && !allows(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw Failure.mismatch(
                  String.format(
                      "%s has a column \"%s\" that the job's first file lacks; make the files"
                          + " alike, list the wanted columns in spec.columns, or set"
                          + " destination.ignoreNewColumns",
                      path, name));
            });
    return places;
  }
}
