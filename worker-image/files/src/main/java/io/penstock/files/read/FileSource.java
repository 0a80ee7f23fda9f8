package io.penstock.files.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.Source;
import io.penstock.files.ledger.Exports;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Digests;
import io.penstock.job.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Files as a source. */
public record FileSource(Stores stores, FileSelection selection) implements Source {
  /** The version of a file that was taken out of a drop folder before it was loaded. */
  static final String GONE = "gone";

  private static final int MOST_FILES = 100_000;

  /** The files that match, but for so many of exports that have not finished. */
  private record Listing(
      SortedMap<String, Store.Stat> files, int unfinished, Set<String> withJsonAsText) {}

  @Override
  public void connect() {
    stores.borrow().close();
  }

  @Override
  public Discovery discover(JobState state, boolean alreadyCopied) {
    Listing listing = list();
    // A drop folder that has had files may well be empty.
    if (listing.files.isEmpty()
        && !(selection.takesOnlyNew() && (listing.unfinished > 0 || state.exists()))) {
      throw nothingIn(listing);
    }
    SortedMap<String, Store.Stat> wanted = new TreeMap<>(listing.files);
    Map<String, String> loaded =
        selection.takesOnlyNew()
            ? state.recall(wanted.keySet().stream().map(this::idOf).toList())
            : Map.of();
    wanted
        .entrySet()
        .removeIf(
            file ->
                selection.takesOnlyNew()
                    && checkpointOf(file.getKey(), file.getValue())
                            .value()
                            .equals(loaded.get(idOf(file.getKey())))
                        != alreadyCopied);
    if (wanted.size() > MOST_FILES) {
      throw Failure.permanent(
          Reason.FileUnreadable,
          wanted.size()
              + " files match, and the most for one run is "
              + MOST_FILES
              + "; narrow the path");
    }

    Set<String> waiting =
        alreadyCopied && selection.takesOnlyNew()
            ? Set.of()
            : new Uploads(stores, selection).among(wanted);
    // A file must not beat later ones, so those wait with it, or are loaded again after it.

    Stream<String> ready =
        selection.isKeyed()
            ? FileOrder.of(listing.files).stream()
                .dropWhile(path -> !wanted.containsKey(path))
                .takeWhile(path -> !waiting.contains(path))
                .filter(path -> wanted.containsKey(path) || !alreadyCopied)
            : wanted.keySet().stream()
                .filter(path -> !waiting.contains(path))
                .sorted(Comparator.comparingLong(path -> -requireNonNull(wanted.get(path)).size()));
    List<Slice.File> slices =
        ready
            .map(
                path ->
                    sliceOf(path, listing, selection.takesOnlyNew() && wanted.containsKey(path)))
            .toList();
    int again = (int) slices.stream().filter(slice -> !wanted.containsKey(slice.origin())).count();
    if (!selection.isKeyed() && !alreadyCopied) {
      slices.forEach(slice -> checkNeverLoaded(slice.origin(), loaded));
    }
    checkOneFormat(slices);

    String note =
        Stream.of(
                counted(listing.files.size() - wanted.size() - again, "were loaded before"),
                counted(
                    waiting.size(),
                    selection.minAge().isZero()
                        ? "may still be uploading"
                        : "are younger than minAge"),
                counted(wanted.size() - waiting.size() - slices.size() + again, "come after those"),
                counted(listing.unfinished, "belong to an export that has not finished"))
            .flatMap(Optional::stream)
            .collect(joining(" and "));
    return new Discovery(
        slices.isEmpty() ? List.of() : List.of(new FileTable(stores, selection, slices)),
        note.isEmpty()
            ? ""
            : "of " + (listing.files.size() + listing.unfinished) + " files, " + note);
  }

  @Override
  public FileTable reopen(String memo) {
    return Json.read(memo, stored -> new FileTable(stores, selection, stored));
  }

  /**
   * A file that has not been loaded may have been mended, as long as those that have are as they
   * were.
   */
  @Override
  public List<Slice> renew(RunPlan plan, List<Slice> slices) {
    Listing listing = list();
    Map<Boolean, List<Slice>> changed =
        slices.stream()
            .filter(slice -> hasChanged(slice, listing))
            .collect(Collectors.partitioningBy(Slice::isDone));
    List<Slice> mended = requireNonNull(changed.get(false));
    Set<String> cut =
        mended.stream()
            .filter(FileSource::hasASpan)
            .map(slice -> slice.extent().origin())
            .collect(toSet());
    for (Slice loaded : requireNonNull(changed.get(true))) {
      if (!mended.isEmpty()
          && !cut.contains(loaded.extent().origin())
          && !selection.takesOnlyNew()) {
        throw mixed(
            loaded.extent().origin()
                + " has changed since this run loaded it, so going on would mix two deliveries."
                + " Set");
      }
    }
    Map<String, Store.Stat> there = new TreeMap<>(listing.files);
    there
        .keySet()
        .retainAll(mended.stream().map(slice -> slice.extent().origin()).collect(toSet()));
    for (String path : new Uploads(stores, selection).among(there)) {
      throw new Failure(
          Reason.SourceChanged,
          Failure.Kind.TRANSIENT,
          "the file "
              + path
              + " has changed, and may still be uploading or is younger than minAge; retry later");
    }
    List<Slice> renewed = new ArrayList<>(slices);
    for (Slice slice : mended) {
      String path = slice.extent().origin();
      renewed.set(
          slice.number(),
          new Slice(
              slice.number(),
              slice.table(),
              there.containsKey(path)
                  ? sliceOf(path, listing, selection.takesOnlyNew())
                  : nothingOf(path),
              null));
    }
    for (String path : cut) {
      List<Slice> own =
          slices.stream().filter(slice -> slice.extent().origin().equals(path)).toList();
      List<Slice.File> extents = cutAgain(plan, sliceOf(path, listing, false), own);
      for (int index = 0; index < own.size(); index++) {
        Slice slice = own.get(index);
        renewed.set(
            slice.number(),
            new Slice(slice.number(), slice.table(), extents.get(index), slice.result()));
      }
    }
    return renewed;
  }

