package io.penstock.engine.ledger.keyvalue;

import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.KeyValues;
import io.penstock.engine.throttle.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A run's plan and slices as one attempt found them, and the marks that its workers have added. A
 * slice's mark is first the index of the worker that has claimed it, and then its result.
 */
final class Generation {
  /** Listing the marks takes a time that grows with their number. */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  /** How old the knowledge of peers' marks may be. */
  enum Age {
    RECENT,
    PRESENT
  }

  private final KeyValues store;
  private final String id;
  private final String prefix;
  private final RunPlan plan;
  private final Threads threads;
  private final List<Slice> slices;
  private final Set<Integer> ofPeers = new HashSet<>();
  private final Set<Integer> held = new HashSet<>();
  private long listingDue = System.nanoTime();

  /** Whether a mark may be there that it does not know of, though it has no peers. */
  private boolean inDoubt = true;

  private Generation(
      KeyValues store,
      String run,
      String id,
      RunPlan plan,
      List<Slice> slices,
      WorkerContext context) {
    this.store = store;
    this.id = id;
    this.prefix = prefixOf(run, id);
    this.plan = plan;
    this.slices = new ArrayList<>(slices);
    this.threads = context.threads();
  }

  static Generation write(
      KeyValues store, String run, RunPlan plan, List<Slice> slices, WorkerContext context) {
    Generation next =
        new Generation(
            store,
            run,
            Long.toHexString(ThreadLocalRandom.current().nextLong()),
            plan,
            slices,
            context);
    store.replace(
        next.prefix + "plan",
        KeyValues.Entry.ABSENT,
        Json.write(
            Json.object(
                "plan",
                StoredPlan.of(plan),
                "slices",
                slices.stream().map(StoredPlan::of).toList())));
    return next;
  }

  static Optional<Generation> read(KeyValues store, String run, String id, WorkerContext context) {
    return Optional.of(store.get(prefixOf(run, id) + "plan").value())
        .filter(json -> !json.isEmpty())
        .map(
            json ->
                Json.read(
                    json,
                    stored ->
                        new Generation(
                            store,
                            run,
                            id,
                            StoredPlan.plan(stored.required("plan")),
                            Json.list(stored, "slices", StoredPlan::slice),
                            context)));
  }

  String id() {
    return id;
  }

  RunPlan plan() {
    return plan;
  }

  synchronized boolean hasSlices() {
    return !slices.isEmpty();
  }

  synchronized List<Slice> slices() {
    list(Age.PRESENT);
    return List.copyOf(slices);
  }

  synchronized Committed committed(Age age) {
    list(age);
    return slices.stream()
        .flatMap(slice -> Stream.ofNullable(slice.result()))
        .map(result -> new Committed(1, result.counts()))
        .reduce(Committed.NONE, Committed::plus);
  }

  /**
   * The first slice of the current wave that is before some end, and neither done nor another's.
   */
  synchronized Optional<Slice> take(int before) {
    list(Age.RECENT);
    List<Slice> undone = slices.stream().filter(slice -> !slice.isDone()).toList();
    int end = undone.isEmpty() ? 0 : Math.min(before, plan.endOfWave(undone.get(0).number()));
    String own = String.valueOf(threads.worker());
    for (Slice slice : undone) {
      int number = slice.number();
      if (number >= end || held.contains(number) || ofPeers.contains(number)) {
        continue;
      }
      if (threads.workers() == 1
          || store.update(keyOf(number), mark -> mark.isEmpty() ? own : mark).equals(own)) {
        held.add(number);
        return Optional.of(slice);
      }
      ofPeers.add(number);
    }
    return Optional.empty();
  }

  void mark(Slice done) {
    boolean stored = false;
    try {
      store.put(keyOf(done.number()), Json.write(StoredPlan.of(done)));
      stored = true;
    } finally {
      synchronized (this) {
        if (stored) {
          slices.set(done.number(), done);
        } else {
          inDoubt = true;
        }
      }
    }
  }

  /** It stays this worker's, for any of its threads. */
  synchronized void release(int slice) {
    held.remove(slice);
  }

  void delete() {
    store.deleteAll(prefix);
  }

  private void list(Age age) {
    if (!slices.isEmpty()
        && (age == Age.PRESENT
            || inDoubt
            || (threads.workers() > 1 && System.nanoTime() - listingDue >= 0))) {
      long began = System.nanoTime();
      store.list(prefix + "slice/").values().stream()
          .filter(mark -> mark.startsWith("{"))
          .map(mark -> Json.read(mark, StoredPlan::slice))
          .forEach(slice -> slices.set(slice.number(), slice));
      inDoubt = false;
      listingDue = System.nanoTime() + Math.max(PAUSE_NANOS, 10 * (System.nanoTime() - began));
    }
  }

  private String keyOf(int slice) {
    return prefix + "slice/" + slice;
  }

  private static String prefixOf(String run, String id) {
    return "slices/" + run + "/" + id + "/";
  }
}
