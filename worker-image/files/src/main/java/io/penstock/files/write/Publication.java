package io.penstock.files.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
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

/**
 * What a run does to its folder besides writing slices. Each step may be taken again after a crash.
 */
final class Publication {
  private final FileTarget target;
  private final Run run;
  private final RunFolder own;
  private final Staging staging;
  private Optional<String> note = Optional.empty();

  Publication(FileTarget target, Run run) {
    this.target = target;
    this.run = run;
    this.staging = Staging.of(target, run.id());
    this.own = target.ledger().folder(run.id());
  }

  /**
   * Before the run is planned. Of an incremental job's runs, only the latest may go on, so that no
   * two add the same rows.
   */
  void takeTurn() {
    checkLedgerIsKnown();
    if (target.context().job().appendsByMarks()) {
      target
          .ledger()
          .marks()
          .takeTurn(
              own,
              other -> {
                if (target.ledger().read(other).isPresent()
                    && run.discard(other, record -> !record.hasBegunFinishing())) {
                  Staging.of(target, other).clear();
                }
              });
    }
  }

  /** Before its plan is stored. */
  void prepare(RunPlan plan) {
    checkNoneIsThere(target.filesIn(target.dataFolders(plan)));
    if (target.context().job().appendsByMarks()) {
      if (!target.ledger().marks().exists()) {
        checkAllHaveALedger(target.filesBelow(target.dataFolders(plan)));
      }
      target
          .ledger()
          .marks()
          .propose(own, plan.tables().stream().flatMap(table -> table.marks().stream()).toList());
    }
  }

  /** Returns why the folder is not marked as whole, if it is not. */
  Optional<String> publish() {
    RunRecord record = run.record();
    if (!record.hasBegunFinishing()
        || (!record.steps().contains(RunFolder.PUBLISH.id()) && run.plan().format() == 1)) {
      target.discardUploads(own.id());
      Staging.Delivery delivery = new Assembly(target, run, staging).assemble();
      if (run.plan().format() > 1) {
        checkNoneIsThere(
            target.filesIn(
                delivery.moves().stream().map(move -> Store.parentOf(move.to())).collect(toSet())));
      }
      staging.put(delivery, run::record);
    }
    run.once(RunFolder.PUBLISH, () -> target.stores().run(RunFolder.PUBLISH.name(), this::deliver));
    staging.clear();
    return note;
  }

  private void deliver(Store store) throws IOException {
    Staging.Delivery delivery = staging.delivery().orElse(null);
    if (delivery == null) {
      // A later run may have finished this one's delivery, and cleared it away.
      if (run.record().steps().contains(RunFolder.PUBLISH.id())) {
        return;
      }
      throw Failure.destinationChanged(
          "the files that this run had ready in " + own.staging() + " are gone");
    }
    String fileName = target.layout().fileName();
    if (fileName != null) {
      store.put(RunFolder.noteOf(own.ledger(), fileName), new byte[0], own.scratch());
    }
    if (!delivery.moves().isEmpty() || target.overwrites()) {
      target.delete(target.successMarkers(run.plan()));
    }
    staging.moveIn(delivery);
    SortedMap<String, Boolean> others = RunFolder.all(store, own.ledger());
    others.remove(own.id());
    // Only a named file may be taken away as soon as it is there.
    if (fileName == null) {
      target
          .firstMissing(delivery.moves().stream().map(Staging.Move::to).toList())
          .ifPresent(
              finding -> {
                throw Failure.destinationChanged(finding);
              });
      if (target.overwrites()) {
        removeReplaced(others.keySet());
      }
    }
    note =
        settleOthers(store, others)
            .filter(file -> fileName == null)
            .map(
                file ->
                    "no _SUCCESS was written, since "
                        + file
                        + " belongs to a run that has not finished; finish that run, or remove its"
                        + " files");
    for (String marker : note.isEmpty() ? target.successMarkers(run.plan()) : List.<String>of()) {
      store.put(marker, new byte[0], own.scratch());
    }
  }

