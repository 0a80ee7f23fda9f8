package io.penstock.cli.manifest;

import io.penstock.api.resolve.InvalidSpecException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.DuplicateKeyException;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserException;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Loads YAML and JSON documents. Every scalar stays the text that was typed, so 012 and 1.10 keep
 * their zeros.
 */
public final class ManifestFiles {
  private static final int MOST_CHARACTERS = 16 << 20;
  private static final int MOST_VALUES = 1_000_000;
  private static final int MOST_DEPTH = 100;

  /** One document of a file. */
  public record Document(String file, Map<?, ?> content) {}

  private ManifestFiles() {}

  public static List<Document> read(List<Path> paths) {
    List<Document> documents = new ArrayList<>();
    for (Path path : paths) {
      try {
        for (Path file : Files.isDirectory(path) ? manifestsIn(path) : List.of(path)) {
          read(file, documents);
        }
      } catch (NoSuchFileException e) {
        throw new InvalidSpecException(path + ": there is no such file or folder");
      } catch (IOException e) {
        throw new InvalidSpecException(path + " cannot be read: " + e);
      }
    }
    return documents;
  }

  private static List<Path> manifestsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(
              file ->
                  file.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)")
                      && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
  }

  private static void read(Path file, List<Document> documents) throws IOException {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      for (Object document : yaml().loadAll(in)) {
        add(file.toString(), document, documents);
      }
    } catch (MarkedYAMLException e) {
      throw new InvalidSpecException(
          String.format(
              "%s line %s, column %s is not valid YAML: %s",
              file,
              (e.getProblemMark().getLine() + 1),
              (e.getProblemMark().getColumn() + 1),
              remedy(e)));
    } catch (YAMLException e) {
      throw new InvalidSpecException(
          file
              + " is not valid YAML: "
              + (e.getCause() instanceof CharacterCodingException
                  ? "save it as UTF-8"
                  : e.getMessage()));
    }
  }

  /** The library's message shows the line, which may hold a password. */
  private static String remedy(MarkedYAMLException problem) {
    if (problem instanceof ParserException) {
      return "the indentation or a bracket is off";
    }
    return problem instanceof DuplicateKeyException
        ? "a key is repeated"
        : "check for tabs, no-break spaces, a pasted ``` line, an unclosed quote, or a value that"
            + " needs quotes";
  }

  private static void add(String file, @Nullable Object document, List<Document> documents) {
    if (document == null) {
      return;
    }
    if (!(document instanceof Map<?, ?> content)) {
      throw new InvalidSpecException(
          file + " holds a document that is no resource; each needs apiVersion, kind and metadata");
    }
    countValues(file, content, 0, 0);
    if (String.valueOf(content.get("kind")).endsWith("List")
        && content.get("items") instanceof List<?> items) {
      items.forEach(item -> add(file, item, documents));
    } else {
      documents.add(new Document(file, content));
    }
  }

  /** A few aliases can stand for billions of values, or for themselves. */
  private static int countValues(String file, @Nullable Object value, int depth, int before) {
    if (before > MOST_VALUES || depth > MOST_DEPTH) {
      throw new InvalidSpecException(
          String.format(
              "%s has a document of more than %s values or %s levels, counting its aliases",
              file, MOST_VALUES, MOST_DEPTH));
    }
    int count = before + 1;
    Object children = value instanceof Map<?, ?> map ? map.values() : value;
    if (children instanceof Collection<?> all) {
      for (Object child : all) {
        count = countValues(file, child, depth + 1, count);
      }
    }
    return count;
  }

  private static Yaml yaml() {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setCodePointLimit(MOST_CHARACTERS);
    options.setNestingDepthLimit(MOST_DEPTH);
    options.setMaxAliasesForCollections(10_000);
    Resolver textOnly =
        new Resolver() {
          @Override
          protected void addImplicitResolvers() {
            addImplicitResolver(Tag.MERGE, MERGE, "<");
            addImplicitResolver(Tag.NULL, NULL, "~nN\0");
            addImplicitResolver(Tag.NULL, EMPTY, null);
          }
        };
    DumperOptions unused = new DumperOptions();
    return new Yaml(
        new SafeConstructor(options), new Representer(unused), unused, options, textOnly);
  }
}
