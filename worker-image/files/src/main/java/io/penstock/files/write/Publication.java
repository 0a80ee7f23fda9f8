package io.penstock.files.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Run;
import io.penstock.files.ledger.RunFolder;
import io.penstock.files.store.Store;
import io.penstock.job.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * What a run does to its folder besides writing slices. Each step may be taken again after a crash.
 */
final class Publication {
  private final FileTarget target;
  private final Run run;
  private final RunPlan plan;
  private final RunFolder own;
  private Optional<String> note = Optional.empty();

  Publication(FileTarget target, Run run, RunPlan plan) {
    this.target = target;
    this.run = run;
    this.plan = plan;
    this.own = target.ledger().folder(run.id());
  }

  void prepare() {
    for (String path : filesOf(own.id(), dataFiles())) {
      throw Failure.permanent(
          Reason.FileExists,
          "the file "
              + path
              + " is there already, and this run's ledger does not know it; remove it, or set a new"
              + " runKey");
    }
    if (!target.overwrites() && plan.slices() > 0) {
      delete(markers());
    }
  }

  /** Returns why the folder is not marked as whole, if it is not. */
  Optional<String> publish() {
    run.once(
        RunFolder.PUBLISH,
        () ->
            target
                .stores()
                .run(
                    RunFolder.PUBLISH.name(),
                    store -> {
                      target.discardUploads(own.id());
                      if (target.overwrites()) {
                        moveIn(store);
                      }
                      SortedMap<String, Boolean> others = RunFolder.all(store, own.ledger());
                      others.remove(own.id());
                      if (target.overwrites()) {
                        removeReplaced(others.keySet());
                      }
                      note =
                          removeAbandoned(store, others)
                              .map(
                                  file ->
                                      "no _SUCCESS was written, since "
                                          + file
                                          + " belongs to a run that has not finished; finish that"
                                          + " run, or remove its files");
                      for (String marker : note.isEmpty() ? markers() : List.<String>of()) {
                        store.put(marker, new byte[0], own.scratch());
                      }
                    }));
    return note;
  }

  private void moveIn(Store store) throws IOException {
    delete(markers());
    List<Slice> slices = run.slices();
    for (String name : store.fileNames(own.staging())) {
      store.move(
          Store.join(own.staging(), name),
          target.file(run, slices.get(Integer.parseInt(name.substring(1)))));
    }
    target
        .firstMissing(slices.stream().map(slice -> target.file(run, slice)).toList())
        .ifPresent(
            finding -> {
              throw Failure.destinationChanged(finding);
            });
  }

  /**
   * Removes the files with this prefix that the ledger knows as Penstock's. Of two Overwrites at
   * once, at least one sees that it is replaced before it deletes, so they never delete each
   * other's files.
   */
  private void removeReplaced(Set<String> runs) {
    Set<String> replaced =
        dataFiles().stream()
            .flatMap(path -> target.originOf(path).stream())
            .filter(runs::contains)
            .collect(toSet());
    replaced.forEach(
        other ->
            Json.unlessDamaged(() -> target.ledger().read(other))
                .ifPresent(record -> run.replace(other)));
    run.record();
    replaced.forEach(this::removeStaged);
    Set<String> loadedOnce = target.ledger().state().names(true);
    delete(
        dataFiles().stream()
            .filter(
                path ->
                    target
                        .originOf(path)
                        .filter(origin -> replaced.contains(origin) || loadedOnce.contains(origin))
                        .isPresent())
            .toList());
  }

  /**
   * Removes the files of the job's own abandoned runs, and returns one of those that other jobs
   * have left.
   */
  private Optional<String> removeAbandoned(Store store, Map<String, Boolean> others)
      throws IOException {
    List<String> left = new ArrayList<>();
    List<String> files = others.containsValue(false) ? dataFiles() : List.of();
    for (String other :
        others.keySet().stream().filter(id -> !requireNonNull(others.get(id))).toList()) {
      Optional<RunRecord> record = Json.unlessDamaged(() -> target.ledger().read(other));
      if (record.filter(RunRecord::isFinished).isPresent()) {
        target.ledger().folder(other).noteFinished(store);
      } else if (record.isPresent()
          && (record.get().isOwnedBy(RunRecord.DISCARDED) || run.abandon(other, false))) {
        removeStaged(other);
        delete(filesOf(other, files));
      } else if (record.filter(each -> each.steps().contains(RunFolder.PUBLISH.id())).isEmpty()) {
        left.addAll(filesOf(other, files));
      }
    }
    return left.stream().findFirst();
  }

  private void removeStaged(String other) {
    target.discardUploads(other);
    delete(target.filesIn(List.of(target.ledger().folder(other).staging())));
  }

  private List<String> dataFiles() {
    return target.filesIn(target.dataFolders(plan));
  }

  private static List<String> filesOf(String run, List<String> paths) {
    return paths.stream().filter(path -> RunFolder.idIn(path).equals(Optional.of(run))).toList();
  }

  private List<String> markers() {
    return Stream.concat(target.dataFolders(plan).stream(), Stream.of(target.files().path()))
        .distinct()
        .map(folder -> Store.join(folder, FileTarget.SUCCESS_MARKER))
        .toList();
  }

  private void delete(List<String> paths) {
    paths.forEach(path -> target.stores().run("removing " + path, store -> store.delete(path)));
  }
}
