package io.penstock.files.write;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.run.RunIdentity;
import io.penstock.files.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The unfinished runs whose files lie among those of a run that is about to write its markers. */
record OtherRuns(Store store, StoredRun own, RunIdentity job) {
  /** In the ledger's folder, so that one listing tells which runs are whole. */
  static final String FINISHED = "_finished.";

  /**
   * Removes the files of the job's own abandoned runs, and returns one of those that other jobs
   * have left.
   */
  Optional<String> clear(List<String> dataFolders) throws IOException {
    FileTarget target = own.folder().target();
    Set<String> ledger =
        store.list(target.ledgerFolder(), "").stream().map(Store.Entry::name).collect(toSet());
    Map<String, List<String>> filesByRun = new TreeMap<>();
    for (String folder : dataFolders) {
      for (String name : store.fileNames(folder)) {
        RunFolder.idIn(name)
            .filter(
                id ->
                    !id.equals(own.folder().id())
                        && ledger.contains("_" + id)
                        && !ledger.contains(FINISHED + id))
            .ifPresent(
                id ->
                    filesByRun
                        .computeIfAbsent(id, unused -> new ArrayList<>())
                        .add(Store.join(folder, name)));
      }
    }
    Optional<String> left = Optional.empty();
    for (Map.Entry<String, List<String>> other : filesByRun.entrySet()) {
      RunFolder folder = new RunFolder(target, other.getKey());
      if (folder.state(store).has(RunFolder.RESULT)) {
        own.folder().touch(store, Store.join(target.ledgerFolder(), FINISHED + folder.id()));
      } else if (!isOfThisJob(folder) || !remove(folder, other.getValue())) {
        left = Optional.of(other.getValue().get(0));
      }
    }
    return left;
  }

  private boolean isOfThisJob(RunFolder folder) throws IOException {
    return folder
        .readablePlan(store)
        .filter(plan -> RunFolder.of(folder.target(), job, plan.runKey()).id().equals(folder.id()))
        .isPresent();
  }

  /**
   * A run looks for this mark after it has begun finishing, so it never succeeds without its files.
   */
  private boolean remove(RunFolder folder, List<String> files) throws IOException {
    own.folder().touch(store, folder.path(RunFolder.REPLACED));
    RunState state = folder.state(store);
    if (state.has(RunFolder.FINISHING) || state.has(RunFolder.RESULT)) {
      return false;
    }
    folder.discardUploads(store);
    for (String path : files) {
      store.delete(path);
    }
    return true;
  }
}
