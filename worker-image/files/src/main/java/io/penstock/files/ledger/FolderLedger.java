package io.penstock.files.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.ledger.format.StoredRecord;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.TableWriter;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Input;
import io.penstock.job.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ThreadUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs and slices as files. A store has no locks, so the first worker alone takes the steps that
 * need one.
 */
public final class FolderLedger implements LedgerStore {
  static final String READING = "reading the ledger";
  static final String WRITING = "writing the ledger";

  /** Peers' marks cost a listing, so they are read no more often than this. */
  private static final long MARKS_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Stores stores;
  private final String ledger;
  private final WorkerContext context;
  private final MarkFiles marks;
  private final AtomicLong marksDue = new AtomicLong(System.nanoTime());
  private final AtomicBoolean announced = new AtomicBoolean();

  /** That of the worker's own run, once its slices stay as they are. */
  private final Map<String, SliceBoard> boards = new ConcurrentHashMap<>();

  /** A version never changes, so the latest that was read is kept. */
  private volatile Map.@Nullable Entry<String, RunRecord> latest;

  /** From then on, the slices of a worker that has not shown up are taken over. */
  private volatile long takeOverTime;

  /** The folder is the destination's own. */
  public FolderLedger(Stores stores, String folder, WorkerContext context) {
    this.stores = stores;
    this.ledger =
        RunFolder.ledgerOf(folder, context.job().destination().location().common().ledgerPath());
    this.context = context;
    this.marks = new MarkFiles(stores, ledger, String.valueOf(context.stateId()));
  }

  public RunFolder folder(String run) {
    return new RunFolder(ledger, run);
  }

  /** The positions of a table's columns that a run of format 1 has turned into text. */
  public Set<Integer> textColumns(String run, int table) {
    return Optional.ofNullable(boards.get(run))
        .map(board -> board.textColumns(table))
        .orElse(Set.of());
  }

  @Override
  public <T> Optional<T> tryLock(Lock lock, String id, Supplier<T> work) {
    if (context.threads().worker() > 0) {
      return Optional.empty();
    }
    // Only commands that name no run must agree on which is the latest.
    if (lock == Lock.RUN || context.runKey() != null) {
      return Optional.of(work.get());
    }
    return stores.with(
        "opening the ledger",
        store -> {
          try (FolderLock unused = new FolderLock(store, ledger, id, context.attempt().tag())) {
            return Optional.of(work.get());
          }
        });
  }

  @Override
  public Optional<String> latestKey() {
    return stores.with(
        READING,
        store ->
            store.stat(latestPath()).isEmpty()
                ? Optional.empty()
                : Optional.of(new String(store.get(latestPath()), UTF_8)));
  }

  @Override
  public Map<String, RunRecord> runs() {
    Map<String, RunRecord> runs = new HashMap<>();
    stores.run(
        READING,
        store -> {
          for (String run : RunFolder.all(store, ledger).keySet()) {
            Optional<RunRecord> record = folder(run).record(store, folder(run).names(store));
            if (record.isPresent()) {
              Committed counts =
                  record.get().isFinished()
                      ? record.get().committed()
                      : board(store, run).committed();
              runs.put(run, record.get().with(draft -> draft.committed = counts));
            }
          }
        });
    return runs;
  }

  @Override
  public void delete(String run) {
    stores.run(WRITING, folder(run)::delete);
  }

  @Override
  public void create(RunRecord record) {
    RunFolder folder = folder(context.runId(record.key()));
    stores.run(
        WRITING,
        store -> {
          store.put(latestPath(), record.key().getBytes(UTF_8), folder.scratch());
          if (!append(store, folder, new TreeSet<>(), record)) {
            throw new Failure(
                Reason.LockConflict,
                Failure.Kind.INTERRUPTED,
                "another command has just started the same run");
          }
        });
  }

