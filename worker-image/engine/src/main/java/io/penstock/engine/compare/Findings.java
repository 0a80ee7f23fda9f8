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

  /** With {@code exact}, the table should hold no rows but the source's. */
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

  /** The columns whose values a checksum had to leave out. */
  public List<String> uncompared() {
    return uncompared;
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
          + (count(Kind.EXTRA) > 0
              ? ", and has at least " + count(Kind.EXTRA) + " others, which this job allows"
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

  synchronized void countCompared(long rows) {
    compared += rows;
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
