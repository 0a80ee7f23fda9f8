package io.penstock.files.ledger;

import io.penstock.files.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.ThreadUtils;

/**
 * A lock for a moment's work, on a store that has none. Each contender puts up a flag and then
 * looks for others, so of two that overlap, at least one sees the other and stands back.
 */
final class FolderLock implements Closeable {
  /** A flag that stays up for this long was left by a process that has died. */
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(15);

  private static final int LONGEST_PAUSE_MILLIS = 400;

  private final Store store;
  private final String flag;

  FolderLock(Store store, String ledger, String name, String holder) throws IOException {
    String folder = Store.join(ledger, "_lock." + name);
    this.store = store;
    this.flag = Store.join(folder, "_" + holder);
    Map<String, Instant> firstSeen = new HashMap<>();
    while (true) {
      store.put(flag, new byte[0], Store.join(ledger, "_scratch"));
      List<String> others =
          store.fileNames(folder).stream()
              .map(each -> Store.join(folder, each))
              .filter(each -> !each.equals(flag))
              .toList();
      if (others.isEmpty()) {
        return;
      }
      close();
      firstSeen.keySet().retainAll(others);
      for (String other : others) {
        if (firstSeen
            .computeIfAbsent(other, unused -> Instant.now())
            .plus(LONGEST_HOLD)
            .isBefore(Instant.now())) {
          store.delete(other);
        }
      }
      ThreadUtils.sleepQuietly(
          Duration.ofMillis(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS)));
    }
  }

  @Override
  public void close() throws IOException {
    store.delete(flag);
  }
}
