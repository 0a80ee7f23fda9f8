package io.penstock.files.write;

import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A planned run, as anyone may read it. */
record StoredRun(RunFolder folder, RunFolder.Plan plan) {
  /** The run with the identity's key, or with none the job's latest. */
  static Optional<StoredRun> find(Stores stores, FileTarget target, RunIdentity run) {
    return stores.with(
        FolderDestination.READING,
        store -> {
          Optional<RunFolder> folder =
              (run.runKey() == null
                      ? RunFolder.latestKey(store, target, run)
                      : Optional.of(run.runKey()))
                  .map(key -> RunFolder.of(target, run, key));
          return folder.isPresent() && folder.get().state(store).has(RunFolder.PLAN)
              ? Optional.of(new StoredRun(folder.get(), folder.get().plan(store)))
              : Optional.<StoredRun>empty();
        });
  }

  /** A column as the run's files have it. All of them spell it alike. */
  Column asWritten(ColumnPair pair) {
    Column source = pair.source();
    boolean asText =
        source.holdsJson()
            && plan.formatVersion() <= RunFolder.LAST_WITH_JSON_AS_TEXT
            && folder.target().format().kind() == Format.Kind.KEYED;
    return new Column(
        pair.target().name(),
        asText ? ValueType.ANY_TEXT : source.type(),
        asText ? "text" : source.declaredType(),
        source.nullable());
  }

  String file(int slice) {
    return Store.join(folder.target().folder(), plan.files().get(slice));
  }

  /** Where a slice's file is first put. */
  String firstPlace(int slice) {
    return folder.target().overwrite() ? folder.staged(slice) : file(slice);
  }

  /** Those of some files that are there, by one listing of each of their folders. */
  static Set<String> existing(Store store, List<String> paths) throws IOException {
    Set<String> found = new HashSet<>();
    for (String parent : paths.stream().map(Store::parentOf).distinct().toList()) {
      store.fileNames(parent).forEach(name -> found.add(Store.join(parent, name)));
    }
    found.retainAll(new HashSet<>(paths));
    return found;
  }

  List<String> files() {
    return IntStream.range(0, plan.files().size()).mapToObj(this::file).toList();
  }
}
