package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Two scratch databases, and jobs from table {@code a} of one to table {@code b} of the other. */
public final class Route implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final CommandRunner command;
  private final Database source;
  private final Database destination;
  private final Path folder;
  private String datastores;

  public Route(CommandRunner command, ServerAddress from, ServerAddress to) {
    this.command = command;
    this.source = from.createDatabase();
    this.destination = to.createDatabase();
    this.datastores = source.manifest("from") + destination.manifest("to");
    try {
      this.folder = Files.createTempDirectory("penstock-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Database source() {
    return source;
  }

  public Database destination() {
    return destination;
  }

  /** Replaces the manifests of the Datastores, which are called from and to. */
  public void useDatastores(String manifests) {
    datastores = manifests;
  }

  /**
   * Runs the job. Each setting is a path in its spec and a YAML value, as in {@code
   * channel.concurrency: 4}.
   */
  public Result run(String... settings) {
    return run(manifest(settings));
  }

  public Result run(Path manifest) {
    return command.run("run", "-o", "json", "-f", manifest.toString());
  }

  /** Runs another command line, split at its spaces, on the job. */
  public Result command(String line, String... settings) {
    return command.run(
        Stream.concat(
                Stream.of(line.split(" ", -1)), Stream.of("-f", manifest(settings).toString()))
            .toArray(String[]::new));
  }

  public Path manifest(String... settings) {
    Map<String, Object> spec = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(
                "source.datastore: from",
                "source.table: a",
                "destination.datastore: to",
                "destination.table: b"),
            Stream.of(settings))
        .map(setting -> setting.split(": ", 2))
        .forEach(setting -> put(spec, setting[0], setting[1]));
    return file(
        "job.yaml",
        datastores
            + "apiVersion: penstock.io/v1alpha1\nkind: SyncJob\nmetadata: {name: copy}\nspec: "
            + flow(spec)
            + "\n");
  }

  public Path file(String name, String content) {
    try {
      return Files.writeString(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Some settings, and before them others that they may override. */
  public static String[] with(String[] settings, String... before) {
    return Stream.concat(Stream.of(before), Stream.of(settings)).toArray(String[]::new);
  }

  /** Some settings and then more, which override them. */
  public static String[] and(String[] settings, String... more) {
    return with(more, settings);
  }

  /** Text as a YAML value. */
  public static String quoted(String text) {
    return JSON.valueToTree(text).toString();
  }

  /** Texts as a YAML list. */
  public static String listed(String... texts) {
    return JSON.valueToTree(texts).toString();
  }

  @Override
  public void close() {
    source.close();
    destination.close();
    FileUtils.deleteQuietly(folder.toFile());
  }

  @SuppressWarnings("unchecked")
  private static void put(Map<String, Object> map, String path, String value) {
    String[] steps = path.split("\\.", 2);
    if (steps.length == 1) {
      map.put(path, value);
    } else {
      put(
          (Map<String, Object>)
              map.computeIfAbsent(steps[0], key -> new LinkedHashMap<String, Object>()),
          steps[1],
          value);
    }
  }

  private static String flow(Object value) {
    return value instanceof Map<?, ?> map
        ? map.entrySet().stream()
            .map(entry -> entry.getKey() + ": " + flow(entry.getValue()))
            .collect(joining(", ", "{", "}"))
        : value.toString();
  }
}
