package io.penstock.job;

import java.util.Locale;
import java.util.stream.Stream;

/** What a file, or each page of Parquet, is compressed with. */
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  BZIP2(".bz2"),
  ZSTD(".zst"),
  /** Only inside Parquet. */
  SNAPPY("");

  private final String extension;

  Compression(String extension) {
    this.extension = extension;
  }

  public static Compression ofName(String path) {
    return Stream.of(GZIP, BZIP2, ZSTD)
        .filter(each -> path.toLowerCase(Locale.ROOT).endsWith(each.extension))
        .findFirst()
        .orElse(NONE);
  }

  public String extension() {
    return extension;
  }
}
