package io.penstock.engine.ledger.keyvalue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredRecord;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.KeyValues;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.RejectStore;
import io.penstock.job.Input;
import io.penstock.job.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs and slices as {@link KeyValues}, whose keys are a stored format. A run's entry holds its
 * record, and names the {@link Generation} of its slices. A new owner or plan starts another
 * generation, which fences off the marks that earlier attempts still write. The first worker alone
 * takes the steps that need a lock.
 */
public final class KeyValueLedger implements LedgerStore {
  /** Before the key of a job's latest run, since that may be empty. */
  private static final String KEY = "key:";

  /**
   * How long a run's only worker trusts its entry. It may be superseded right after any look, so
   * most need not be fresh.
   */
  private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final KeyValues store;
  private final WorkerContext context;
  private final StateDocument document;
  private final Map<String, Generation> generations = new ConcurrentHashMap<>();
  private volatile KeyValues.@Nullable Entry latestSeen;
  private final Map<String, Stored> seen = new ConcurrentHashMap<>();

  /** The generation is null until the run has a plan. */
  private record Stored(
      KeyValues.Entry entry, RunRecord record, @Nullable Generation generation, long nanos) {
    /** The slices have the counts for as long as they are there. */
    RunRecord counted(Generation.Age age) {
      return generation == null || record.isFinished() || !generation.hasSlices()
          ? record
          : record.with(draft -> draft.committed = generation.committed(age));
    }
  }

  public KeyValueLedger(KeyValues store, WorkerContext context) {
    this.store = store;
    this.context = context;
    this.document = new StateDocument(store, context.stateId());
  }

  /** As {@link StateDocument#epoch}. */
  public long epoch() {
    return document.epoch();
  }

  /**
   * Makes a run the only one that may add to the job's state, once the run that was has been
   * settled.
   */
  public void takeTurn(String run, Consumer<String> settle) {
    if (context.stateId() != null) {
      store.update(
          "turn/" + context.stateId(),
          before -> {
            if (!before.isEmpty() && !before.equals(run)) {
              settle.accept(before);
            }
            return run;
          });
    }
  }

  /**
   * For a run that is never taken back from now on, since its success and its marks cannot be
   * stored together.
   */
  public void rememberMarks(String run, RunPlan plan) {
    atomically(
        () ->
            Stream.concat(
                    plan.tables().stream().flatMap(table -> table.marks().stream()),
                    slices(run).stream().flatMap(slice -> slice.loads().stream()))
                .forEach(mark -> state().remember(run, mark)));
  }

  @Override
  public void open() {
    store.open();
  }

  @Override
  public <T> Optional<T> tryLock(Lock lock, String id, Supplier<T> work) {
    return context.threads().worker() > 0 ? Optional.empty() : Optional.of(work.get());
  }

  /** Only the changes to the job's state wait for its end, and take effect together. */
  @Override
  public void atomically(Runnable work) {
    document.together(work);
  }

  @Override
  public Optional<String> latestKey() {
    KeyValues.Entry latest = store.get(latest());
    latestSeen = latest;
    return Optional.of(latest.value())
        .filter(value -> !value.isEmpty())
        .map(value -> value.substring(KEY.length()));
  }

  @Override
  public Map<String, RunRecord> runs() {
    Map<String, RunRecord> runs = new HashMap<>();
    store
        .list(keyOf(""))
        .forEach(
            (key, value) ->
                runs.put(
                    key.substring(keyOf("").length()),
                    Json.read(value, node -> StoredRecord.read(node.required("record")))));
    return runs;
  }

  @Override
  public void delete(String run) {
    Optional<Generation> generation = generationOf(run);
    store.put(keyOf(run), "");
    seen.remove(run);
    generation.ifPresent(Generation::delete);
  }

  /** Of two commands that have seen the same latest run, only one starts the next. */
  @Override
  public void create(RunRecord record) {
    KeyValues.Entry before = latestSeen;
    String key = keyOf(context.runId(record.key()));
    // The key of a run that was deleted has a version.
    KeyValues.Entry vacancy = store.get(key);
    boolean created = vacancy.value().isEmpty() && store.replace(key, vacancy, write(record, null));
    if (created && (before == null || context.runKey() != null)) {
      store.put(latest(), KEY + record.key());
    } else if (!created || !store.replace(latest(), requireNonNull(before), KEY + record.key())) {
      throw new Failure(
          Reason.LockConflict,
          Failure.Kind.INTERRUPTED,
          "another run of this job has just started");
    }
  }

  @Override
  public Optional<RunRecord> read(String run) {
    return load(run)
        .map(
            stored ->
                stored.counted(
                    stored.record.isOwnedBy(context.attempt())
                        ? Generation.Age.RECENT
                        : Generation.Age.PRESENT));
  }

  @Override
  public RunRecord update(String run, UnaryOperator<RunRecord> change) {
    while (true) {
      Stored stored = load(run).orElseThrow(Json::damaged);
      RunRecord before =
          stored.counted(isAloneIn(stored) ? Generation.Age.RECENT : Generation.Age.PRESENT);
      RunRecord after = change.apply(before);
      Generation old = stored.generation;
      boolean fences = old != null && old.hasSlices() && !after.owner().equals(before.owner());
      if (after.equals(before)
          || replace(
              run,
              stored,
              after,
              fences
                  ? Generation.write(store, run, requireNonNull(old).plan(), old.slices(), context)
                  : old)) {
        return after;
      }
    }
  }

