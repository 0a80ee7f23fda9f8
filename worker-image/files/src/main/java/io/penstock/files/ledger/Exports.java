package io.penstock.files.ledger;

import io.penstock.engine.Failure;
import io.penstock.engine.run.RunRecord;
import io.penstock.files.format.Partitions;
import io.penstock.files.json.JsonLinesFormat;
import io.penstock.files.store.Store;
import io.penstock.job.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** What the ledgers beside some files say of those that Penstock has exported. */
public final class Exports {
  /** A run as its ledger had it when this was made. */
  private record Export(boolean finished, boolean jsonAsText) {}

  private final Store store;
  private final @Nullable String ledgerPath;
  private final Map<String, Map<String, Boolean>> runsByLedger = new HashMap<>();

  /** By a folder and a run's id; empty where no ledger knows the run. */
  private final Map<String, Optional<Export>> runs = new HashMap<>();

  public Exports(Store store, @Nullable String ledgerPath, Collection<String> paths)
      throws IOException {
    this.store = store;
    this.ledgerPath = ledgerPath;
    for (String path : paths) {
      Optional<String> id = RunFolder.idIn(path);
      if (id.isPresent() && !runs.containsKey(keyOf(path, id.get()))) {
        runs.put(keyOf(path, id.get()), find(path, id.get()));
      }
    }
  }

  /** Whether a file is named after a run or a loaded file, or its ledger knows its name. */
  public static boolean includes(Store store, @Nullable String ledgerPath, String path)
      throws IOException {
    try {
      return RunFolder.idIn(path).isPresent()
          || path.matches(".*-\\p{XDigit}{32}(-\\d+)?\\.[^/]+")
          || store
              .stat(
                  RunFolder.noteOf(
                      RunFolder.ledgerOf(Store.parentOf(path), ledgerPath),
                      FilenameUtils.getName(path)))
              .isPresent();
    } catch (AccessDeniedException e) {
      return false;
    }
  }

  public boolean areAny() {
    return runs.values().stream().anyMatch(Optional::isPresent);
  }

  /** A run that has appeared since this was made counts as unfinished. */
  public boolean isUnfinished(String path) {
    return runOf(path).filter(run -> !run.finished).isPresent();
  }

  public boolean hasJsonAsText(String path) {
    return runOf(path).filter(Export::jsonAsText).isPresent();
  }

  private Optional<Export> runOf(String path) {
    return RunFolder.idIn(path)
        .flatMap(id -> runs.getOrDefault(keyOf(path, id), Optional.of(new Export(false, false))));
  }

  /** The output folder is above any partition folders, and with many tables one further up. */
  private Optional<Export> find(String path, String id) throws IOException {
    List<String> folders = new ArrayList<>(List.of(Store.parentOf(path)));
    for (String folder = folders.get(0);
        Partitions.isOne(FilenameUtils.getName(folder));
        folder = Store.parentOf(folder)) {
      folders.add(Store.parentOf(folder));
    }
    folders.add(Store.parentOf(folders.get(folders.size() - 1)));
    for (String folder : folders) {
      RunFolder run = new RunFolder(RunFolder.ledgerOf(folder, ledgerPath), id);
      Boolean noted = runsIn(run.ledger()).get(id);
      if (noted != null) {
        boolean finished = noted || isPublished(run, folder);
        return Optional.of(
            new Export(
                finished,
                finished
                    && path.contains(".jsonl")
                    && run.plan(store).filter(JsonLinesFormat::holdsJsonAsText).isPresent()));
      }
    }
    return Optional.empty();
  }

  private boolean isPublished(RunFolder run, String folder) throws IOException {
    Optional<RunRecord> record = run.record(store, run.names(store));
    if (record.filter(each -> each.stepStarted() != null).isPresent()) {
      throw new Failure(
          Reason.SourceChanged,
          Failure.Kind.TRANSIENT,
          "an export is publishing the files of \"" + folder + "\"; let it finish, then retry");
    }
    return record.filter(RunRecord::hasBegunFinishing).isPresent();
  }

  /** A reader may have been given the files alone. */
  private Map<String, Boolean> runsIn(String ledger) throws IOException {
    Map<String, Boolean> all = runsByLedger.get(ledger);
    if (all == null) {
      try {
        all = RunFolder.all(store, ledger);
      } catch (AccessDeniedException e) {
        all = Map.of();
      }
      runsByLedger.put(ledger, all);
    }
    return all;
  }

  private static String keyOf(String path, String id) {
    return Store.join(Store.parentOf(path), id);
  }
}
