package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.value.ColumnPair;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One worker's view of a run's ledger folder. */
final class FileLedger implements Ledger {
  /** Peers' marks cost a listing, so they are read no more often than this. */
  private static final long MARKS_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Planned(StoredRun run, SliceBoard board) {}

  private final Stores stores;
  private final FileRegistration.Hold hold;
  private final RunFolder folder;
  private final Threads threads;
  private final long takeOverTime;
  private final AtomicLong marksDue = new AtomicLong(System.nanoTime());
  private final AtomicReference<@Nullable Planned> planned = new AtomicReference<>();
  private volatile RunFolder.@Nullable Result result;
  private volatile String note = "";

  FileLedger(Stores stores, FileRegistration.Hold hold, Threads threads, Duration patience) {
    this.stores = stores;
    this.hold = hold;
    this.folder = hold.folder();
    this.threads = threads;
    this.takeOverTime = System.nanoTime() + patience.toNanos();
  }

  @Override
  public RunRecord record() {
    return stores.with(
        FolderDestination.READING,
        store -> {
          RunState state = hold.state(store);
          if (!state.has(RunFolder.PLAN)) {
            return new RunRecord(hold.runKey(), null, 0, 0, Counts.ZERO, null, null);
          }
          Planned run = planned.get() == null ? load(store) : planned();
          RunPlan plan = run.run.plan().plan();
          if (state.has(RunFolder.RESULT)) {
            RunFolder.Result known =
                result == null
                    ? folder.get(store, RunFolder.RESULT, RunFolder.Result.class)
                    : result;
            result = known;
            int slices = run.run.plan().slices().size();
            return new RunRecord(
                hold.runKey(),
                plan,
                slices,
                slices,
                known.counts(),
                state.isFinished() ? known.finishedBy() : null,
                null);
          }
          run.board.observe(state);
          heedPeers(store, state, run.board);
          String failure = RunState.failureName(hold.attempt());
          return run.board.record(
              hold.runKey(),
              plan,
              state.has(failure) ? folder.get(store, failure, RunRecord.Verdict.class) : null);
        });
  }

  @Override
  public List<TableCounts> tables() {
    RunFolder.Result known = result;
    return known == null ? planned().board.tables(planned().run.plan().plan()) : known.tables();
  }

  @Override
  public List<Slice> slices() {
    return planned().run.plan().slices();
  }

  @Override
  public List<String> supersededTags() {
    return hold.supersededTags();
  }

  @Override
  public boolean tryExclusively(Runnable action) {
    if (threads.worker() == 0) {
      action.run();
    }
    return threads.worker() == 0;
  }

  @Override
  public void beforeCopy() {}

  @Override
  public void storePlan(RunPlan plan, List<Slice> slices) {
    int start = folder.target().folder().isEmpty() ? 0 : folder.target().folder().length() + 1;
    StoredRun run =
        new StoredRun(
            folder,
            new RunFolder.Plan(
                RunFolder.FORMAT_VERSION,
                hold.runKey(),
                plan,
                slices,
                slices.stream()
                    .map(
                        slice ->
                            folder
                                .dataFile(plan.tables().get(slice.table()).name(), slice)
                                .substring(start))
                    .toList()));
    stores.run(
        FolderDestination.WRITING,
        store -> {
          new Publication(store, run).prepare();
          write(store, run.plan());
        });
  }

  @Override
  public Set<Integer> slicesDone() {
    return planned().board.marks().stream().map(SliceMark::slice).collect(toSet());
  }

  @Override
  public void renew(List<Slice> renewed) {
    if (renewed.isEmpty()) {
      return;
    }
    RunFolder.Plan old = planned().run.plan();
    List<Slice> slices = new ArrayList<>(old.slices());
    renewed.forEach(slice -> slices.set(slice.number(), slice));
    stores.run(
        FolderDestination.WRITING,
        store -> {
          write(
              store,
              new RunFolder.Plan(
                  old.formatVersion(), old.runKey(), old.plan(), slices, old.files()));
          planned.set(null);
          load(store);
        });
  }

  private void write(Store store, RunFolder.Plan plan) throws IOException {
    try (Store.Upload upload = store.upload(folder.path(RunFolder.PLAN), folder.scratch())) {
      upload.stream().write(LedgerJson.write(plan).getBytes(UTF_8));
      upload.seal();
      hold.state(store);
      upload.publish();
    }
  }

