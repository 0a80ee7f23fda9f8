package io.penstock.cli;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aligned columns for a terminal. Those after the first few are figures, and aligned right. */
final class TextTable {
  private final int textColumns;
  private final List<List<String>> rows = new ArrayList<>();

  TextTable(int textColumns, String... headings) {
    this.textColumns = textColumns;
    rows.add(List.of(headings));
  }

  void add(@Nullable Object... cells) {
    rows.add(Stream.of(cells).map(TextTable::spell).toList());
  }

  static String spell(@Nullable Object cell) {
    if (cell instanceof Long number) {
      return String.format(Locale.ROOT, "%,d", number);
    }
    if (cell instanceof Duration time) {
      return time.toMinutes() == 0
          ? String.format(Locale.ROOT, "%.1fs", (double) time.toMillis() / 1000)
          : time.truncatedTo(ChronoUnit.SECONDS).toString().substring(2).toLowerCase(Locale.ROOT);
    }
    return cell == null || cell.equals("") ? "-" : cell.toString().replaceAll("\\p{Cc}", " ");
  }

  @Override
  public String toString() {
    String format =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(
                column ->
                    (column < textColumns ? "%-" : "%")
                        + rows.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(joining("  ", "", "\n"));
    return rows.stream().map(row -> format.formatted(row.toArray())).collect(joining());
  }
}
