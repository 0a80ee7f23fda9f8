package io.penstock.files.source;

import static java.util.stream.Collectors.joining;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Digests;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.LedgerJson;
import io.penstock.engine.connector.Memories;
import io.penstock.engine.connector.Memory;
import io.penstock.engine.connector.Source;
import io.penstock.engine.plan.KeyRange;
import io.penstock.engine.plan.Slice;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Files as a source. */
public record FileSource(Stores stores, FileSelection selection) implements Source {
  private static final int MOST_FILES = 100_000;

  @Override
  public void connect() {
    stores.borrow().close();
  }

  @Override
  public Discovery discover(Memories memories, boolean alreadyCopied) {
    SortedMap<String, Store.Stat> matches =
        stores.with("listing " + selection.path(), store -> Glob.find(store, selection.path()));
    boolean onlyNew = selection.repeats() != FileSelection.Repeats.READ;
    // A drop folder that has had files may well be empty.
    if (matches.isEmpty() && !(onlyNew && memories.exist())) {
      throw Failure.permanent(
          Reason.FileNotFound,
          "no file matches \""
              + selection.path()
              + "\" in Datastore \""
              + stores.datastore()
              + "\"; check the path, which starts at the Datastore's root, and its letter case."
              + " Wildcards pass over names that begin with _ or .");
    }
    Map<String, String> loaded =
        memories.recall(matches.keySet().stream().map(this::idOf).toList());
    Instant settled = Instant.now().minus(selection.minAge());
    List<Slice> slices = new ArrayList<>();
    int old = 0;
    int young = 0;
    for (Map.Entry<String, Store.Stat> file : matches.entrySet()) {
      Memory memory =
          new Memory(idOf(file.getKey()), file.getKey(), "", Digests.of(file.getValue().version()));
      boolean wasLoaded = memory.value().equals(loaded.get(memory.id()));
      if (onlyNew && wasLoaded != alreadyCopied) {
        old++;
      } else if (!selection.minAge().isZero() && file.getValue().modified().isAfter(settled)) {
        young++;
      } else if (selection.repeats() == FileSelection.Repeats.SKIP
          && !wasLoaded
          && loaded.containsKey(memory.id())) {
        throw Failure.permanent(
            Reason.SourceChanged,
            "the file "
                + file.getKey()
                + " has changed since an earlier run loaded it, so some of its rows might arrive"
                + " twice. Give it a new name to load it, or remove it; mode Upsert or Ignore loads"
                + " changed files again");
      } else {
        slices.add(
            Slice.of(
                stores.datastore(),
                file.getKey(),
                KeyRange.EVERYTHING,
                List.of(String.valueOf(file.getValue().size()), file.getValue().version()),
                onlyNew ? memory : null));
      }
    }
    if (slices.size() > MOST_FILES) {
      throw Failure.permanent(
          Reason.FileUnreadable,
          slices.size()
              + " files match, and the most for one run is "
              + MOST_FILES
              + "; narrow the path");
    }
    checkOneFormat(slices);
    String note =
        Stream.of(
                old == 0 ? null : old + " were loaded before",
                young == 0 ? null : young + " are younger than minAge")
            .filter(Objects::nonNull)
            .collect(joining(" and "));
    return new Discovery(
        slices.isEmpty() ? List.of() : List.of(new FileFeed(stores, selection, slices, null)),
        note.isEmpty() ? "" : "of " + matches.size() + " files, " + note);
  }

  @Override
  public Feed reopen(String memo) {
    return new FileFeed(stores, selection, List.of(), LedgerJson.read(memo, FileColumns.class));
  }

  /** A store ends a dead worker's connections by itself, and they hold nothing. */
  @Override
  public void endSessions(List<String> tags) {}

  @Override
  public void abort() {
    stores.abort();
  }

  @Override
  public void close() {
    stores.close();
  }

  private void checkOneFormat(List<Slice> files) {
    Map<String, String> fileByFormat = new TreeMap<>();
    files.forEach(
        file -> fileByFormat.putIfAbsent(selection.formatOf(file.origin()).name(), file.origin()));
    if (fileByFormat.size() > 1) {
      throw Failure.permanent(
          Reason.FileUnreadable,
          "the files are of several formats ("
              + String.join(", ", fileByFormat.values())
              + "); end the path in one kind, as in *.csv, or set source.files.format");
    }
  }

  private String idOf(String path) {
    return Memory.id(stores.datastore(), path, "", selection.target());
  }
}