  private void checkNoneIsThere(List<String> files) {
    for (String path : filesOf(own.id(), files)) {
      throw Failure.permanent(
          Reason.FileExists,
          "the file "
              + path
              + " is there already, and this run's ledger does not know it; remove it, or set a new"
              + " runKey");
    }
    String named = target.file(run, target.files().path(), 0);
    if (!target.overwrites() && files.contains(named)) {
      throw Failure.permanent(
          Reason.FileExists,
          "the file "
              + named
              + " is there already; remove it, "
              + (target.context().stateId() == null ? "replace it with mode Overwrite, " : "")
              + "or put a parameter such as ${day} into fileName");
    }
  }

  /**
   * Without the earlier runs, an Overwrite would keep their files, and an incremental job would add
   * their rows again.
   */
  private void checkLedgerIsKnown() {
    String beside = RunFolder.ledgerOf(target.files().path(), null);
    if (!beside.equals(own.ledger()) && !target.filesIn(List.of(beside)).isEmpty()) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "the Datastore has a ledgerPath, but "
              + beside
              + " holds the folder's earlier runs; move what is in it to "
              + own.ledger());
    }
  }

  private void checkAllHaveALedger(List<String> files) {
    Set<String> runs =
        target
            .stores()
            .with("listing " + own.ledger(), store -> RunFolder.all(store, own.ledger()))
            .keySet();
    files.stream()
        .filter(
            path ->
                target.originOf(path).isPresent()
                    && RunFolder.idIn(path).filter(id -> !runs.contains(id)).isPresent())
        .findFirst()
        .ifPresent(
            path -> {
              throw Failure.permanent(
                  Reason.FileExists,
                  "the file "
                      + path
                      + " is of a run that "
                      + own.ledger()
                      + " does not know, so its rows might be added again; put its ledger back"
                      + " there, or take another path or prefix");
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
    replaced.forEach(other -> Staging.of(target, other).clear());
    Set<String> loadedOnce = target.ledger().loadedFiles().names(true);
    target.delete(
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
   * Removes what the job's own abandoned runs have left, and finishes what others have begun to
   * add. It returns a file of a run that is still open.
   */
  private Optional<String> settleOthers(Store store, Map<String, Boolean> others)
      throws IOException {
    List<String> left = new ArrayList<>();
    List<String> files =
        others.containsValue(false) ? target.filesIn(target.dataFolders(run.plan())) : List.of();
    for (String other :
        others.keySet().stream().filter(id -> !requireNonNull(others.get(id))).toList()) {
      Optional<RunRecord> record = Json.unlessDamaged(() -> target.ledger().read(other));
      Staging its = Staging.of(target, other);
      if (record.filter(RunRecord::isFinished).isPresent()) {
        target.ledger().folder(other).noteFinished(store);
      } else if (record.isPresent()
          && (record.get().isOwnedBy(RunRecord.DISCARDED) || run.abandon(other, false))) {
        its.clear();
        target.delete(filesOf(other, files));
      } else if (record.filter(each -> each.steps().contains(RunFolder.PUBLISH.id())).isEmpty()) {
        Optional<Staging.Delivery> begun =
            record.filter(RunRecord::hasBegunFinishing).flatMap(each -> its.delivery());
        if (begun.filter(delivery -> !delivery.replaces()).isPresent()) {
          its.moveIn(begun.get());
          target
              .ledger()
              .update(
                  other,
                  each ->
                      each.with(
                          draft -> {
                            draft.stepStarted = null;
                            draft.steps.add(RunFolder.PUBLISH.id());
                          }));
          its.clear();
        } else {
          left.addAll(filesOf(other, begun.isPresent() ? dataFiles() : files));
        }
      }
    }
    return left.stream().findFirst();
  }

  private List<String> dataFiles() {
    return target.filesBelow(target.dataFolders(run.plan()));
  }

  private static List<String> filesOf(String run, List<String> paths) {
    return paths.stream().filter(path -> RunFolder.idIn(path).equals(Optional.of(run))).toList();
  }
}
