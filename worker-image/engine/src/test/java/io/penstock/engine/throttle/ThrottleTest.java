package io.penstock.engine.throttle;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.job.RateLimits;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads are simulated on a made-up clock, so nothing here depends on the machine's speed. */
class ThrottleTest {
  private static final double MB = RateLimits.MB;
  private static final double NONE = RateLimits.NO_LIMIT;
  private static final long SECOND = 1_000_000_000L;
  private static final Instant MONDAY_NOON = Instant.parse("2026-01-05T12:00:00Z");

  private record Passage(long time, long bytes, long rows) {}

  private record Turn(long time, Throttle.Valve valve) {}

  @Test
  void totalHoldsItsCapOverAnyFiveSecondsAndReachesIt() {
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      double rate = random.nextInt(1, 50) * MB;
      int pods = random.nextInt(1, 4);
      int own = random.nextInt(1, 6);
      int rowBytes = random.nextInt(10, 5000);
      List<Passage> all = new ArrayList<>();
      for (int pod = 0; pod < pods; pod++) {
        all.addAll(
            simulate(
                new RateLimits(rate, false, NONE, NONE, List.of()),
                new Threads(pods * own, pods * own, own, 0, 1),
                random.nextInt(1, own + 1),
                rowBytes,
                random));
      }
      assertThat(busiestFiveSeconds(all)).isLessThanOrEqualTo(5 * rate * 1.05);
      assertThat(rate(all, Passage::bytes)).isGreaterThan(rate * 0.95);
    }
  }

  @Test
  void rowsLargerThanTheRateExceedItByOneRowAtMost() {
    List<Passage> passages =
        simulate(
            new RateLimits(MB, false, NONE, NONE, List.of()),
            new Threads(4, 4, 4, 0, 1),
            4,
            3 << 20,
            new Random(1));
    assertThat(busiestFiveSeconds(passages)).isLessThanOrEqualTo(8 * MB);
  }

  @ParameterizedTest
  @CsvSource({"5, 5, 1", "3, 5, 1", "10, 10, 2"})
  void perSliceGivesDataWorksRates(int mbps, double onFiveThreads, double onOneThread) {
    RateLimits limits = new RateLimits(mbps * MB, true, NONE, NONE, List.of());
    Map.of(5, onFiveThreads, 1, onOneThread)
        .forEach(
            (threads, expected) -> {
              assertThat(limits.ceiling(MONDAY_NOON, 5, threads)).isEqualTo(expected * MB);
              assertThat(
                      rate(
                              simulate(
                                  limits, new Threads(5, 5, 5, 0, 1), threads, 100, new Random(1)),
                              Passage::bytes)
                          / MB)
                  .isBetween(expected * 0.99, expected * 1.01);
            });
  }

  @Test
  void theLowestLimitWins() {
    Threads four = new Threads(4, 4, 4, 0, 1);
    assertThat(
            rate(
                simulate(
                    new RateLimits(9 * MB, false, 1000, NONE, List.of()),
                    four,
                    4,
                    100,
                    new Random(1)),
                Passage::rows))
        .isBetween(990.0, 1010.0);
    RateLimits perThread = new RateLimits(9 * MB, false, NONE, MB, List.of());
    assertThat(rate(simulate(perThread, four, 4, 100, new Random(1)), Passage::bytes) / MB)
        .isBetween(3.96, 4.04);
    assertThat(
            List.of(perThread.ceiling(MONDAY_NOON, 20, 4), perThread.ceiling(MONDAY_NOON, 20, 20)))
        .containsExactly(4 * MB, 9 * MB);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-01-05T06:59:59Z, 10",
    "2026-01-05T07:00:00Z, 2",
    "2026-01-05T17:00:00Z, 10",
    "2026-07-06T06:00:00Z, 2",
    "2026-01-06T12:00:00Z, 10",
    "2026-01-09T23:00:00Z, 50",
    "2026-01-10T05:59:00Z, 50",
    "2026-01-09T05:00:00Z, 10"
  })
  void aWindowSetsAnotherRateInItsOwnZone(Instant now, int mbps) {
    RateLimits limits =
        new RateLimits(
            10 * MB,
            false,
            NONE,
            NONE,
            List.of(
                new RateLimits.Window(
                    List.of(DayOfWeek.MONDAY), 8 * 60, 18 * 60, ZoneId.of("Europe/Berlin"), 2 * MB),
                new RateLimits.Window(
                    List.of(DayOfWeek.FRIDAY), 22 * 60, 6 * 60, ZoneOffset.UTC, 50 * MB)));
    assertThat(limits.jobBytes(now)).isEqualTo(mbps * MB);
  }

  /** Thirty seconds of some threads that read, wait, and now and then stop to write. */
  private static List<Passage> simulate(
      RateLimits limits, Threads threads, int working, int rowBytes, Random random) {
    Throttle throttle = new Throttle(limits, threads, 100, InstantSource.fixed(MONDAY_NOON));
    PriorityQueue<Turn> turns = new PriorityQueue<>(Comparator.comparingLong(Turn::time));
    IntStream.range(0, working).forEach(thread -> turns.add(new Turn(0, throttle.valve())));
    List<Passage> passages = new ArrayList<>();
    while (turns.element().time < 30 * SECOND) {
      Turn turn = turns.remove();
      long rows =
          Math.min(turn.valve.portionRows(), (turn.valve.portionBytes() - 1) / rowBytes + 1);
      long passed = turn.time + turn.valve.book(turn.time, rows * rowBytes, rows);
      passages.add(new Passage(passed, rows * rowBytes, rows));
      turns.add(
          new Turn(passed + (random.nextInt(50) == 0 ? SECOND / 20 : SECOND / 10_000), turn.valve));
    }
    return passages;
  }

  private static double rate(List<Passage> passages, ToLongFunction<Passage> amount) {
    return (double)
            passages.stream().filter(passage -> passage.time < 30 * SECOND).mapToLong(amount).sum()
        / 30;
  }

  private static double busiestFiveSeconds(List<Passage> passages) {
    List<Passage> sorted =
        passages.stream().sorted(Comparator.comparingLong(Passage::time)).toList();
    long most = 0;
    long inWindow = 0;
    int first = 0;
    for (Passage passage : sorted) {
      inWindow += passage.bytes;
      while (passage.time - sorted.get(first).time > 5 * SECOND) {
        inWindow -= sorted.get(first++).bytes;
      }
      most = Math.max(most, inWindow);
    }
    return (double) most;
  }
}
