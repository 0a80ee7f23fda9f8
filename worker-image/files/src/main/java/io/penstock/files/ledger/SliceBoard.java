package io.penstock.files.ledger;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.run.Committed;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Counts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Which of a run's slices are done, and which this worker's threads hold or may take. Slices are
 * dealt to the workers in turn.
 */
final class SliceBoard {
  private static final String TEXT = "_text.";

  /**
   * A slice whose file is whole. The mark is an empty file of this name.
   *
   * @param textColumns how many of its table's columns were text; the mark lapses once more are
   */
  record Mark(int slice, int textColumns, Counts counts, long digest) {
    static Mark parse(String name) {
      long[] parts =
          Stream.of(name.substring(1).split("\\.", -1)).mapToLong(Long::parseLong).toArray();
      return new Mark(
          (int) parts[0],
          (int) parts[1],
          Counts.ofRows(parts[2], parts[3], 0).plus(Counts.ofBytes(parts[4])),
          parts.length > 5 ? parts[5] : 0);
    }

    String name() {
      return "_"
          + slice
          + "."
          + textColumns
          + "."
          + counts.written()
          + "."
          + counts.dirty()
          + "."
          + counts.bytes()
          + (digest == 0 ? "" : "." + digest);
    }
  }

  private final List<Slice> slices;
  private final int workers;
  private final Set<Mark> seen = new LinkedHashSet<>();
  private final Map<Integer, Slice.Result> done = new HashMap<>();
  private final Set<Integer> held = new HashSet<>();
  private final Set<Integer> ownWorkers = new HashSet<>();
  private final NavigableSet<Integer> free = new TreeSet<>();
  private NavigableSet<String> textNames = new TreeSet<>();
  private Counts counts = Counts.ZERO;

  SliceBoard(List<Slice> slices, Threads threads) {
    this.slices = slices;
    this.workers = threads.workers();
    takeOver(threads.worker());
  }

  /**
   * Says that a format keeps a column as text, since its own type could not hold one of the values.
   */
  static String textName(int table, int column) {
    return TEXT + table + "." + column;
  }

  /** Adds a worker's slices to this one's. Should both write one, the file is just replaced. */
  synchronized void takeOver(int worker) {
    if (ownWorkers.add(worker)) {
      recount();
    }
  }

  synchronized void observe(NavigableSet<String> namesOfTheRun) {
    NavigableSet<String> now = RunFolder.startingWith(namesOfTheRun, TEXT);
    if (now.size() > textNames.size()) {
      textNames = new TreeSet<>(now);
      recount();
    }
  }

  synchronized void add(Mark mark) {
    if (seen.add(mark)) {
      count(mark);
    }
  }

  synchronized Optional<Slice> take(int before) {
    Optional<Integer> next = Optional.ofNullable(free.headSet(before, false).pollFirst());
    next.ifPresent(held::add);
    return next.map(slices::get);
  }

  synchronized void giveBack(int slice) {
    if (held.remove(slice) && !done.containsKey(slice)) {
      free.add(slice);
    }
  }

  synchronized Set<Integer> textColumns(int table) {
    String start = TEXT + table + ".";
    return RunFolder.startingWith(textNames, start).stream()
        .map(name -> Integer.valueOf(name.substring(start.length())))
        .collect(toSet());
  }

  /** Whether a mark would count. */
  synchronized boolean takes(Mark mark) {
    return mark.slice < slices.size()
        && !done.containsKey(mark.slice)
        && mark.textColumns == textColumns(slices.get(mark.slice).table()).size();
  }

  synchronized Committed committed() {
    return new Committed(done.size(), counts);
  }

  synchronized List<Slice> slices() {
    return slices.stream().map(slice -> slice.with(done.get(slice.number()))).toList();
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

  private void count(Mark mark) {
    if (takes(mark)) {
      done.put(mark.slice, new Slice.Result(mark.counts, mark.digest));
      counts = counts.plus(mark.counts);
      free.remove(mark.slice);
    }
  }
}
