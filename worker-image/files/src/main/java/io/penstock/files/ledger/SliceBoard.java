package io.penstock.files.ledger;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.run.Committed;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Counts;
import java.util.HashMap;
import java.util.HashSet;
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
  /** Format 1 turned a Parquet column into text where its type could not hold a value. */
  private static final String TEXT = "_text.";

  /**
   * A slice whose file is whole. The mark is an empty file of this name.
   *
   * @param textColumns how many of its table's columns were text; the mark has lapsed if more are
   */
  record Mark(int slice, int textColumns, Counts counts, long digest) {
    static Mark parse(String name) {
      long[] parts =
          Stream.of(name.substring(1).split("\\.", -1)).mapToLong(Long::parseLong).toArray();
      return new Mark(
          (int) parts[0],
          (int) parts[1],
          Counts.ofRows(parts[2], parts[3], parts.length > 6 ? parts[6] : 0)
              .plus(Counts.ofBytes(parts[4])),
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
          + "."
          + digest
          + "."
          + counts.skipped();
    }
  }

  private final List<Slice> slices;
  private final int workers;

  private final Map<Integer, Slice.Result> done = new HashMap<>();
  private final Set<Integer> held = new HashSet<>();
  private final Set<Integer> ownWorkers = new HashSet<>();
  private final NavigableSet<Integer> free = new TreeSet<>();
  private final NavigableSet<String> textNames;
  private Counts counts = Counts.ZERO;

  SliceBoard(List<Slice> slices, Threads threads, NavigableSet<String> namesOfTheRun) {
    this.textNames = RunFolder.startingWith(namesOfTheRun, TEXT);
    this.slices = slices;
    this.workers = threads.workers();
    takeOver(threads.worker());
  }

  /** Adds a worker's slices to this one's. Should both write one, the file is just replaced. */
  synchronized void takeOver(int worker) {
    if (ownWorkers.add(worker)) {
      slices.stream()
          .map(Slice::number)
          .filter(number -> number % workers == worker && !done.containsKey(number))
          .forEach(free::add);
    }
  }

  synchronized void add(Mark mark) {
    if (takes(mark)) {
      done.put(mark.slice, new Slice.Result(mark.counts, mark.digest));
      counts = counts.plus(mark.counts);
      free.remove(mark.slice);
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
}
