package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Failure;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.files.store.Store;
import io.penstock.job.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the ledgers beside some files say of those that Penstock has exported. */
public final class Exports {
  /** A run as its ledger had it when this was made. */
  private record Run(boolean finished, boolean jsonAsText) {}

  private final Store store;
  private final Map<String, Set<String>> namesByLedger = new HashMap<>();

  /** By a folder and a run's id; empty where no ledger knows the run. */
  private final Map<String, Optional<Run>> runs = new HashMap<>();

  public Exports(Store store, Collection<String> paths) throws IOException {
    this.store = store;
    for (String path : paths) {
      Optional<String> id = RunFolder.idIn(path);
      if (id.isPresent() && !runs.containsKey(keyOf(path, id.get()))) {
        runs.put(keyOf(path, id.get()), find(path, id.get()));
      }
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
    return runOf(path).filter(Run::jsonAsText).isPresent();
  }

  private Optional<Run> runOf(String path) {
    return RunFolder.idIn(path)
        .flatMap(id -> runs.getOrDefault(keyOf(path, id), Optional.of(new Run(false, false))));
  }

  /** The ledger of a run with many tables is one folder further up. */
  private Optional<Run> find(String path, String id) throws IOException {
    for (String folder : List.of(Store.parentOf(path), Store.parentOf(Store.parentOf(path)))) {
      String ledger = Store.join(folder, FileTarget.LEDGER);
      Set<String> names = namesIn(ledger);
      if (names.contains("_" + id)) {
        String own = Store.join(ledger, "_" + id);
        boolean finished = names.contains(OtherRuns.FINISHED + id) || hasResult(own, folder);
        return Optional.of(
            new Run(
                finished,
                finished
                    && path.contains(".jsonl")
                    && formatOf(own) <= RunFolder.LAST_WITH_JSON_AS_TEXT));
      }
    }
    return Optional.empty();
  }

  private boolean hasResult(String run, String folder) throws IOException {
    List<String> state = store.fileNames(run);
    if (state.contains(RunFolder.FINISHING) && !state.contains(RunFolder.RESULT)) {
      throw new Failure(
          Reason.SourceChanged,
          Failure.Kind.TRANSIENT,
          "an export is replacing the files of \"" + folder + "\"; let it finish, then retry");
    }
    return state.contains(RunFolder.RESULT);
  }

  private int formatOf(String run) throws IOException {
    return LedgerJson.read(
            new String(store.get(Store.join(run, RunFolder.PLAN)), UTF_8), JsonNode.class)
        .path("formatVersion")
        .asInt();
  }

  /** A reader may have been given the files alone. */
  private Set<String> namesIn(String ledger) throws IOException {
    Set<String> names = namesByLedger.get(ledger);
    if (names == null) {
      try {
        names = store.list(ledger, "").stream().map(Store.Entry::name).collect(toSet());
      } catch (AccessDeniedException e) {
        names = Set.of();
      }
      namesByLedger.put(ledger, names);
    }
    return names;
  }

  private static String keyOf(String path, String id) {
    return Store.join(Store.parentOf(path), id);
  }
}
