package io.penstock.files.write;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.slice.Slice;
import io.penstock.job.Counts;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of a run's slices are done, and which this worker's threads hold or may take. */
final class SliceBoard {
  private final List<Slice> slices;
  private final int workers;
  private final Set<SliceMark> seen = new LinkedHashSet<>();
  private final Map<Integer, SliceMark> done = new HashMap<>();
  private final Set<Integer> held = new HashSet<>();
  private final Set<Integer> ownWorkers = new HashSet<>();
  private final NavigableSet<Integer> free = new TreeSet<>();
  private RunState state = new RunState(new TreeSet<>());
  private Counts counts = Counts.ZERO;

  /** Slices are dealt to the workers in turn. */
  SliceBoard(List<Slice> slices, int worker, int workers) {
    this.slices = slices;
    this.workers = workers;
    takeOver(worker);
  }

  /** Adds a worker's slices to this one's. Should both write one, the file is just replaced. */
  synchronized void takeOver(int worker) {
    if (ownWorkers.add(worker)) {
      recount();
    }
  }

  synchronized void observe(RunState newState) {
    if (newState.allTextColumns() > state.allTextColumns()) {
      state = newState;
      recount();
    }
  }

  synchronized void add(SliceMark mark) {
    if (seen.add(mark)) {
      count(mark);
    }
  }

  synchronized Optional<Slice> take() {
    Optional<Integer> next = Optional.ofNullable(free.pollFirst());
    next.ifPresent(held::add);
    return next.map(slices::get);
  }

  synchronized void giveBack(int slice) {
    held.remove(slice);
    if (!done.containsKey(slice)) {
      free.add(slice);
    }
  }

  synchronized Set<Integer> textColumns(int table) {
    return state.textColumns(table);
  }

  synchronized RunRecord record(String runKey, RunPlan plan, RunRecord.@Nullable Verdict failure) {
    return new RunRecord(runKey, plan, slices.size(), done.size(), counts, null, failure);
  }

  synchronized List<SliceMark> marks() {
    return done.values().stream().sorted(Comparator.comparingInt(SliceMark::slice)).toList();
  }

  synchronized List<TableCounts> tables(RunPlan plan) {
    return plan.tables().stream()
        .map(
            table -> {
              List<SliceMark> marks =
                  IntStream.range(table.firstSlice(), table.endSlice())
                      .mapToObj(done::get)
                      .filter(Objects::nonNull)
                      .toList();
              return TableCounts.of(
                  marks.size(),
                  marks.stream().map(SliceMark::counts).reduce(Counts.ZERO, Counts::plus));
            })
        .toList();
  }

  private void recount() {
    done.clear();
    counts = Counts.ZERO;
    slices.stream()
        .map(Slice::number)
        .filter(number -> ownWorkers.contains(number % workers) && !held.contains(number))
        .forEach(free::add);
    seen.forEach(this::count);
  }

  private void count(SliceMark mark) {
    if (mark.textColumns() == textColumns(slices.get(mark.slice()).table()).size()
        && done.putIfAbsent(mark.slice(), mark) == null) {
      counts = counts.plus(mark.counts());
      free.remove(mark.slice());
    }
  }
}
