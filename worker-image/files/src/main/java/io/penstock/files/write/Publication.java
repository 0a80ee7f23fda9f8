package io.penstock.files.write;

import io.penstock.engine.Failure;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.files.store.Store;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a run does to its folder besides writing slices. Each step may be taken again after a crash.
 */
record Publication(Store store, StoredRun run) {
  /** Before the plan is stored. */
  void prepare() throws IOException {
    List<String> ownNames =
        run.files().stream().filter(path -> path.contains(run.folder().id())).toList();
    StoredRun.existing(store, ownNames).stream()
        .sorted()
        .findFirst()
        .ifPresent(
            path -> {
              throw Failure.permanent(
                  Reason.FileExists,
                  "the file "
                      + path
                      + " is there already, and this run's ledger does not know it; remove it, or"
                      + " set a new runKey");
            });
    if (!target().overwrite() && !run.plan().slices().isEmpty()) {
      removeMarkers();
    }
  }

  /** Another run may have finished in the folder since this one began. */
  void beforePublishing(int slice) throws IOException {
    if (!target().overwrite()) {
      for (String folder :
          Set.copyOf(List.of(Store.parentOf(run.file(slice)), target().folder()))) {
        store.delete(Store.join(folder, FileTarget.SUCCESS_MARKER));
      }
    }
  }

  void checkFilesAreThere(RunState state, List<SliceMark> done) throws IOException {
    if (state.isFinished()) {
      // Whoever reads the files may have taken some away.
      if (!state.has(RunFolder.REPLACED)
          && !run.files().isEmpty()
          && StoredRun.existing(store, run.files()).isEmpty()) {
        throw Failure.destinationChanged(
            "this run has written " + run.files().size() + " files, but they are all gone");
      }
      return;
    }
    EarlierRuns.checkNotReplaced(state);
    if (!state.has(RunFolder.FINISHING)) {
      requireAll(done.stream().map(mark -> run.firstPlace(mark.slice())).toList());
    }
  }

  /** For Overwrite: moves the new files into place, and then removes those of earlier runs. */
  void replaceOldFiles(RunState state, List<TableCounts> counts) throws IOException {
    if (!target().overwrite()) {
      return;
    }
    EarlierRuns earlier = new EarlierRuns(store, run, dataFolders());
    if (!target().files().has(Output.Option.ALLOW_EMPTY)) {
      checkNotEmpty(counts, target().folderForEachTable() ? earlier.tablesWithRows() : Set.of());
    }
    if (!state.has(RunFolder.FINISHING)) {
      run.folder().touch(store, run.folder().path(RunFolder.FINISHING));
    }
    run.folder().discardUploads(store);
    removeMarkers();
    for (String name : store.fileNames(run.folder().staging())) {
      int slice = Integer.parseInt(name.substring(1));
      store.move(run.folder().staged(slice), run.file(slice));
    }
    requireAll(run.files());
    earlier.remove();
  }

  /**
   * After the result is stored. Returns a file of another job's unfinished run, which keeps the
   * markers away.
   */
  Optional<String> conclude(RunIdentity job) throws IOException {
    RunFolder folder = run.folder();
    folder.discardUploads(store);
    for (String name : store.fileNames(folder.marks())) {
      store.delete(Store.join(folder.marks(), name));
    }
    Optional<String> unfinished = new OtherRuns(store, run, job).clear(dataFolders());
    for (String each : unfinished.isEmpty() ? markedFolders() : List.<String>of()) {
      folder.touch(store, Store.join(each, FileTarget.SUCCESS_MARKER));
    }
    store.delete(folder.path(RunFolder.FINISHING));
    return unfinished;
  }

  /** Among many tables some are always empty, which is no loss where they were before. */
  private void checkNotEmpty(List<TableCounts> counts, Set<String> hadRows) {
    List<RunPlan.Table> tables = run.plan().plan().tables();
    List<String> empty =
        IntStream.range(0, tables.size())
            .filter(table -> counts.get(table).written() == 0)
            .mapToObj(table -> tables.get(table).name())
            .toList();
    Optional<String> emptied = empty.stream().filter(hadRows::contains).findFirst();
    if (empty.size() == tables.size() || emptied.isPresent()) {
      throw Failure.permanent(
          Reason.SourceEmpty,
          "the source has no rows"
              + emptied.map(name -> " for " + name).orElse("")
              + ", so Overwrite left the folder as it was; set destination.allowEmpty to empty it");
    }
  }

  private void requireAll(List<String> paths) throws IOException {
    Set<String> there = StoredRun.existing(store, paths);
    paths.stream()
        .filter(path -> !there.contains(path))
        .findFirst()
        .ifPresent(
            path -> {
              throw Failure.destinationChanged(
                  "this run has written " + path + ", which is now gone");
            });
  }

  private void removeMarkers() throws IOException {
    for (String folder : markedFolders()) {
      store.delete(Store.join(folder, FileTarget.SUCCESS_MARKER));
    }
  }

  private List<String> dataFolders() {
    return target().folderForEachTable()
        ? run.plan().plan().tables().stream().map(table -> target().folderOf(table.name())).toList()
        : List.of(target().folder());
  }

  private List<String> markedFolders() {
    return Stream.concat(dataFolders().stream(), Stream.of(target().folder())).distinct().toList();
  }

  private FileTarget target() {
    return run.folder().target();
  }
}
