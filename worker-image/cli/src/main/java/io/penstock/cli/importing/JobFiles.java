package io.penstock.cli.importing;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.penstock.api.resolve.InvalidSpecException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds and parses job files, as leniently as DataX does. */
final class JobFiles {
  private static final int MOST_MB = 16;
  private static final int MOST_DEPTH = 100;
  private static final ObjectMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxDocumentLength(MOST_MB << 20)
                          .maxNestingDepth(MOST_DEPTH)
                          .build())
                  .build())
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JobFiles() {}

  /** A file itself, or the .json files in and below a folder. */
  static List<Path> in(Path path) {
    if (!Files.exists(path)) {
      throw new InvalidSpecException(path + ": there is no such file or folder");
    }
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> below = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          below
              .filter(
                  file ->
                      Files.isRegularFile(file)
                          && path.relativize(file)
                              .toString()
                              .matches("(?is)(?!(.*/)?\\.).*\\.json"))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new InvalidSpecException(path + " holds no .json file");
      }
      return files;
    } catch (IOException | UncheckedIOException e) {
      throw new InvalidSpecException(path + " cannot be listed: " + e.getMessage());
    }
  }

  /** The parser's own words may quote a password. */
  static JsonNode read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return JSON.readTree(in);
    } catch (StreamConstraintsException e) {
      throw new Untranslatable(
          "", "it is larger than " + MOST_MB + " MB or nested more than " + MOST_DEPTH + " deep");
    } catch (JsonProcessingException e) {

      throw new Untranslatable(
          e.getLocation() == null
              ? ""
              : "line " + e.getLocation().getLineNr() + ", column " + e.getLocation().getColumnNr(),
          "it is not valid JSON: " + remedy(String.valueOf(e.getOriginalMessage())));
    } catch (IOException e) {
      throw new Untranslatable("", "it cannot be read: " + e);
    }
  }

  private static String remedy(String parsersWords) {
    if (parsersWords.startsWith("Duplicate")) {
      return "a key is repeated";
    }
    return parsersWords.contains("UTF-8")
        ? "save it as UTF-8"
        : "check commas, brackets and straight quotes, which a ${variable} needs too";
  }
}
