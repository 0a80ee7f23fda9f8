package io.penstock.files.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.ThreadUtils;

/** Tells which new files may still be uploading. */
record Uploads(Stores stores, FileSelection selection) {
  /** A file that has not changed for this long is taken, if it ends as a whole one does. */
  private static final Duration QUIET = Duration.ofSeconds(3);

  /** After this long, a file is taken however it ends. */
  private static final Duration STALLED = Duration.ofMinutes(2);

  private static final int TAIL_BYTES = 4;

  /**
   * Those that are younger than minAge, or that are still changing. It may watch them for a moment.
   */
  Set<String> among(Map<String, Store.Stat> files) {
    Instant now = Instant.now();
    Set<String> waiting = new HashSet<>();
    Map<String, Store.Stat> watched = new TreeMap<>();
    Store.Uploads uploads = stores.with("looking at the store", Store::uploads);
    boolean watches = selection.awaitsUploads() && uploads != Store.Uploads.HIDDEN;
    Duration pause = Duration.ZERO;
    for (Map.Entry<String, Store.Stat> file : files.entrySet()) {
      Duration age = Duration.between(file.getValue().modified(), now);
      boolean ageIsKnown = uploads == Store.Uploads.GROWING && !age.isNegative();
      if (!selection.minAge().isZero() && age.compareTo(selection.minAge()) < 0) {
        waiting.add(file.getKey());
      } else if (watches && (!ageIsKnown || age.compareTo(STALLED) < 0)) {
        watched.put(file.getKey(), file.getValue());
        pause = Collections.max(List.of(pause, ageIsKnown ? QUIET.minus(age) : QUIET));
      }
    }
    ThreadUtils.sleepQuietly(pause);
    watched.forEach(
        (path, seen) -> {
          if (stores.with(
              "looking at " + path,
              store -> hasChanged(store, path, seen) || looksCutOff(store, path, seen))) {
            waiting.add(path);
          }
        });
    return waiting;
  }

  private static boolean hasChanged(Store store, String path, Store.Stat seen) throws IOException {
    return store.stat(path).filter(stat -> stat.version().equals(seen.version())).isEmpty();
  }

  private boolean looksCutOff(Store store, String path, Store.Stat seen) throws IOException {
    if (Duration.between(seen.modified(), Instant.now()).abs().compareTo(STALLED) >= 0) {
      return false;
    }
    if (seen.size() == 0) {
      return true;
    }
    try (InputStream tail = store.read(path, Math.max(0, seen.size() - TAIL_BYTES))) {
      return !selection
          .formatOf(path)
          .mayEndWith(path, new String(tail.readNBytes(TAIL_BYTES + 1), ISO_8859_1));
    }
  }
}
