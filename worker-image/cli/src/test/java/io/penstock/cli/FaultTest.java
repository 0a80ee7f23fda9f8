package io.penstock.cli;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.penstock.testing.Product;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs are broken in seeded ways, and must still end with every row once. `make faults` runs many
 * more.
 */
@Tag("faults")
class FaultTest {
  private static final int FAULTS_A_RUN = 4;

  @TestFactory
  Stream<DynamicTest> everyRowArrivesOnce() {
    Random random = new Random(Long.getLong("penstock.seed", 1));
    int wanted = Integer.getInteger("penstock.faults", 2 * Fault.values().length);
    List<DynamicTest> runs = new ArrayList<>();
    for (int round = 0; runs.size() * FAULTS_A_RUN < wanted; round++) {
      Product to = round % 2 == 0 ? Product.POSTGRES : Product.MARIADB;
      for (List<Fault> faults : deal(random)) {
        Product from = random.nextBoolean() ? Product.POSTGRES : Product.MARIADB;
        long seed = random.nextLong();
        runs.add(
            dynamicTest(
                from + " to " + to + ": " + faults,
                () -> {
                  try (FaultyRun run = new FaultyRun(from, to, new Random(seed))) {
                    faults.forEach(run::suffer);
                    run.finishAndCheck();
                  }
                }));
      }
    }
    System.out.println(
        "Injecting " + runs.size() * FAULTS_A_RUN + " faults into " + runs.size() + " runs");
    return runs.stream();
  }

  /** Every fault once, in runs that each meet theirs in the order of a run's stages. */
  private static List<List<Fault>> deal(Random random) {
    List<Fault> deck = new ArrayList<>(List.of(Fault.values()));
    Collections.shuffle(deck, random);
    return IntStream.range(0, deck.size() / FAULTS_A_RUN)
        .mapToObj(
            run ->
                deck.subList(run * FAULTS_A_RUN, (run + 1) * FAULTS_A_RUN).stream()
                    .sorted(
                        Comparator.comparing(
                            (Fault fault) ->
                                fault.moment == Fault.Moment.COPY ? Fault.KILL_MID_SLICE : fault))
                    .toList())
        .toList();
  }
}
