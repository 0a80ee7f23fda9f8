package io.penstock.api.resolve;

import io.penstock.api.FilesSpec;
import org.jspecify.annotations.Nullable;

/**
 * One end's files, with defaults filled in.
 *
 * @param compression null where each file's name says
 * @param stateKey null unless only new files are read
 */
public record ResolvedFiles(
    String path,
    String prefix,
    FilesSpec.Format format,
    @Nullable Compression compression,
    Csv csv,
    Spelling spelling,
    @Nullable String stateKey,
    long minAgeSeconds) {
  public enum Compression {
    NONE,
    GZIP,
    BZIP2,
    ZSTD,
    SNAPPY
  }

  /** With an empty {@code quote}, no character is one. */
  public record Csv(
      char delimiter,
      String quote,
      boolean header,
      String nullValue,
      String encoding,
      int skipLines,
      boolean trim) {}

  public record Spelling(
      @Nullable String dateFormat,
      @Nullable String timestampFormat,
      char decimalSeparator,
      @Nullable Character groupingSeparator) {}
}
