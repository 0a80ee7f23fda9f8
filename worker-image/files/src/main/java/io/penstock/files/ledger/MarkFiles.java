package io.penstock.files.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An incremental job's marks. A run stores all of them when it is planned, and they count once it
 * has begun to publish its files. Before that it announces itself, so that of two runs at least one
 * sees the other.
 */
public final class MarkFiles implements JobState {
  private static final String RUN = "_run.";

  /** Followed by a number that counts up, and a run's id. */
  private static final String MARKS = "_marks.";

  /** The marks that count, and their number. */
  private record Version(long number, Map<String, Checkpoint> marks) {}

  private final Stores stores;
  private final String ledger;
  private final String folder;
  private volatile @Nullable Version known;

  MarkFiles(Stores stores, String ledger, String id) {
    this.stores = stores;
    this.ledger = ledger;
    this.folder = Store.join(ledger, "_incremental." + id);
  }

  /** Announces a run, and has each earlier one settled: finished, or given up. */
  public void takeTurn(RunFolder run, Consumer<String> settle) {
    stores.run(
        FolderLedger.WRITING,
        store -> {
          run.touch(store, Store.join(folder, RUN + run.id()));
          for (String name : store.fileNames(folder)) {
            if (name.startsWith(RUN) && !name.equals(RUN + run.id())) {
              settle.accept(name.substring(RUN.length()));
              store.delete(Store.join(folder, name));
            }
          }
        });
    known = null;
  }

  /** Stores a run's marks, together with those of the tables that it does not have. */
  public void propose(RunFolder run, List<Checkpoint> marks) {
    Version base = current();
    Map<String, Checkpoint> all = new TreeMap<>(base.marks);
    Map<String, String> columns =
        all.values().stream()
            .filter(Checkpoint::isMark)
            .collect(toMap(Checkpoint::subject, Checkpoint::column, (one, other) -> one));
    for (Checkpoint mark : marks) {
      if (!mark.column().isEmpty()
          && !columns.getOrDefault(mark.subject(), mark.column()).equals(mark.column())) {
        throw Failure.mismatch(
            mark.subject()
                + " would be added to its files again from the start, since its mark is one of "
                + columns.get(mark.subject())
                + "; keep that column, or set a new incremental.stateKey and an empty path");
      }
      all.put(mark.id(), mark);
    }
    stores.run(
        FolderLedger.WRITING,
        store -> {
          store.put(
              Store.join(
                  folder,
                  String.format(Locale.ROOT, "%s%012d.%s", MARKS, base.number + 1, run.id())),
              Json.write(Json.object("marks", all.values().stream().map(StoredPlan::of).toList()))
                  .getBytes(UTF_8),
              run.scratch());
          for (String name : versions(store)) {
            if (numberOf(name) < base.number) {
              store.delete(Store.join(folder, name));
            }
          }
        });
  }

  @Override
  public Map<String, String> recall(List<String> ids) {
    Map<String, Checkpoint> marks = current().marks;
    return ids.stream()
        .flatMap(id -> Stream.ofNullable(marks.get(id)))
        .collect(toMap(Checkpoint::id, Checkpoint::value));
  }

  @Override
  public boolean exists() {
    return current().number > 0;
  }

  /** It has been proposed, and counts already. */
  @Override
  public boolean remember(String run, Checkpoint checkpoint) {
    return true;
  }

  /** No table that has a mark is read from the start. */
  @Override
  public void forget(Checkpoint checkpoint) {}

  @Override
  public List<Checkpoint> all() {
    return List.copyOf(current().marks.values());
  }

  @Override
  public void clear() {
    stores.run(FolderLedger.WRITING, store -> store.deleteAll(folder));
    known = null;
  }

  private Version current() {
    Version version = known;
    if (version == null) {
      version = stores.with(FolderLedger.READING, this::read);
      known = version;
    }
    return version;
  }

  /** The folder of an old run may have been cleared away. */
  private Version read(Store store) throws IOException {
    for (String name : versions(store).descendingSet()) {
      RunFolder run = new RunFolder(ledger, name.substring(name.lastIndexOf('.') + 1));
      if (run.record(store, run.names(store)).map(RunRecord::hasBegunFinishing).orElse(true)) {
        return new Version(
            numberOf(name),
            Json.read(
                new String(store.get(Store.join(folder, name)), UTF_8),
                json ->
                    Json.list(json, "marks", StoredPlan::checkpoint).stream()
                        .collect(toMap(Checkpoint::id, mark -> mark))));
      }
    }
    return new Version(0, Map.of());
  }

  private NavigableSet<String> versions(Store store) throws IOException {
    return RunFolder.startingWith(new TreeSet<>(store.fileNames(folder)), MARKS);
  }

  private static long numberOf(String name) {
    return Long.parseLong(name.substring(MARKS.length(), name.lastIndexOf('.')));
  }
}
