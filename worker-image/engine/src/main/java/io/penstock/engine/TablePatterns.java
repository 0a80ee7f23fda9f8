package io.penstock.engine;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.lang3.StringUtils;

/**
 * Chooses among tables by names, and by patterns with * and ?, which match in any letter case.
 *
 * @param tables by its name in the job, each one's own. A user may write either.
 * @param place such as "the tables of schema shop"
 */
public record TablePatterns(Map<String, String> tables, String place) {
  private static final int MOST_TABLES = 5000;

  public static <T> List<T> withinLimit(List<T> tables) {
    if (tables.size() > MOST_TABLES) {
      throw Failure.mismatch(
          String.format(
              "the job selects %s tables, and the most is %s; share them among several jobs",
              tables.size(), MOST_TABLES));
    }
    return tables;
  }

  /** Each entry of {@code include} must match a table. */
  public List<String> choose(List<String> include, List<String> exclude) {
    Set<String> chosen = new TreeSet<>();
    for (String pattern : include) {
      List<String> matches =
          StringUtils.containsAny(pattern, '*', '?') || !bareMatches(pattern).isEmpty()
              ? matching(pattern)
              : List.of(named(pattern));
      if (matches.isEmpty()) {
        throw Failure.mismatch(
            String.format(
                "\"%s\" matches none of %s; check the pattern, the schema and the login's rights",
                pattern, place));
      }
      chosen.addAll(matches);
    }
    List<String> left = matching(List.copyOf(chosen), exclude);
    if (left.isEmpty()) {
      throw Failure.mismatch("source.tables.exclude leaves none of " + place);
    }
    return withinLimit(left);
  }

  /** Those that some patterns select, however few. */
  public List<String> matching(List<String> include, List<String> exclude) {
    Set<String> chosen = new TreeSet<>();
    include.forEach(
        pattern ->
            chosen.addAll(tables.containsKey(pattern) ? List.of(pattern) : matching(pattern)));
    exclude.forEach(
        pattern ->
            (tables.containsKey(pattern) ? List.of(pattern) : matching(pattern))
                .forEach(chosen::remove));
    return List.copyOf(chosen);
  }

  /** The exact name of the table that a user named. */
  public String named(String name) {
    List<String> bare = bareMatches(name);
    if (bare.size() > 1) {
      throw Failure.mismatch(
          "table \""
              + name
              + "\" is ambiguous among "
              + place
              + "; write "
              + String.join(" or ", bare));
    }
    return bare.isEmpty() ? Names.find("table", name, tables.keySet(), place) : bare.get(0);
  }

  /** The tables that a name stands for, where the job's names have schemas in front. */
  private List<String> bareMatches(String name) {
    return tables.containsKey(name)
        ? List.of()
        : matching(name).stream().filter(each -> !each.equals(tables.get(each))).toList();
  }

  private List<String> matching(String pattern) {
    return tables.entrySet().stream()
        .filter(
            table ->
                Stream.of(table.getKey(), table.getValue())
                    .anyMatch(
                        name -> FilenameUtils.wildcardMatch(name, pattern, IOCase.INSENSITIVE)))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