  @Override
  public Optional<RunPlan> plan(String run) {
    return generationOf(run).map(Generation::plan);
  }

  @Override
  public List<Slice> slices(String run) {
    return generationOf(run).map(Generation::slices).orElse(List.of());
  }

  @Override
  public void putPlan(String run, RunPlan plan, List<Slice> slices, Runnable fence) {
    while (true) {
      Stored stored = load(run).orElseThrow(Json::damaged);
      fence.run();
      if (replace(
          run, stored, stored.record, Generation.write(store, run, plan, slices, context))) {
        return;
      }
    }
  }

  @Override
  public Optional<Claim> claim(String run, RunPlan plan, int before) {
    return load(run)
        .filter(stored -> stored.record.isOwnedBy(context.attempt()))
        .map(Stored::generation)
        .flatMap(
            generation ->
                generation.take(before).map(slice -> new HeldSlice(run, generation, slice)));
  }

  @Override
  public RejectStore rejects(String run) {
    return new RejectPages(store, "rejects/" + run + "/");
  }

  @Override
  public JobState state() {
    return context.stateId() != null && context.job().source() instanceof Input.Files
        ? new LoadedFiles(store, "loaded/" + context.stateId() + "/")
        : document;
  }

  private String latest() {
    return "latest/" + context.jobId();
  }

  private static String keyOf(String run) {
    return "run/" + run;
  }

  private static String write(RunRecord record, @Nullable Generation generation) {
    return "{\"generation\":\""
        + (generation == null ? "" : generation.id())
        + "\",\"record\":"
        + StoredRecord.write(record)
        + "}";
  }

  private Optional<Generation> generationOf(String run) {
    return load(run).map(Stored::generation);
  }

  private boolean isAloneIn(Stored run) {
    return context.threads().workers() == 1 && run.record.isOwnedBy(context.attempt());
  }

  private Optional<Stored> load(String run) {
    return Optional.ofNullable(seen.get(run))
        .filter(stored -> isAloneIn(stored) && System.nanoTime() - stored.nanos < TRUSTED_NANOS)
        .or(() -> fetch(run).map(stored -> see(run, stored)));
  }

  private Stored see(String run, Stored stored) {
    return seen.merge(
        run, stored, (old, fresh) -> old.entry.version() > fresh.entry.version() ? old : fresh);
  }

  private Optional<Stored> fetch(String run) {
    long began = System.nanoTime();
    for (KeyValues.Entry entry = store.get(keyOf(run)); !entry.value().isEmpty(); ) {
      JsonNode json = Json.read(entry.value(), node -> node);
      RunRecord record =
          Json.read(entry.value(), node -> StoredRecord.read(node.required("record")));
      String id = json.path("generation").asText();
      Generation generation =
          id.isEmpty()
              ? null
              : generations.compute(
                  run,
                  (same, known) ->
                      known != null && known.id().equals(id)
                          ? known
                          : Generation.read(store, run, id, context).orElse(null));
      if (id.isEmpty() || generation != null) {
        return Optional.of(new Stored(entry, record, generation, began));
      }
      // It is deleted once the run's entry names the next.
      KeyValues.Entry now = store.get(keyOf(run));
      if (now.equals(entry)) {
        throw Json.damaged();
      }
      entry = now;
    }
    return Optional.empty();
  }

  /** A generation that may have lost is left, since it may also have won. */
  private boolean replace(
      String run, Stored before, RunRecord record, @Nullable Generation generation) {
    String value = write(record, generation);
    long began = System.nanoTime();
    seen.remove(run);
    boolean replaced = store.replace(keyOf(run), before.entry, value);
    if (replaced) {
      see(
          run,
          new Stored(
              new KeyValues.Entry(value, before.entry.version() + 1), record, generation, began));
    }
    if (replaced && generation != null && !generation.equals(before.generation)) {
      generations.put(run, generation);
      Optional.ofNullable(before.generation).ifPresent(Generation::delete);
    }
    return replaced;
  }

  private final class HeldSlice implements Claim {
    private final String run;
    private final Generation generation;
    private final Slice slice;
    private Slice.@Nullable Result result;
    private boolean closed;

    HeldSlice(String run, Generation generation, Slice slice) {
      this.run = run;
      this.generation = generation;
      this.slice = slice;
    }

    @Override
    public Slice slice() {
      return slice;
    }

    @Override
    public RunRecord prepare(Slice.Result newResult) {
      result = newResult;
      // Only a look after the rows were written shows that a later attempt will know of them.
      return fetch(run)
          .orElseThrow(Json::damaged)
          .counted(Generation.Age.RECENT)
          .with(
              draft ->
                  draft.committed = draft.committed.plus(new Committed(1, newResult.counts())));
    }

    @Override
    public void commit() {
      generation.mark(slice.with(requireNonNull(result)));
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        generation.release(slice.number());
      }
    }
  }
}
