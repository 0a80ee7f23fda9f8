package io.penstock.engine.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a comparison has found of one table. */
public final class Findings {
  public static final int MOST_LISTED = 100;

  public enum Kind {
    MISSING,
    CHANGED,
    EXTRA
  }

  public record Difference(Kind kind, String place, String key) {}

  private final String name;
  private final String table;
  private final List<String> key;
  private final boolean exact;
  private final List<String> uncompared;
  private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
  private final List<Difference> listed = new ArrayList<>();
  private long compared;
  private long othersAllowed;
  private long rejected;
  private long merged;

  /**
   * Starts with no rows.
   *
   * @param exact whether the table should hold no rows but the source's
   * @param uncompared the columns whose values a checksum has to leave out
   */
  public Findings(
      String name, String table, List<String> key, boolean exact, List<String> uncompared) {
    this.uncompared = uncompared;
    this.name = name;
    this.table = table;
    this.key = key;
    this.exact = exact;
  }

  /** The table's name in the job. */
  public String name() {
    return name;
  }

  /** The columns that rows were matched by; none if by all. */
  public List<String> key() {
    return key;
  }

  public synchronized void allowAnotherRow() {
    othersAllowed++;
  }

  public synchronized boolean areEqual() {
    return count(Kind.MISSING) + count(Kind.CHANGED) == 0 && !hasExtras();
  }

  /** The first differences of each kind. */
  public synchronized List<Difference> differences() {
    return listed.stream()
        .filter(each -> each.kind != Kind.EXTRA || hasExtras())
        .sorted(
            Comparator.comparing(Difference::kind)
                .thenComparing(each -> each.key.length())
                .thenComparing(Difference::key))
        .toList();
  }

  public List<String> places() {
    return differences().stream().map(Difference::place).distinct().toList();
  }

  /** It holds no row value. */
  public synchronized String summary() {
    if (areEqual()) {
      return table
          + " matches its source's "
          + compared
          + " rows"
          + (rejected > 0 ? ", but for " + rejected + " that were dirty" : "")
          + (merged > 0 ? ", of which " + merged + " gave way to another of the same key" : "")
          + (count(Kind.EXTRA) > othersAllowed
              ? ", and has at least "
                  + (count(Kind.EXTRA) - othersAllowed)
                  + " others, which this job allows"
              : "")
          + (uncompared.isEmpty()
              ? ""
              : "; the values of " + String.join(", ", uncompared) + " were not compared");
    }
    return table
        + " differs from its source's "
        + compared
        + " rows: "
        + count(Kind.MISSING)
        + " missing, "
        + count(Kind.CHANGED)
        + " changed"
        + (hasExtras() ? ", " + count(Kind.EXTRA) + " extra" : "");
  }

  public synchronized void countCompared(long rows) {
    compared += rows;
  }

  /** Whether the match has a catch, which the summary names. */
  public synchronized boolean isQualified() {
    return merged > 0 || !uncompared.isEmpty();
  }

  /** Counts source rows that are rightly absent. */
  synchronized void countAbsent(long dirty, long ofRepeatedKeys) {
    rejected += dirty;
    merged += ofRepeatedKeys;
  }

  synchronized void note(Kind kind, long rows, String place, String shownKey) {
    if (rows > 0 && count(kind) < MOST_LISTED) {
      listed.add(new Difference(kind, place, shownKey));
    }
    if (rows > 0) {
      counts.merge(kind, rows, Long::sum);
    }
  }

  private boolean hasExtras() {
    return exact && count(Kind.EXTRA) > othersAllowed;
  }

  private long count(Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }
}
