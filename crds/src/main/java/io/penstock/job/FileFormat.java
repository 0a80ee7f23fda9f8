package io.penstock.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How records are kept in a file. */
public sealed interface FileFormat {
  Pattern ENDING = Pattern.compile("(?is).*\\.(csv|tsv|jsonl?|ndjson|parquet)(\\.(gz|bz2|zst))?");

  /**
   * Delimited text.
   *
   * @param quote empty if no character is one
   * @param escape empty if no character is one
   * @param nullValue the field that, without quotes, is NULL
   * @param given the names of the settings that the job has made. A file may show the others to
   *     differ.
   */
  record Csv(
      String delimiter,
      String quote,
      String escape,
      boolean header,
      String nullValue,
      Charset encoding,
      int skipLines,
      boolean trim,
      boolean keepsEmptyRows,
      Set<String> given)
      implements FileFormat {
    public static Csv plain(char delimiter) {
      return new Csv(
          String.valueOf(delimiter), "\"", "", true, "", UTF_8, 0, false, false, Set.of());
    }

    /** The same with other values, by their names, for the settings that were not given. */
    public Csv with(Map<String, String> found) {
      BiFunction<String, Object, String> value =
          (name, own) ->
              given.contains(name) ? own.toString() : found.getOrDefault(name, own.toString());
      return new Csv(
          value.apply("delimiter", delimiter),
          value.apply("quote", quote),
          escape,
          header,
          value.apply("nullValue", nullValue),
          encoding,
          Integer.parseInt(value.apply("skipLines", skipLines)),
          Boolean.parseBoolean(value.apply("trim", trim)),
          value.apply("emptyRows", keepsEmptyRows ? "Keep" : "Skip").equals("Keep"),
          given);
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
