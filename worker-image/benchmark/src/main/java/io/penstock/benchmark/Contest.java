package io.penstock.benchmark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Runs some contenders in turn, several times over, and prints their medians with each one's ratio
 * to the first.
 */
final class Contest {
  private static final int ROUNDS = Integer.getInteger("penstock.rounds", 3);

  private final String title;
  private final Map<String, Supplier<Measurement>> contenders = new LinkedHashMap<>();

  Contest(String title) {
    this.title = title;
  }

  static void printHeader() {
    System.out.println(
        "| Case | Run by | Seconds | Ratio | Client CPU s | Peak MB |\n|---|---|--:|--:|--:|--:|");
  }

  Contest add(String name, Supplier<Measurement> run) {
    contenders.put(name, run);
    return this;
  }

  Map<String, Measurement> run() {
    return run(ROUNDS);
  }

  Map<String, Measurement> run(int rounds) {
    Map<String, List<Measurement>> runs = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      contenders.forEach(
          (name, run) -> runs.computeIfAbsent(name, key -> new ArrayList<>()).add(run.get()));
    }
    Map<String, Measurement> medians = new LinkedHashMap<>();
    runs.forEach(
        (name, all) -> {
          Measurement median = Measurement.median(all);
          medians.put(name, median);
          System.out.printf(
              Locale.ROOT,
              "| %s | %s | %.2f | %.2f | %.1f | %.0f |%n",
              medians.size() == 1 ? title : "",
              name,
              median.seconds(),
              median.seconds() / medians.values().iterator().next().seconds(),
              median.cpuSeconds(),
              median.peakMb());
        });
    return medians;
  }
}
