package io.penstock.files.write;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Leftovers;
import io.penstock.engine.spi.Run;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** A folder as a destination. Writing a slice again replaces the list of its pieces. */
public record FolderDestination(FileTarget target) implements Destination {

  @Override
  public Destination.Commit commit() {
    return new Destination.Commit(false, true);
  }

  @Override
  public LedgerStore ledger() {
    return target.ledger();
  }

  @Override
  public DestinationTable table(String name) {
    return new FolderTable(target, name);
  }

  /** Whoever reads a finished run's files may have taken some away. */
  @Override
  public Optional<String> missingRows(Run run) {
    RunRecord record = run.record();
    if (!record.isFinished()) {
      return Staging.of(target, run.id()).firstMissing(run);
    }
    return Optional.of("this run has written files, but they are all gone")
        .filter(
            finding ->
                run.plan().slices() > 0
                    && target.published(run, target.dataFolders(run.plan())).isEmpty());
  }

  @Override
  public void prepare(Run run) {
    new Publication(target, run).takeTurn();
  }

  @Override
  public void stage(Run run, RunPlan plan) {
    new Publication(target, run).prepare(plan);
  }

  /**
   * The upload of a slice's list begins before the ledger checks its attempt, so none gets past
   * this.
   */
  @Override
  public void discardUnfinished(Run run) {
    target.discardUploads(run.id());
  }

  @Override
  public Optional<String> publish(Run run) {
    return new Publication(target, run).publish();
  }

  /** A named file is never added to. */
  @Override
  public boolean holdsRows(String name) {
    return target.layout().fileName() == null
        && target.filesBelow(List.of(target.folderOf(name))).stream()
            .anyMatch(path -> !FilenameUtils.getName(path).matches("[_.].*"));
  }

  @Override
  public Leftovers leftovers() {
    return new LeftoverFiles(target, target.ledger().runs().keySet());
  }

  @Override
  public void abort() {
    target.stores().abort();
  }

  @Override
  public void close() {
    target.stores().close();
  }
}
