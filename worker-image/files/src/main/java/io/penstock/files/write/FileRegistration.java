package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.spi.RejectStore;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Reason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Makes an attempt the owner of its run. A store has no locks, so the first worker alone registers,
 * plans and finishes, and the others wait for it.
 */
record FileRegistration(Stores stores, FileTarget target, Attempt attempt, int worker) {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final int ATTEMPTS_TO_END = 10;
  private static final int MOST_UNDER_WAY = 256;

  /** A registered attempt's hold on its run. */
  record Hold(
      RunIdentity job,
      RunFolder folder,
      String runKey,
      Attempt attempt,
      List<String> supersededTags) {
    /** Reads the run's state, and fails if it is no longer this attempt's to change. */
    RunState state(Store store) throws IOException {
      RunState state = folder.state(store);
      if (!state.isOwnedBy(attempt) && !state.isFinished()) {
        throw Failure.superseded();
      }
      return state;
    }
  }

  Hold register(RunIdentity run) {
    if (run.runKey() != null) {
      return register(run, run.runKey());
    }
    return stores.with(
        "opening the ledger",
        store -> {
          try (FolderLock unused =
              new FolderLock(store, target.ledgerFolder(), run.jobId(), attempt.tag())) {
            return register(run, unfinishedOrNewKey(store, run));
          }
        });
  }

  private Hold register(RunIdentity run, String runKey) {
    RunFolder folder = RunFolder.of(target, run, runKey);
    for (Instant deadline = Instant.now().plus(LONGEST_WAIT);
        Instant.now().isBefore(deadline);
        LockSupport.parkNanos(PAUSE.toNanos())) {
      Optional<RunState> joined =
          stores.with("opening the ledger", store -> join(store, run, runKey, folder));
      if (joined.isPresent()) {
        List<String> tags = joined.get().tags();
        return new Hold(
            run,
            folder,
            runKey,
            attempt,
            tags.stream()
                .skip(Math.max(0, tags.size() - ATTEMPTS_TO_END))
                .filter(tag -> !tag.equals(attempt.tag()))
                .toList());
      }
    }
    throw new Failure(
        Reason.LedgerUnavailable,
        Failure.Kind.TRANSIENT,
        "the job's first pod, which plans the files, has not started in "
            + LONGEST_WAIT.toMinutes()
            + " minutes; look at why, and whether all pods can mount the volume at once");
  }

  private String unfinishedOrNewKey(Store store, RunIdentity run) throws IOException {
    Optional<String> latest = RunFolder.latestKey(store, target, run);
    return latest.isPresent() && RunFolder.of(target, run, latest.get()).state(store).goesOn()
        ? latest.get()
        : Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
  }

  /** Empty while the first worker has not made way. */
  private Optional<RunState> join(Store store, RunIdentity run, String runKey, RunFolder folder)
      throws IOException {
    RunState state = folder.state(store);
    if (state.isFinished()) {
      return Optional.of(state);
    }
    if (state.hasPassed(attempt)) {
      throw Failure.superseded();
    }
    if (!state.has(RunState.workerName(attempt, 0))) {
      if (worker > 0) {
        return Optional.empty();
      }
      store.put(RunFolder.latest(target, run), runKey.getBytes(UTF_8), folder.scratch());
      if (!state.isOwnedBy(attempt)) {
        folder.touch(store, folder.path(state.nextAttemptName(attempt)));
      }
      // A worker checks its attempt after it begins an upload and before it publishes, so none of
      // theirs gets past this.
      folder.discardUploads(store);
      if (state.has(RunFolder.PLAN)) {
        discardSlicesUnderWay(store, new StoredRun(folder, folder.plan(store)));
      }
      forgetFailures(store, folder);
    }
    folder.touch(store, folder.path(RunState.workerName(attempt, worker)));
    return Optional.of(state);
  }

  /** Slices are taken in order, so those under way were among the first without a mark. */
  private static void discardSlicesUnderWay(Store store, StoredRun run) throws IOException {
    Set<Integer> done =
        store.fileNames(run.folder().marks()).stream()
            .map(name -> SliceMark.parse(name).slice())
            .collect(toSet());
    for (int slice :
        IntStream.range(0, run.plan().slices().size())
            .filter(number -> !done.contains(number))
            .limit(MOST_UNDER_WAY)
            .toArray()) {
      store.discardUploadsOf(run.firstPlace(slice));
    }
  }

  /** Slices that were rolled back are read again, and so are all if no row arrived. */
  private static void forgetFailures(Store store, RunFolder folder) throws IOException {
    List<String> marks = store.fileNames(folder.marks());
    boolean nothingArrived =
        marks.stream().allMatch(name -> SliceMark.parse(name).written() == 0)
            && !folder.state(store).has(RunFolder.FINISHING);
    for (String name : nothingArrived ? marks : List.<String>of()) {
      store.delete(Store.join(folder.marks(), name));
    }
    for (String name : store.fileNames(folder.rejectsFolder())) {
      if (nothingArrived || name.contains(RejectStore.State.RolledBack.name())) {
        store.delete(Store.join(folder.rejectsFolder(), name));
      }
    }
  }
}