  @Override
  public Optional<RunRecord> read(String run) {
    return stores.with(
        READING,
        store -> {
          NavigableSet<String> names = folder(run).names(store);
          RunRecord record = record(store, folder(run), names).orElse(null);
          if (record == null
              || record.isFinished()
              || !record.isPlanned()
              || !record.isOwnedBy(context.attempt())) {
            return Optional.ofNullable(record);
          }
          if (!boards.containsKey(run) && !record.steps().contains(RunRecord.RECOVERING)) {
            takeOverTime = System.nanoTime() + context.stallTimeout().toNanos();
            boards.putIfAbsent(run, board(store, run));
          }
          if (!boards.containsKey(run) && context.threads().worker() > 0) {
            return Optional.of(record);
          }
          SliceBoard board = board(store, run);
          heedPeers(store, folder(run), names, board);
          return Optional.of(record.with(draft -> draft.committed = board.committed()));
        });
  }

  @Override
  public RunRecord update(String run, UnaryOperator<RunRecord> change) {
    return stores.with(
        WRITING,
        store -> {
          while (true) {
            NavigableSet<String> names = folder(run).names(store);
            RunRecord before = record(store, folder(run), names).orElseThrow(Json::damaged);
            RunRecord after = change.apply(before);
            if (after.equals(before) || append(store, folder(run), names, after)) {
              return after;
            }
          }
        });
  }

  @Override
  public Optional<RunPlan> plan(String run) {
    return stores.with(READING, folder(run)::plan);
  }

  @Override
  public List<Slice> slices(String run) {
    return stores.with(READING, store -> board(store, run).slices());
  }

  /**
   * The upload begins before the fence, so an attempt that takes over after it still discards the
   * upload.
   */
  @Override
  public void putPlan(String run, RunPlan plan, List<Slice> slices, Runnable fence) {
    RunFolder folder = folder(run);
    Set<Integer> done = slices.stream().filter(Slice::isDone).map(Slice::number).collect(toSet());
    stores.run(
        WRITING,
        store -> {
          try (Store.Upload upload = store.upload(folder.path(RunFolder.PLAN), folder.scratch())) {
            upload.stream()
                .write(
                    Json.write(
                            Json.object(
                                "formatVersion",
                                StoredRecord.FORMAT,
                                "plan",
                                StoredPlan.of(plan),
                                "slices",
                                slices.stream()
                                    .map(slice -> StoredPlan.of(slice.with(null)))
                                    .toList()))
                        .getBytes(UTF_8));
            upload.seal();
            fence.run();
            upload.publish();
          }
          for (String name : store.fileNames(folder.marks())) {
            if (!done.contains(SliceBoard.Mark.parse(name).slice())) {
              store.delete(Store.join(folder.marks(), name));
            }
          }
        });
  }

  @Override
  public Optional<Claim> claim(String run, RunPlan plan, int before) {
    if (context.threads().workers() > 1 && !announced.getAndSet(true)) {
      stores.run(
          WRITING,
          store ->
              folder(run).touch(store, folder(run).path(workerName(context.threads().worker()))));
    }
    if (!boards.containsKey(run)) {
      read(run);
    }
    return Optional.ofNullable(boards.get(run))
        .flatMap(board -> board.take(before).map(slice -> new HeldSlice(run, board, slice)));
  }

  @Override
  public RejectStore rejects(String run) {
    return new RejectFiles(stores, folder(run));
  }

  @Override
  public JobState state() {
    return context.job().source() instanceof Input.Files ? loadedFiles() : marks;
  }

  public StateFiles loadedFiles() {
    return new StateFiles(stores, ledger, context.stateId());
  }

  public MarkFiles marks() {
    return marks;
  }

  private String latestPath() {
    return Store.join(ledger, "_latest." + context.jobId());
  }

  private String workerName(int worker) {
    return "_worker." + context.attempt().tag() + "." + worker;
  }

