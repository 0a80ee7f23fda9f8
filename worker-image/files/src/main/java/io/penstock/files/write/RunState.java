package io.penstock.files.write;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Digests;
import io.penstock.engine.run.Attempt;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;

/** What the names in a run's folder say at one moment. */
record RunState(SortedSet<String> names) {
  private static final String ATTEMPT = "_attempt.";

  /** Attempts are numbered as they register, and the last owns the run. */
  String nextAttemptName(Attempt attempt) {
    return ATTEMPT
        + String.format(Locale.ROOT, "%06d", attempts().size() + 1)
        + "."
        + ownerOf(attempt)
        + "."
        + attempt.number()
        + "."
        + attempt.tag();
  }

  static String workerName(Attempt attempt, int worker) {
    return "_worker." + attempt.tag() + "." + worker;
  }

  static String failureName(Attempt attempt) {
    return "_failure." + attempt.tag() + ".json";
  }

  /**
   * A column whose values a format keeps as text, since its own type could not hold one of them.
   */
  static String textName(int table, int column) {
    return "_text." + table + "." + column;
  }

  boolean has(String name) {
    return names.contains(name);
  }

  boolean isFinished() {
    return has(RunFolder.RESULT) && !has(RunFolder.FINISHING);
  }

  /** Whether a command that names no run takes this one up. */
  boolean goesOn() {
    return !isFinished() && !has(RunFolder.UNVERIFIED);
  }

  List<String> tags() {
    return attempts().stream().map(parts -> parts[4]).toList();
  }

  boolean isOwnedBy(Attempt attempt) {
    List<String> tags = tags();
    return !tags.isEmpty() && tags.get(tags.size() - 1).equals(attempt.tag());
  }

  /** Whether it has had its turn, or a later one of its owner has. */
  boolean hasPassed(Attempt attempt) {
    return !isOwnedBy(attempt)
        && attempts().stream()
            .anyMatch(
                parts ->
                    parts[2].equals(ownerOf(attempt))
                        && Integer.parseInt(parts[3]) >= attempt.number());
  }

  Set<Integer> textColumns(int table) {
    String start = "_text." + table + ".";
    return startingWith(start).stream()
        .map(name -> Integer.valueOf(name.substring(start.length())))
        .collect(toSet());
  }

  int allTextColumns() {
    return startingWith("_text.").size();
  }

  private List<String[]> attempts() {
    return startingWith(ATTEMPT).stream().map(name -> name.split("\\.", -1)).toList();
  }

  private SortedSet<String> startingWith(String start) {
    return names.subSet(start, start + Character.MAX_VALUE);
  }

  private static String ownerOf(Attempt attempt) {
    return Digests.of(attempt.owner()).substring(0, 12);
  }
}
