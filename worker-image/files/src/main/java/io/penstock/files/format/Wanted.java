package io.penstock.files.format;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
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
  private static final Pattern EDGES = Pattern.compile("^[\\s\\h]++|(?<=[^\\s\\h])[\\s\\h]++$");
  private static final Pattern JOINTS = Pattern.compile("[\\s\\h_.-]++");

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

  /**
   * The same, or else the only one that differs only in how its words are joined, as Seen At does
   * from seen_at.
   */
  public static int findLoosely(String name, List<String> names) {
    int exact = find(name, names);
    if (exact >= 0 || names.contains(name)) {
      return exact;
    }
    String letters = joined(name);
    int[] alike =
        IntStream.range(0, names.size())
            .filter(index -> joined(names.get(index)).equalsIgnoreCase(letters))
            .toArray();
    return alike.length == 1 && !letters.isEmpty() ? alike[0] : -1;
  }

  /** A header's names, with a number after each that it has had before. */
  public static List<String> numbered(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    Map<String, Integer> times = new HashMap<>();
    return names.stream()
        .map(
            name -> {
              String own = name;
              if (!trim(name).isEmpty() && times.merge(trim(name), 1, Integer::sum) > 1) {
                for (int number = requireNonNull(times.get(trim(name)));
                    own.equals(name) || !taken.add(own);
                    number++) {
                  own = trim(name) + "_" + number;
                }
              }
              return own;
            })
        .toList();
  }

  private static String joined(String name) {
    return JOINTS.matcher(name).replaceAll("");
  }

  public static String trim(String name) {
    return EDGES.matcher(name).replaceAll("");
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  public boolean allows(String name) {
    return known == null || find(name, known) >= 0;
  }

  /** Where each wanted field is among a file's. Where some {@code mayBeAbsent}, those have -1. */
  public int[] placesIn(String path, List<String> given, boolean mayBeAbsent) {
    List<String> names = numbered(given);
    List<String> own = names();
    int[] places =
        own.stream()
            .mapToInt(
                name -> {
                  int place = findLoosely(name, names);
                  return place < 0 || find(name, names) >= 0 || find(names.get(place), own) < 0
                      ? place
                      : -1;
                })
            .toArray();
    for (int index = 0; index < places.length; index++) {

      if (places[index] < 0
          && !(mayBeAbsent && IntStream.of(places).anyMatch(place -> place >= 0))) {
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
    IntStream.range(0, names.size())
        .filter(place -> !ArrayUtils.contains(places, place))
        .mapToObj(names::get)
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