  private Optional<RunRecord> record(Store store, RunFolder folder, NavigableSet<String> names)
      throws IOException {
    String version =
        folder.path(requireNonNullElse(names.floor(RunFolder.RECORD + Character.MAX_VALUE), ""));
    Map.Entry<String, RunRecord> known = latest;
    if (known != null && known.getKey().equals(version) && version.endsWith(".json")) {
      return Optional.of(known.getValue());
    }
    Optional<RunRecord> record = folder.record(store, names);
    record.ifPresent(each -> latest = Map.entry(version, each));
    return record;
  }

  /**
   * Adds a version, and takes it back if another has appeared since some names were listed. Of two
   * at once, at least one sees the other.
   */
  private boolean append(
      Store store, RunFolder folder, NavigableSet<String> before, RunRecord record)
      throws IOException {
    String name = RunFolder.nextVersion(before, record.owner());
    store.put(folder.path(name), StoredRecord.write(record).getBytes(UTF_8), folder.scratch());
    if (RunFolder.startingWith(folder.names(store), RunFolder.RECORD).stream()
        .allMatch(each -> each.equals(name) || before.contains(each))) {
      latest = Map.entry(folder.path(name), record);
      return true;
    }
    store.delete(folder.path(name));
    ThreadUtils.sleepQuietly(Duration.ofMillis(ThreadLocalRandom.current().nextInt(200)));
    return false;
  }

  private SliceBoard board(Store store, String run) throws IOException {
    SliceBoard board = boards.get(run);
    if (board == null) {
      board =
          new SliceBoard(
              folder(run)
                  .fromPlan(store, stored -> Json.list(stored, "slices", StoredPlan::slice))
                  .orElse(List.of()),
              context.threads(),
              folder(run).names(store));
      readMarks(store, folder(run), board);
    }
    return board;
  }

  private void heedPeers(Store store, RunFolder folder, Set<String> names, SliceBoard board)
      throws IOException {
    long now = System.nanoTime();
    long due = marksDue.get();
    if (context.threads().workers() > 1
        && now - due >= 0
        && marksDue.compareAndSet(due, now + MARKS_PAUSE_NANOS)) {
      readMarks(store, folder, board);
      marksDue.set(now + Math.max(MARKS_PAUSE_NANOS, 10 * (System.nanoTime() - now)));
      IntStream.range(0, context.threads().workers())
          .filter(worker -> now - takeOverTime > 0 && !names.contains(workerName(worker)))
          .forEach(board::takeOver);
    }
  }

  private static void readMarks(Store store, RunFolder folder, SliceBoard board)
      throws IOException {
    store.fileNames(folder.marks()).forEach(name -> board.add(SliceBoard.Mark.parse(name)));
  }

  /** A slice that no other thread of this worker takes. */
  private final class HeldSlice implements Claim {
    private final String run;
    private final SliceBoard board;
    private final Slice slice;

    private SliceBoard.@Nullable Mark mark;
    private boolean closed;

    HeldSlice(String run, SliceBoard board, Slice slice) {
      this.run = run;
      this.board = board;
      this.slice = slice;
    }

    @Override
    public Slice slice() {
      return slice;
    }

    @Override
    public RunRecord prepare(Slice.Result result) {
      RunRecord record = read(run).orElseThrow(Json::damaged);
      mark =
          new SliceBoard.Mark(
              slice.number(),
              board.textColumns(slice.table()).size(),
              result.counts(),
              result.digest());
      if (!board.takes(mark)) {
        throw new TableWriter.StartAgain();
      }
      return record.with(
          draft -> draft.committed = draft.committed.plus(new Committed(1, result.counts())));
    }

    @Override
    public void commit() {
      SliceBoard.Mark done = requireNonNull(mark);
      stores.run(
          WRITING, store -> folder(run).touch(store, Store.join(folder(run).marks(), done.name())));
      board.add(done);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        board.giveBack(slice.number());
      }
    }
  }
}
