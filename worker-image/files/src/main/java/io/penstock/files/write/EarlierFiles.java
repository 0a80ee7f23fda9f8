package io.penstock.files.write;

import static java.util.Comparator.comparing;

import io.penstock.engine.Failure;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Partitions;
import io.penstock.files.store.Store;
import io.penstock.files.store.StoredFile;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The files that a run adds to. Readers refuse a folder that has a column in two types. */
final class EarlierFiles {
  private static final Comparator<Store.Entry> OLDEST_FIRST =
      comparing((Store.Entry entry) -> entry.stat() == null ? Instant.MIN : entry.stat().modified())
          .thenComparing(Store.Entry::name);

  private final FileTarget target;
  private final String folder;
  private boolean checked;

  EarlierFiles(FileTarget target, String folder) {
    this.target = target;
    this.folder = folder;
  }

  /** Fails if one of some columns was last written in another type. It looks only once. */
  synchronized void checkTypes(List<Column> columns) {
    if (!checked && !target.overwrites() && target.layout().fileName() == null) {
      Map<String, String> types = new LinkedHashMap<>();
      columns.forEach(
          column ->
              target.format().typeOf(column).ifPresent(type -> types.put(column.name(), type)));
      checkBelow(folder, types, new HashSet<>());
    }
    checked = true;
  }

  /**
   * Reads one file of each run, the latest first, until it has met all the columns. A lake may have
   * thousands of files and partitions.
   */
  private void checkBelow(String within, Map<String, String> unmet, Set<String> origins) {
    if (unmet.isEmpty()) {
      return;
    }
    List<Store.Entry> entries =
        target.stores().with("listing " + within, store -> store.list(within, ""));
    for (Store.Entry entry : entries.stream().sorted(OLDEST_FIRST.reversed()).toList()) {
      String path = Store.join(within, entry.name());
      if (entry.folder() && Partitions.isOne(entry.name())) {
        checkBelow(path, unmet, origins);
      } else if (!unmet.isEmpty()
          && path.endsWith(target.format().extension())
          && target.originOf(path).filter(origins::add).isPresent()) {
        check(path, unmet);
      }
    }
  }

  /** Most readers ignore the letter case of names. */
  private void check(String path, Map<String, String> unmet) {
    Map<String, String> earlier = typesIn(path);
    Map<String, String> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    inAnyCase.putAll(earlier);
    unmet.forEach(
        (name, type) -> {
          String old = earlier.getOrDefault(name, inAnyCase.getOrDefault(name, type));
          if (!old.equals(type)) {
            throw Failure.mismatch(
                String.format(
                    "column \"%s\" would be written as %s, but is %s in %s, and readers refuse a"
                        + " folder that has both; export to another path%s, and set a new runKey",
                    name,
                    type,
                    old,
                    path,
                    target.context().stateId() == null
                        ? " or replace the files with mode Overwrite"
                        : ""));
          }
        });
    unmet.keySet().removeIf(inAnyCase::containsKey);
  }

  /** A file that has been taken away, archived or damaged says nothing about the others. */
  private Map<String, String> typesIn(String path) {
    try (StoredFile file = target.open(path).orElse(null)) {
      return file == null ? Map.of() : target.format().typesIn(file);
    } catch (IOException | RuntimeException e) {
      if (e instanceof Failure failure && failure.kind() != Failure.Kind.PERMANENT) {
        throw failure;
      }
      return Map.of();
    }
  }
}
