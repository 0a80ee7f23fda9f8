package io.penstock.api.resolve;

import io.penstock.api.FilesSpec;
import io.penstock.job.Spelling;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One end's files, with defaults filled in.
 *
 * @param formatByName whether a source file's own name may say another format
 * @param compression null where each file's name says
 * @param stateKey null unless only new files are read
 * @param takesChangingFiles true under a minAge of zero, and otherwise null
 */
public record ResolvedFiles(
    String path,
    String prefix,
    FilesSpec.Format format,
    boolean formatByName,
    @Nullable Compression compression,
    Csv csv,
    Spelling spelling,
    @Nullable String stateKey,
    long minAgeSeconds,
    @Nullable Boolean takesChangingFiles) {
  private static final Pattern EXTENSION =
      Pattern.compile("(?is).*\\.(csv|tsv|jsonl?|ndjson|parquet)(\\.(gz|bz2|zst))?");

  /** The same for one of a source's files. */
  public ResolvedFiles of(String file) {
    FilesSpec.Format own = formatOf(file, format);
    if (!formatByName || own == format) {
      return this;
    }
    char delimiter = own == FilesSpec.Format.TSV ? '\t' : ',';
    Csv separated =
        new Csv(
            delimiter, csv.quote, csv.header, csv.nullValue, csv.encoding, csv.skipLines, csv.trim);
    return new ResolvedFiles(
        path,
        prefix,
        own,
        false,
        compression,
        separated,
        spelling,
        stateKey,
        minAgeSeconds,
        takesChangingFiles);
  }

  static FilesSpec.Format formatOf(String path, FilesSpec.Format otherwise) {
    Matcher name = EXTENSION.matcher(path);
    if (!name.matches()) {
      return otherwise;
    }
    return switch (name.group(1).toLowerCase(Locale.ROOT)) {
      case "csv" -> FilesSpec.Format.CSV;
      case "tsv" -> FilesSpec.Format.TSV;
      case "parquet" -> FilesSpec.Format.Parquet;
      default -> FilesSpec.Format.JSONLines;
    };
  }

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
}
