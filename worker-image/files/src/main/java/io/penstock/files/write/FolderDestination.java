package io.penstock.files.write;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Run;
import java.util.Optional;

/** A folder as a destination. A slice's file has a fixed name, so writing it again replaces it. */
public record FolderDestination(FileTarget target) implements Destination {
  private static final int MOST_UNDER_WAY = 256;

  @Override
  public Destination.Commit commit() {
    return new Destination.Commit(false, target.overwrites());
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
      return target.firstMissing(
          run.slices().stream()
              .filter(Slice::isDone)
              .map(slice -> target.firstPlace(run, slice))
              .toList());
    }
    return Optional.of(
            "this run has written " + record.committed().slices() + " files, but they are all gone")
        .filter(
            finding ->
                run.plan().slices() > 0
                    && target.published(run, target.dataFolders(run.plan())).isEmpty());
  }

  @Override
  public void stage(Run run, RunPlan plan) {
    new Publication(target, run, plan).prepare();
  }

  /**
   * A writer's upload begins before the ledger checks its attempt, so none gets past this. Slices
   * are taken in order.
   */
  @Override
  public void discardUnfinished(Run run) {
    target.discardUploads(run.id());
    if (run.record().isPlanned()) {
      run.slices().stream()
          .filter(slice -> !slice.isDone())
          .limit(MOST_UNDER_WAY)
          .forEach(
              slice ->
                  target
                      .stores()
                      .run(
                          "discarding uploads",
                          store -> store.discardUploadsOf(target.firstPlace(run, slice))));
    }
  }

  @Override
  public Optional<String> publish(Run run) {
    return new Publication(target, run, run.plan()).publish();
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
