package io.penstock.files.write;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.run.TableCounts;
import io.penstock.files.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The other runs whose files an Overwrite replaces: those with its prefix, in its folders. Only
 * their plans say which files are Penstock's.
 */
final class EarlierRuns {
  /** In the ledger's folder, so that one listing tells which runs need no more looking at. */
  private static final String CLEARED = "_cleared.";

  /** Without a readable plan, its files are known by their names. */
  private record Earlier(
      RunFolder folder, RunFolder.@Nullable Plan plan, RunState state, List<String> files) {}

  private final Store store;
  private final StoredRun own;
  private final List<Earlier> runs = new ArrayList<>();

  EarlierRuns(Store store, StoredRun own, List<String> dataFolders) throws IOException {
    this.store = store;
    this.own = own;
    FileTarget target = own.folder().target();
    Predicate<String> ofThisPrefix = own.folder().dataFileNames();
    Set<String> folders = Set.copyOf(dataFolders);
    Set<String> names =
        store.list(target.ledgerFolder(), "").stream().map(Store.Entry::name).collect(toSet());
    for (String name :
        names.stream().filter(each -> each.matches("_\\p{XDigit}{16}")).sorted().toList()) {
      RunFolder other = new RunFolder(target, name.substring(1));
      if (!other.id().equals(own.folder().id()) && !names.contains(CLEARED + other.id())) {
        add(
            other,
            dataFolders,
            path ->
                folders.contains(Store.parentOf(path))
                    && ofThisPrefix.test(FilenameUtils.getName(path)));
      }
    }
  }

  private void add(RunFolder folder, List<String> dataFolders, Predicate<String> replaced)
      throws IOException {
    RunState state = folder.state(store);
    if (!state.has(RunFolder.PLAN)) {
      return;
    }
    RunFolder.Plan plan = folder.readablePlan(store).orElse(null);
    List<String> files =
        new ArrayList<>(plan == null ? List.of() : new StoredRun(folder, plan).files());
    for (String each : plan == null ? dataFolders : List.<String>of()) {
      store.fileNames(each).stream()
          .filter(name -> name.contains(folder.id()))
          .forEach(name -> files.add(Store.join(each, name)));
    }
    files.removeIf(replaced.negate());
    if (!files.isEmpty()) {
      runs.add(new Earlier(folder, plan, state, files));
    }
  }

  /** The tables for which a finished run wrote rows. */
  Set<String> tablesWithRows() throws IOException {
    Set<String> tables = new HashSet<>();
    for (Earlier earlier : runs) {
      RunFolder folder = earlier.folder;
      RunFolder.Plan plan = earlier.plan;
      if (plan != null
          && earlier.state.has(RunFolder.RESULT)
          && !earlier.state.has(RunFolder.REPLACED)) {
        List<TableCounts> counts =
            folder.get(store, RunFolder.RESULT, RunFolder.Result.class).tables();
        IntStream.range(0, counts.size())
            .filter(table -> counts.get(table).written() > 0)
            .forEach(table -> tables.add(plan.plan().tables().get(table).name()));
      }
    }
    return tables;
  }

  /**
   * Of two Overwrites at once, at least one sees the other's mark before it deletes, so they never
   * delete each other's files.
   */
  void remove() throws IOException {
    for (Earlier earlier : runs) {
      own.folder().touch(store, earlier.folder.path(RunFolder.REPLACED));
    }
    checkNotReplaced(own.folder().state(store));
    for (Earlier earlier : runs) {
      RunFolder folder = earlier.folder;
      folder.discardUploads(store);
      for (String name : store.fileNames(folder.staging())) {
        store.delete(Store.join(folder.staging(), name));
      }
      for (String path : StoredRun.existing(store, earlier.files)) {
        store.delete(path);
      }
      if (earlier.plan != null && earlier.files.size() == earlier.plan.files().size()) {
        own.folder()
            .touch(store, Store.join(folder.target().ledgerFolder(), CLEARED + folder.id()));
      }
    }
  }

  static void checkNotReplaced(RunState state) {
    if (state.has(RunFolder.REPLACED)) {
      throw Failure.destinationChanged("a later run has replaced this run's files");
    }
  }
}
