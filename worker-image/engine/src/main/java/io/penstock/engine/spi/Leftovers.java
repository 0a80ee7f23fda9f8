package io.penstock.engine.spi;

import io.penstock.engine.run.RunRecord;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** What runs leave in a destination besides their rows and their records. */
public interface Leftovers {
  Leftovers NONE =
      new Leftovers() {
        @Override
        public Map<String, List<String>> list() {
          return Map.of();
        }

        @Override
        public void remove(String run, BooleanSupplier giveUp) {}
      };

  /** What runs have staged, in words, by the start of each run's id. */
  Map<String, List<String>> list();

  /**
   * Removes what a run has staged.
   *
   * @param giveUp to be asked first if the run cannot do without it. It may refuse.
   */
  void remove(String run, BooleanSupplier giveUp);

  /** Whether a worker of a run is connected, as far as it can tell. */
  default boolean isAtWork(RunRecord run) {
    return false;
  }

  /** The runs whose rows later ones can tell only by their records, each with an example. */
  default Map<String, String> rowsKnownByRecord() {
    return Map.of();
  }
}
