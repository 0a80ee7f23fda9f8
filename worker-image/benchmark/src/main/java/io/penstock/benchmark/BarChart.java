package io.penstock.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Draws groups of times as an SVG file. */
final class BarChart {
  private static final int LINE = 22;
  private static final int LABEL_WIDTH = 150;
  private static final int LONGEST_BAR = 420;

  private BarChart() {}

  static void write(
      Path file, String title, Map<String, Map<String, Measurement>> groups, String highlighted) {
    double longest =
        groups.values().stream()
            .flatMap(group -> group.values().stream())
            .mapToDouble(Measurement::seconds)
            .max()
            .orElseThrow();
    List<String> lines =
        new ArrayList<>(List.of("<text x='10' font-size='15'>" + title + "</text>"));
    groups.forEach(
        (group, times) -> {
          lines.add("<text x='10' y='4' font-weight='bold'>" + group + "</text>");
          times.forEach(
              (name, time) -> {
                long width = Math.round(time.seconds() / longest * LONGEST_BAR);
                lines.add(
                    String.format(
                        Locale.ROOT,
                        "<text x='24'>%s</text><rect x='%d' y='-12' width='%d' height='16'"
                            + " fill='%s'/><text x='%d'>%.1f</text>",
                        name,
                        LABEL_WIDTH,
                        width,
                        name.equals(highlighted) ? "#1f6feb" : "#adb5bd",
                        LABEL_WIDTH + width + 6,
                        time.seconds()));
              });
        });
    String body =
        IntStream.range(0, lines.size())
            .mapToObj(
                index ->
                    "<g transform='translate(0 "
                        + (index + 1) * LINE
                        + ")'>"
                        + lines.get(index)
                        + "</g>\n")
            .collect(joining());
    try {
      Files.writeString(
          file,
          "<svg xmlns='http://www.w3.org/2000/svg' width='"
              + (LABEL_WIDTH + LONGEST_BAR + 50)
              + "' height='"
              + (lines.size() + 1) * LINE
              + "' font-family='sans-serif' font-size='13'>\n"
              + "<rect width='100%' height='100%' fill='white'/>\n"
              + body
              + "</svg>\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