  @Override
  public void checkRowsAreThere() {
    stores.run(
        FolderDestination.READING,
        store ->
            new Publication(store, planned().run)
                .checkFilesAreThere(hold.state(store), planned().board.marks()));
  }

  @Override
  public Claim claim(IntFunction<List<ColumnPair>> columnsOfTable) {
    RunRecord record = record();
    SliceBoard board = planned().board;
    Optional<Slice> slice =
        record.copied() || record.failure() != null ? Optional.empty() : board.take();
    if (slice.isEmpty()) {
      return new Claim(record, null);
    }
    try {
      return new Claim(
          record,
          new FileSliceWriter(
              stores,
              hold,
              planned().run,
              board,
              slice.get(),
              columnsOfTable.apply(slice.get().table())));
    } catch (RuntimeException e) {
      board.giveBack(slice.get().number());
      throw e;
    }
  }

  @Override
  public RunRecord fail(Reason reason, String message, Slice slice, Rejects rejects) {
    if (record().failure() == null) {
      stores.run(
          FolderDestination.WRITING,
          store -> {
            FileRejectStore.save(
                store, planned().run, slice, rejects, RejectStore.State.RolledBack);
            folder.put(
                store,
                RunState.failureName(hold.attempt()),
                new RunRecord.Verdict(reason, message, rejects.count()));
          });
    }
    return record();
  }

  @Override
  public void afterCopy(Consumer<Rows> verify) {
    StoredRun run = planned().run;
    RunState state = stores.with(FolderDestination.READING, hold::state);
    checkRowsAreThere();
    if (!state.has(RunFolder.FINISHING) && !state.has(RunFolder.RESULT)) {
      verify.accept(
          (table, columns) ->
              new RunFiles(
                  stores,
                  run,
                  run.plan().plan().tables().get(table).name(),
                  columns,
                  run::firstPlace));
    }
    if (!state.has(RunFolder.RESULT)) {
      stores.run(
          "publishing the files",
          store -> new Publication(store, run).replaceOldFiles(hold.state(store), tables()));
    }
  }

  @Override
  public void failVerification(String message) {
    stores.run(
        FolderDestination.WRITING, store -> folder.touch(store, folder.path(RunFolder.UNVERIFIED)));
  }

  @Override
  public RunRecord succeed() {
    Counts counts = record().counts();
    stores.run(
        FolderDestination.WRITING,
        store -> {
          if (!hold.state(store).has(RunFolder.RESULT)) {
            folder.touch(store, folder.path(RunFolder.FINISHING));
            EarlierRuns.checkNotReplaced(hold.state(store));
            folder.put(
                store,
                RunFolder.RESULT,
                new RunFolder.Result(hold.attempt().owner(), counts, tables()));
          }
          note =
              new Publication(store, planned().run)
                  .conclude(hold.job())
                  .map(
                      file ->
                          "no _SUCCESS was written, since "
                              + file
                              + " belongs to a run that has not finished; finish that run, or"
                              + " remove its files")
                  .orElse("");
        });
    return record();
  }

  @Override
  public String note() {
    return note;
  }

  private Planned load(Store store) throws IOException {
    StoredRun run = new StoredRun(folder, folder.plan(store));
    SliceBoard board = new SliceBoard(run.plan().slices(), threads.worker(), threads.workers());
    readMarks(store, board);
    planned.compareAndSet(null, new Planned(run, board));
    return planned();
  }

  private void heedPeers(Store store, RunState state, SliceBoard board) throws IOException {
    long now = System.nanoTime();
    long due = marksDue.get();
    if (threads.workers() > 1
        && now - due >= 0
        && marksDue.compareAndSet(due, now + MARKS_PAUSE_NANOS)) {
      readMarks(store, board);
      marksDue.set(now + Math.max(MARKS_PAUSE_NANOS, 10 * (System.nanoTime() - now)));
      IntStream.range(0, threads.workers())
          .filter(
              worker ->
                  now - takeOverTime > 0 && !state.has(RunState.workerName(hold.attempt(), worker)))
          .forEach(board::takeOver);
    }
  }

  private void readMarks(Store store, SliceBoard board) throws IOException {
    store.fileNames(folder.marks()).forEach(name -> board.add(SliceMark.parse(name)));
  }

  private Planned planned() {
    return requireNonNull(planned.get());
  }
}
