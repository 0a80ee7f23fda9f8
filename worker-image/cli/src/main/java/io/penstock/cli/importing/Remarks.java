package io.penstock.cli.importing;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a translation has to say about one job file. No remark holds a password. */
public final class Remarks {
  public enum Level {
    /** The manifest would not mean the same. */
    UNTRANSLATED("cannot translate"),
    TO_DO("to do"),
    NOTE("note");

    private final String label;

    Level(String label) {
      this.label = label;
    }
  }

  private record Remark(Level level, String place, String text) {}

  private final String file;
  private final Set<Remark> all = new LinkedHashSet<>();

  Remarks(String file) {
    this.file = file;
  }

  void add(Level level, String place, String text) {
    all.add(new Remark(level, place, text));
  }

  /** The places that were not translated. */
  public List<String> gaps() {
    return all.stream()
        .filter(remark -> remark.level == Level.UNTRANSLATED)
        .map(Remark::place)
        .distinct()
        .toList();
  }

  public List<String> lines() {
    return all.stream()
        .sorted(Comparator.comparing(Remark::level))
        .map(
            remark ->
                (remark.level.label
                        + ": "
                        + file
                        + ": "
                        + (remark.place.isEmpty() ? "" : remark.place + ": ")
                        + remark.text)
                    .replaceAll("\\p{Cc}", " "))
        .toList();
  }
}
