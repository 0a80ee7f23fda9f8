package io.penstock.files.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.files.format.Format;
import io.penstock.job.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Cuts the files that one thread would take too long for, and cuts them again once they are mended.
 */
record LargeFiles(FileSelection selection, FileFindings findings, List<String> names) {
  private static final long SMALLEST_FILE = 32 << 20;
  private static final long SMALLEST_SPAN = 8 << 20;

  /** A file is large if it is this much more than one thread's share of the run. */
  private static final double UNEVEN = 1.25;

  /** The slices of one among files of so many bytes in all. */
  List<Slice.File> cut(Slice.File file, SliceSizing sizing, long allBytes) {
    if (file.size() < SMALLEST_FILE
        || (double) file.size() * sizing.threads() < UNEVEN * (double) allBytes
        || !mayCut(file)) {
      return List.of(file);
    }
    long bytes = Math.max(SMALLEST_SPAN, allBytes / sizing.slices(allBytes, allBytes));
    List<Slice.Span> spans = findings.cut(file, names, (size, end) -> size >= bytes);
    return spans.size() < 2
        ? List.of(file)
        : spans.stream().map(span -> file.only(span.under(selection.settings()))).toList();
  }

  /**
   * The spans of a file's slices in its new version, if those that are done are there unchanged.
   * Lines may be edited anywhere else, and added or removed in one place.
   */
  Optional<List<Slice.File>> cutAgain(Slice.File file, List<Slice> slices) {
    List<Slice.Span> old =
        slices.stream().map(slice -> requireNonNull(((Slice.File) slice.extent()).span())).toList();
    List<Slice.Span> spans = cutAt(file, old, old.size(), 0);
    if (!spans.isEmpty() && !fit(slices, old, spans)) {
      long added = spans.get(spans.size() - 1).end() - old.get(old.size() - 1).end();
      spans = cutAt(file, old, firstMisfit(slices, old, spans), added);
    }
    return Optional.of(spans)
        .filter(found -> fit(slices, old, found))
        .map(
            found ->
                found.stream().map(span -> file.only(span.under(selection.settings()))).toList());
  }

  /** Where the old spans began, and from one of them on so many lines later. */
  private List<Slice.Span> cutAt(Slice.File file, List<Slice.Span> old, int moved, long added) {
    Set<Long> starts =
        IntStream.range(0, old.size())
            .mapToObj(index -> old.get(index).first() + (index < moved ? 0 : added))
            .collect(toSet());
    return findings.cut(file, names, (size, end) -> starts.contains(end));
  }

  private static boolean fit(List<Slice> slices, List<Slice.Span> old, List<Slice.Span> spans) {
    return spans.size() == old.size() && firstMisfit(slices, old, spans) == old.size();
  }

  private static int firstMisfit(List<Slice> slices, List<Slice.Span> old, List<Slice.Span> spans) {
    return IntStream.range(0, old.size())
        .filter(
            index ->
                slices.get(index).isDone()
                    && (index >= spans.size()
                        || old.get(index).digest().isEmpty()
                        || !old.get(index).digest().equals(spans.get(index).digest())))
        .findFirst()
        .orElse(old.size());
  }

  /**
   * Under a key, the order of the records decides, and a new file is remembered together with all
   * its rows. Cutting text reads it once more, which pays only on a disk.
   */
  private boolean mayCut(Slice.File file) {
    return !selection.isKeyed()
        && !selection.takesOnlyNew()
        && (selection.formatOf(file.origin()).kind() == Format.Kind.TYPED
            || (selection.files().location() instanceof Location.Volume
                && !selection.job().channel().rates().limitsBytes()));
  }
}