  /** A file of which nothing is loaded can always be read whole. */
  private List<Slice.File> cutAgain(RunPlan plan, Slice.File file, List<Slice> slices) {
    return reopen(plan.tables().get(slices.get(0).table()).memo())
        .largeFiles()
        .cutAgain(file, slices)
        .orElseGet(
            () -> {
              if (slices.stream().anyMatch(Slice::isDone)) {
                throw mixed(
                    file.origin()
                        + " has changed where this run has loaded parts of it. Undo all edits but"
                        + " that of the line which failed the run, raise channel.errorLimit, and"
                        + " load the rejects afterwards with `penstock rejects --replay`. Or set");
              }
              return IntStream.range(0, slices.size())
                  .mapToObj(index -> index == 0 ? file : nothingOf(file.origin()))
                  .toList();
            });
  }

  private static Failure mixed(String finding) {
    return Failure.permanent(
        Reason.SourceChanged,
        "the file "
            + finding
            + " a new runKey, which loads all files again; under Insert, remove this run's rows"
            + " first");
  }

  private static Slice.File nothingOf(String path) {
    return new Slice.File(path, 0, GONE, false, null, null);
  }

  private static boolean hasASpan(Slice slice) {
    return ((Slice.File) slice.extent()).span() != null;
  }

  /** A file that has left a drop folder before it was loaded counts as changed. */
  private boolean hasChanged(Slice slice, Listing listing) {
    Slice.File file = (Slice.File) slice.extent();
    Store.Stat now = listing.files.get(file.origin());
    return (now == null || file.version().equals(GONE))
        ? selection.takesOnlyNew() && !slice.isDone()
        : !now.version().equals(file.version())
            || (file.span() != null
                && !slice.isDone()
                && !file.span().settings().equals(selection.settings()));
  }

  @Override
  public void abort() {
    stores.abort();
  }

  @Override
  public void close() {
    stores.close();
  }

  private Listing list() {
    return stores.with(
        "listing " + selection.path(),
        store -> {
          SortedMap<String, Store.Stat> files = Glob.find(store, selection.path());
          Exports exports = new Exports(store, selection.ledgerPath(), files.keySet());
          // An export may have finished since the first listing, which then has only some of its
          // files.
          if (exports.areAny()) {
            files = Glob.find(store, selection.path());
          }
          int all = files.size();
          files.keySet().removeIf(exports::isUnfinished);
          return new Listing(
              files,
              all - files.size(),
              files.keySet().stream().filter(exports::hasJsonAsText).collect(toSet()));
        });
  }

  private Failure nothingIn(Listing listing) {
    String place = "\"" + selection.path() + "\" in Datastore \"" + stores.datastore() + "\"";
    return Failure.permanent(
        Reason.FileNotFound,
        listing.unfinished > 0
            ? "the files of "
                + place
                + " belong to an export that has not finished; finish it, then retry"
            : "no file matches "
                + place
                + "; check the path, which starts at the Datastore's root, and its letter case."
                + " For the files in a folder's folders, name one of those, or end the path in /**."
                + " Wildcards pass over names that begin with _ or ., and those of uploads, such as"
                + " *.part");
  }

  private Slice.File sliceOf(String path, Listing listing, boolean once) {
    Store.Stat stat = requireNonNull(listing.files.get(path));
    return new Slice.File(
        path,
        stat.size(),
        stat.version(),
        listing.withJsonAsText.contains(path),
        once ? checkpointOf(path, stat) : null,
        null);
  }

  private void checkNeverLoaded(String path, Map<String, String> loaded) {
    if (loaded.containsKey(idOf(path))) {
      throw Failure.permanent(
          Reason.SourceChanged,
          "the file "
              + path
              + " has changed since an earlier run loaded it, so some of its rows might arrive"
              + " twice. Give it a new name to load it, or remove it; mode Upsert or Ignore loads"
              + " changed files again");
    }
  }

  private void checkOneFormat(List<Slice.File> files) {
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

  private Checkpoint checkpointOf(String path, Store.Stat stat) {
    return new Checkpoint(idOf(path), path, "", Digests.of(stat.version()));
  }

  private String idOf(String path) {
    return Checkpoint.id(stores.datastore(), path, "", selection.job().tableName());
  }

  private static Optional<String> counted(int files, String words) {
    return files == 0 ? Optional.empty() : Optional.of(files + " " + words);
  }
}
