package io.penstock.files.format;

import io.penstock.job.Spelling;
import java.util.List;
import java.util.stream.Stream;

/** Words for a first line that is not the header it should be. */
public final class HeaderHints {
  private static final int LONGEST_SHOWN = 120;
  private static final String SEPARATORS = "[,;|\\t]";

  private HeaderHints() {}

  public static boolean holdsAnotherSeparator(List<String> fields) {
    return fields.size() == 1 && fields.get(0).matches("(?s).*" + SEPARATORS + ".*");
  }

  /** The line may be a row, so it is shown as it is only if it holds a column's name. */
  public static String of(List<String> fields, List<String> columns) {
    List<String> filled = fields.stream().filter(field -> !field.isBlank()).toList();
    String line = String.join(", ", filled);
    boolean namesAColumn =
        Stream.of(line.split(SEPARATORS, -1))
            .anyMatch(word -> Wanted.find(word.replace("\"", ""), columns) >= 0);

    String shown =
        namesAColumn
            ? "reads \""
                + line.substring(0, Math.min(LONGEST_SHOWN, line.length()))
                    .replace("\t", "\\t")
                    .replaceAll("\\p{C}", "?")
            : "is written like \"" + Spelling.shapeOf(line.replace("\t", "→"));
    return ". Its first line "
        + shown
        + "\", as "
        + fields.size()
        + (fields.size() == 1 ? " field" : " fields")
        + ". In source.files.csv, set delimiter for another separator, skipLines for a title above"
        + " the header, or header: false if there is none";
  }
}
