package io.penstock.hbase;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.spi.KeyValues;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Gives new cells their timestamps. Under Insert, each try at a slice has one of its own, by which
 * the next try tells that slice's rows from duplicates.
 */
final class Timestamps {
  private final KeyValues store;
  private final AtomicLong latest = new AtomicLong();

  Timestamps(KeyValues store) {
    this.store = store;
  }

  /** A later one each time. */
  long next() {
    return latest.updateAndGet(Timestamps::after);
  }

  /** One that no other try has, of any job with this ledger. */
  long reserve(String run, int slice) {
    // The text after it tells two reservations of one timestamp apart.
    long own =
        Long.parseLong(
            StringUtils.substringBefore(
                store.update(
                    "clock",
                    before ->
                        after(
                                before.isEmpty()
                                    ? 0
                                    : Long.parseLong(StringUtils.substringBefore(before, ' ')))
                            + " "
                            + UUID.randomUUID()),
                ' '));
    store.update(prefixOf(run) + slice, before -> (before + " " + own).strip());
    return own;
  }

  Set<Long> reserved(String run, int slice) {
    return Stream.of(StringUtils.split(store.get(prefixOf(run) + slice).value()))
        .map(Long::valueOf)
        .collect(toSet());
  }

  void forget(String run) {
    store.deleteAll(prefixOf(run));
  }

  private static long after(long earlier) {
    return Math.max(earlier + 1, System.currentTimeMillis());
  }

  private static String prefixOf(String run) {
    return "timestamps/" + run + "/";
  }
}
