package io.penstock.files.read;

import io.penstock.engine.slice.Slice;
import java.util.List;

/**
 * The file that a slice reads, as its extent has it.
 *
 * @param jsonAsText whether it is an export of format 1, whose strings hold JSON documents
 */
record FileVersion(long size, String version, boolean jsonAsText) {
  /** In place of a file that was taken out of a drop folder before it was loaded. */
  static final FileVersion GONE = new FileVersion(0, "gone", false);

  static FileVersion of(Slice slice) {
    return new FileVersion(
        Long.parseLong(slice.extent().get(0)), slice.extent().get(1), slice.extent().size() > 2);
  }

  List<String> extent() {
    return jsonAsText
        ? List.of(String.valueOf(size), version, "jsonAsText")
        : List.of(String.valueOf(size), version);
  }
}
