package io.penstock.api;

import static io.penstock.api.FilesSpec.COMPRESSION_PATTERN;
import static io.penstock.api.FilesSpec.Csv.MOST_SKIPPED;
import static io.penstock.api.FilesSpec.DURATION_PATTERN;
import static io.penstock.api.FilesSpec.LONGEST_PATH;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record FilesSpec(
    @Required
        @Size(min = 1, max = LONGEST_PATH)
        @JsonPropertyDescription(
            "Inside the Datastore's root. For a source: a file, a folder, or a glob with *, ? and"
                + " **. For a destination: a folder.")
        @Nullable String path,
    @Size(min = 1, max = 100)
        @JsonPropertyDescription(
            "Destination only. What the files' names begin with; part if unset. Overwrite replaces"
                + " only files with the same prefix.")
        @Nullable String prefix,
    @Size(min = 1, max = 200)
        @JsonPropertyDescription(
            "Destination only. The export is exactly one file of this name, in path. Its ending"
                + " chooses the format and compression.")
        @Nullable String fileName,
    @Size(max = MOST_PARTITION_COLUMNS)
        @JsonPropertyDescription(
            "Destination only. The columns whose values name the folders, as in day=2026-01-31/."
                + " The files leave them out.")
        @Nullable List<String> partitionBy,
    @Min(1)
        @Max(LARGEST_FILE_MB)
        @JsonPropertyDescription(
            "Destination only. The size that no file passes by much; 256 if unset. A smaller export"
                + " is one file.")
        @Nullable Integer maxFileMB,
    @JsonPropertyDescription(
            "If unset, what the path or else the source's files end in (.tsv, .jsonl, .ndjson,"
                + " .json, .parquet), and otherwise CSV.")
        @Nullable Format format,
    @Pattern(COMPRESSION_PATTERN)
        @JsonPropertyDescription(
            "None, Gzip, Bzip2 or Zstd; inside Parquet, None, Snappy, Gzip or Zstd. If unset, a"
                + " source's is what each file's name ends in (.gz, .bz2, .zst), and a"
                + " destination's is None, or for Parquet Snappy.")
        @Nullable String compression,
    @JsonPropertyDescription("For CSV and TSV.") @Nullable Csv csv,
    @JsonPropertyDescription(
            "Source only. How dates are written, as a Java pattern such as dd/MM/yyyy. If unset,"
                + " each column of a file is read in the one way that fits it.")
        @Nullable String dateFormat,
    @JsonPropertyDescription(
            "Source only. How timestamps are written, such as M/d/yyyy h:mm a; as a date and"
                + " 10:00:00 if unset.")
        @Nullable String timestampFormat,
    @Size(min = 1, max = 1)
        @JsonPropertyDescription(
            "Source only. What stands before a number's fraction. If this and groupingSeparator are"
                + " unset, each column of a file is read in the one way that fits it.")
        @Nullable String decimalSeparator,
    @Size(min = 1, max = 1) @JsonPropertyDescription("Source only. What stands between thousands.")
        @Nullable String groupingSeparator,
    @JsonPropertyDescription("Source only. Leaves out the files that this job has loaded before.")
        @Nullable Boolean onlyNew,
    @Pattern(DURATION_PATTERN)
        @JsonPropertyDescription(
            "Source only. Leaves out files that changed less than this long ago, such as 30s, 5m or"
                + " 1h. With onlyNew, a file that is still changing is left out too, unless this is"
                + " 0s.")
        @Nullable String minAge,
    @Size(min = 1, max = 253)
        @JsonPropertyDescription(
            "Source only. Jobs with the same key share onlyNew's memory; the CronSyncJob's name, or"
                + " else the job's, if unset.")
        @Nullable String stateKey) {
  public static final int LONGEST_PATH = 900;
  public static final int MOST_PARTITION_COLUMNS = 8;
  public static final int DEFAULT_FILE_MB = 256;
  public static final int LARGEST_FILE_MB = 100_000;
  public static final String COMPRESSION_PATTERN = "^([Nn]one|[Gg]zip|[Bb]zip2|[Zz]std|[Ss]nappy)$";
  public static final String DURATION_PATTERN = "^([0-9]{1,6}[smhd]){1,4}$";

  public enum EmptyRows {
    Skip,
    Keep
  }

  public enum Format {
    CSV,
    TSV,
    JSONLines,
    Parquet
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Csv(
      @Size(min = 1, max = Csv.LONGEST_DELIMITER)
          @JsonPropertyDescription(
              "What stands between fields; in a destination, one character. If unset, a comma, or"
                  + " for TSV a tab, unless a source's header shows another.")
          @Nullable String delimiter,
      @Size(max = 1)
          @JsonPropertyDescription(
              "The character around fields; a double quote if unset. Empty is none; a value to"
                  + " write that holds the delimiter or a line break is then dirty.")
          @Nullable String quote,
      @Size(min = 1, max = 1)
          @JsonPropertyDescription(
              "Source only. The character that makes the next one data, such as the backslash of"
                  + " MySQL's OUTFILE and of COPY's text.")
          @Nullable String escape,
      @JsonPropertyDescription("Whether the first line names the columns; true if unset.")
          @Nullable Boolean header,
      @Size(max = 64)
          @JsonPropertyDescription(
              "The field that, without quotes, is NULL; an empty one if unset.")
          @Nullable String nullValue,
      @JsonPropertyDescription("Such as windows-1252, GBK or UTF-16; UTF-8 if unset.")
          @Nullable String encoding,
      @Min(0)
          @Max(MOST_SKIPPED)
          @JsonPropertyDescription(
              "Source only. Lines to pass over before the header. If unset, those before the line"
                  + " that names the columns.")
          @Nullable Integer skipLines,
      @JsonPropertyDescription(
              "Source only. Drops spaces around each field that has no quotes. If unset, it does"
                  + " where the header has a space after each delimiter.")
          @Nullable Boolean trim,
      @JsonPropertyDescription(
              "Source only. Skip, if unset: a line of only delimiters is skipped and counted,"
                  + " except in Penstock's own exports. Keep: it is a row of NULLs.")
          @Nullable EmptyRows emptyRows) {
    public static final int LONGEST_DELIMITER = 8;
    public static final int MOST_SKIPPED = 1_000_000;
  }

  FilesSpec withStateKey(String key) {
    return !Boolean.TRUE.equals(onlyNew) || stateKey != null
        ? this
        : new FilesSpec(
            path,
            prefix,
            fileName,
            partitionBy,
            maxFileMB,
            format,
            compression,
            csv,
            dateFormat,
            timestampFormat,
            decimalSeparator,
            groupingSeparator,
            onlyNew,
            minAge,
            key);
  }
}
