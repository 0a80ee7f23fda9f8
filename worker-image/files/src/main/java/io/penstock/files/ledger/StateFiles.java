package io.penstock.files.ledger;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Digests;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that a job has loaded, each as an empty file named after its checkpoint. With no id,
 * there are none.
 */
public record StateFiles(Stores stores, String ledger, @Nullable String id) implements JobState {
  private static final String STATE = "_state.";

  /**
   * A file that is loaded only once is named after its checkpoint, so that a second run would
   * replace it, not add to it.
   */
  public String nameOf(String checkpoint) {
    return Digests.of(id + checkpoint);
  }

  /** Those names, of this job or of all that write to the folder. */
  public Set<String> names(boolean ofAllJobs) {
    Stream<StateFiles> jobs =
        !ofAllJobs
            ? Stream.of(this)
            : stores.with(FolderLedger.READING, store -> store.list(ledger, STATE)).stream()
                .map(Store.Entry::name)
                .filter(name -> name.startsWith(STATE))
                .map(name -> new StateFiles(stores, ledger, name.substring(STATE.length())));
    return jobs.flatMap(job -> job.recall(List.of()).keySet().stream().map(job::nameOf))
        .collect(toSet());
  }

  @Override
  public Map<String, String> recall(List<String> ids) {
    return id == null
        ? Map.of()
        : stores.with(FolderLedger.READING, store -> store.fileNames(folder())).stream()
            .map(name -> name.substring(1).split("\\.", 2))
            .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1], (one, other) -> other));
  }

  @Override
  public boolean exists() {
    return !recall(List.of()).isEmpty();
  }

  @Override
  public boolean remember(String run, Checkpoint checkpoint) {
    stores.run(
        FolderLedger.WRITING, store -> new RunFolder(ledger, run).touch(store, path(checkpoint)));
    return true;
  }

  @Override
  public void forget(Checkpoint checkpoint) {
    stores.run(FolderLedger.WRITING, store -> store.delete(path(checkpoint)));
  }

  @Override
  public List<Checkpoint> all() {
    return recall(List.of()).entrySet().stream()
        .map(file -> new Checkpoint(file.getKey(), "", "", file.getValue()))
        .toList();
  }

  private String folder() {
    return Store.join(ledger, STATE + id);
  }

  private String path(Checkpoint checkpoint) {
    return Store.join(folder(), "_" + checkpoint.id() + "." + checkpoint.value());
  }
}
