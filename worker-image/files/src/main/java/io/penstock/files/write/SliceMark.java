package io.penstock.files.write;

import io.penstock.job.Counts;
import java.util.stream.Stream;

/**
 * A slice whose file is whole. The mark is an empty file of this name.
 *
 * @param textColumns how many of its table's columns were text; the mark lapses once more are
 */
record SliceMark(int slice, int textColumns, long written, long dirty, long bytes) {
  static SliceMark parse(String name) {
    long[] parts =
        Stream.of(name.substring(1).split("\\.", -1)).mapToLong(Long::parseLong).toArray();
    return new SliceMark((int) parts[0], (int) parts[1], parts[2], parts[3], parts[4]);
  }

  String name() {
    return "_" + slice + "." + textColumns + "." + written + "." + dirty + "." + bytes;
  }

  Counts counts() {
    return new Counts(written, dirty, 0, bytes, 0, 0, 0);
  }
}
