package io.penstock.engine.ledger.keyvalue;

import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredReject;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.spi.KeyValues;
import io.penstock.engine.spi.RejectStore;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * A run's dirty rows, in pages of one JSON object a line. A page's key ends in its slice and the
 * number of rejects before it.
 */
record RejectPages(KeyValues store, String prefix) implements RejectStore {
  private static final int PAGE_CHARACTERS = 500_000;

  @Override
  public List<Integer> slices() {
    return store.keys(prefix).stream()
        .map(key -> Integer.valueOf(key.substring(prefix.length(), key.lastIndexOf('/'))))
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public void save(int slice, RejectSpool rejects, SavedReject.State state) {
    append(slice, 0, rejects, state);
  }

  @Override
  public void append(int slice, long after, RejectSpool rejects, SavedReject.State state) {
    deleteFrom(slice, after);
    StringBuilder page = new StringBuilder();
    long before = after;
    long number = after;
    for (Reject reject : rejects.all()) {
      page.append(StoredReject.of(reject, rejects.columns()).line(state));
      if (++number == after + rejects.count() || page.length() > PAGE_CHARACTERS) {
        store.put(keyOf(slice, before), page.toString());
        page.setLength(0);
        before = number;
      }
    }
  }

  @Override
  public void forEach(int slice, List<String> columns, Consumer<SavedReject> action) {
    long number = 0;
    for (String key : pagesOf(slice)) {
      for (String line : store.get(key).value().lines().toList()) {
        SavedReject.Id id = new SavedReject.Id(slice, ++number);
        action.accept(
            Json.read(
                line,
                stored ->
                    new SavedReject(
                        id,
                        SavedReject.State.valueOf(Json.text(stored, "state")),
                        StoredReject.read(stored, columns))));
      }
    }
  }

  @Override
  public void delete(int slice) {
    deleteFrom(slice, 0);
  }

  private void deleteFrom(int slice, long before) {
    pagesOf(slice).stream()
        .filter(key -> key.compareTo(keyOf(slice, before)) >= 0)
        .forEach(key -> store.put(key, ""));
  }

  private List<String> pagesOf(int slice) {
    return store.keys(prefix + slice + "/").stream().sorted().toList();
  }

  private String keyOf(int slice, long before) {
    return String.format(Locale.ROOT, "%s%d/%018d", prefix, slice, before);
  }
}
