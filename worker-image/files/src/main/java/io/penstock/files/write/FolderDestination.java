package io.penstock.files.write;

import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.throttle.Threads;
import io.penstock.files.store.Stores;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A folder as a destination.
 *
 * @param patience how long a worker that has not shown up is waited for before others take its
 *     slices
 */
public record FolderDestination(
    Stores stores, FileTarget target, Threads threads, Duration patience) implements Destination {
  static final String READING = "reading the ledger";
  static final String WRITING = "writing the ledger";

  @Override
  public DestinationTable sink(String name) {
    return new FolderTable(stores, target, name);
  }

  @Override
  public JobState state() {
    Map<String, String> values =
        target.context().stateId() == null
            ? Map.of()
            : stores.with(READING, store -> store.fileNames(target.stateFolder())).stream()
                .map(name -> name.substring(1).split("\\.", 2))
                .collect(
                    Collectors.toMap(parts -> parts[0], parts -> parts[1], (one, other) -> other));
    return new JobState() {
      @Override
      public Map<String, String> recall(List<String> ids) {
        return values;
      }

      @Override
      public boolean exist() {
        return !values.isEmpty();
      }
    };
  }

  @Override
  public boolean actsBeforeCopy() {
    return false;
  }

  @Override
  public boolean mayChangeBeforeCopy() {
    return false;
  }

  @Override
  public boolean mayMoveRowsOn() {
    return false;
  }

  @Override
  public Ledger register(RunIdentity run, Attempt attempt) {
    return new FileLedger(
        stores,
        new FileRegistration(stores, target, attempt, threads.worker()).register(run),
        threads,
        patience);
  }

  @Override
  public Optional<RejectStore> rejects(RunIdentity run) {
    return StoredRun.find(stores, target, run).map(stored -> new FileRejectStore(stores, stored));
  }

  /** Registering has already shut earlier attempts out. */
  @Override
  public void endSessions(List<String> tags) {}

  @Override
  public void abort() {
    stores.abort();
  }

  @Override
  public void close() {
    stores.close();
  }
}
