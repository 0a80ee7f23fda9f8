package io.penstock.engine.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Something of the source's that a created table lacks.
 *
 * @param kind in the plural, with the reason where that is not plain
 */
public record Omission(String kind, String name) {
  /** One line for each kind, with so many names at most. */
  public static List<String> summarize(Collection<Omission> all, int mostNames) {
    return all.stream()
        .collect(
            groupingBy(
                Omission::kind,
                TreeMap::new,
                Collectors.mapping(Omission::name, Collectors.toCollection(TreeSet::new))))
        .entrySet()
        .stream()
        .map(
            kind ->
                kind.getKey()
                    + " ("
                    + kind.getValue().stream().limit(mostNames).collect(joining(", "))
                    + (kind.getValue().size() > mostNames
                        ? " and " + (kind.getValue().size() - mostNames) + " more"
                        : "")
                    + ")")
        .toList();
  }

  /** The same as the end of a run's message; empty if there are none. */
  public static String inBrief(Collection<Omission> all) {
    return all.isEmpty() ? "" : "not carried: " + String.join(", ", summarize(all, 10));
  }
}
