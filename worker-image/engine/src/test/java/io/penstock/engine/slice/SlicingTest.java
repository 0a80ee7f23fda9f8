package io.penstock.engine.slice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlicingTest {
  private static final double NONE = Double.POSITIVE_INFINITY;

  @Test
  void rangesCoverEveryKeyOnceAndEvenly() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      int[] keys =
          random.ints(random.nextInt(400), 0, random.nextInt(1, 100_000)).sorted().toArray();
      int slices = random.nextInt(1, 21);
      KeyDistribution distribution = new KeyDistribution();
      IntStream.of(keys).forEach(key -> distribution.add(List.of(String.valueOf(key)), 1));
      List<KeyRange> ranges = KeyRange.cutAt(List.of("k"), "", distribution.bounds(slices), false);

      assertThat(ranges).hasSizeBetween(1, slices);
      for (int key :
          IntStream.concat(IntStream.of(keys), IntStream.of(-1, Integer.MAX_VALUE)).toArray()) {
        assertThat(ranges.stream().filter(range -> holds(range, key))).hasSize(1);
      }
      if (IntStream.of(keys).distinct().count() == keys.length) {
        assertThat(ranges)
            .allMatch(
                range ->
                    IntStream.of(keys).filter(key -> holds(range, key)).count()
                        <= keys.length / slices + 1);
      }
    }
  }

  @Test
  void slicesStaySmallInBytesAndTime() {
    assertThat(new SliceSizing(3, NONE, NONE, 1, false).slices(5, 500)).isEqualTo(5);
    assertThat(new SliceSizing(3, NONE, NONE, 1, false).slices(1000, 100_000)).isEqualTo(12);
    assertThat(new SliceSizing(3, NONE, NONE, 1, false).slices(100_000_000, 6400L << 20))
        .isEqualTo(100);
    assertThat(new SliceSizing(1, 1 << 20, NONE, 1, false).slices(100_000_000, 6400L << 20))
        .isEqualTo(640);
    assertThat(new SliceSizing(1, NONE, 10, 1, false).slices(5000, 5000)).isEqualTo(50);
    assertThat(new SliceSizing(3, NONE, NONE, 1, false).slices(Long.MAX_VALUE, Long.MAX_VALUE))
        .isEqualTo(SliceSizing.MOST_SLICES);
  }

  private static boolean holds(KeyRange range, int key) {
    return (range.from().isEmpty() || key >= Integer.parseInt(range.from().get(0)))
        && (range.to().isEmpty() || key < Integer.parseInt(range.to().get(0)));
  }
}
