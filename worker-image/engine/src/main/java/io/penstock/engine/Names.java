package io.penstock.engine;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a user meant. */
public final class Names {
  private Names() {}

  /**
   * The exact name, or else the only one that differs in letter case alone.
   *
   * @param what such as "column"
   * @param place such as "the source table orders"
   */
  public static String find(String what, String wanted, Collection<String> names, String place) {
    if (names.contains(wanted)) {
      return wanted;
    }
    List<String> alike =
        names.stream().filter(wanted::equalsIgnoreCase).distinct().sorted().toList();
    if (alike.size() == 1) {
      return alike.get(0);
    }
    if (!alike.isEmpty()) {
      throw Failure.mismatch(
          String.format(
              "%s \"%s\" is ambiguous in %s, which has %s; write it in its exact letter case",
              what, wanted, place, String.join(" and ", alike)));
    }
    throw Failure.mismatch(
        what + " \"" + wanted + "\" was not found in " + place + suggestion(wanted, names));
  }

  /** The end of a message that names the nearest of the names, if one is near. */
  public static String suggestion(String wanted, Collection<String> names) {
    String lower = wanted.toLowerCase(Locale.ROOT);
    ToIntFunction<String> distance =
        name ->
            LevenshteinDistance.getDefaultInstance().apply(lower, name.toLowerCase(Locale.ROOT));
    return names.stream()
        .sorted()
        .filter(
            name ->
                distance.applyAsInt(name) <= Math.max(2, (wanted.length() + 1) * 2 / 5)
                    || (Math.min(name.length(), wanted.length()) > 3
                        && distance.applyAsInt(name) == Math.abs(name.length() - wanted.length())))
        .min(Comparator.comparingInt(distance))
        .map(name -> "; the nearest is \"" + name + "\"")
        .orElse("");
  }
}
