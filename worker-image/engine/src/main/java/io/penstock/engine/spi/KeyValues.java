package io.penstock.engine.spi;

import java.util.List;
import java.util.SortedMap;
import java.util.function.UnaryOperator;

/**
 * Texts by their keys, in a store whose only guarantee is to replace one if it is unchanged. An
 * empty text stands for none.
 */
public interface KeyValues {
  /** Each change adds one to the version. */
  record Entry(String value, long version) {
    public static final Entry ABSENT = new Entry("", 0);
  }

  /** Makes what it needs for writing. Until then, it may read as empty. */
  void open();

  Entry get(String key);

  /** The texts whose keys begin with a prefix. */
  SortedMap<String, String> list(String prefix);

  /** Their keys alone. */
  List<String> keys(String prefix);

  /** It may return false though it has taken effect, if another change has followed at once. */
  boolean replace(String key, Entry before, String value);

  /** For keys that are never used again. */
  void deleteAll(String prefix);

  /** Returns the new text. The function may be asked again. */
  default String update(String key, UnaryOperator<String> change) {
    while (true) {
      Entry before = get(key);
      String after = change.apply(before.value());
      if (after.equals(before.value()) || replace(key, before, after)) {
        return after;
      }
    }
  }

  default void put(String key, String value) {
    update(key, before -> value);
  }
}
