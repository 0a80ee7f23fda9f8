package io.penstock.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How records are kept in a file. */
public sealed interface FileFormat {
  Pattern ENDING = Pattern.compile("(?is).*\\.(csv|tsv|jsonl?|ndjson|parquet)(\\.(gz|bz2|zst))?");

  /**
   * Delimited text.
   *
   * @param quote empty if no character is one
   * @param nullValue the field that, without quotes, is NULL
   */
  record Csv(
      char delimiter,
      String quote,
      boolean header,
      String nullValue,
      Charset encoding,
      int skipLines,
      boolean trim)
      implements FileFormat {
    public static Csv plain(char delimiter) {
      return new Csv(delimiter, "\"", true, "", UTF_8, 0, false);
    }
  }

  record JsonLines() implements FileFormat {}

  record Parquet() implements FileFormat {}

  static Optional<FileFormat> ofName(String path) {
    Matcher name = ENDING.matcher(path);
    return !name.matches()
        ? Optional.empty()
        : Optional.of(
            switch (name.group(1).toLowerCase(Locale.ROOT)) {
              case "csv" -> Csv.plain(',');
              case "tsv" -> Csv.plain('\t');
              case "parquet" -> new Parquet();
              default -> new JsonLines();
            });
  }
}
