package io.penstock.testing.harness;

import static java.util.stream.Collectors.joining;

import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * Runs jobs called copy, from table {@code a} of Datastore from to table {@code b} of Datastore to
 * unless their settings say otherwise.
 */
public class Jobs implements AutoCloseable {
  private final CommandRunner command;
  private final Path folder = Uncheck.get(() -> Files.createTempDirectory("penstock-test"));
  private String datastores = "";

  public Jobs(CommandRunner command) {
    this.command = command;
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

  public ScratchFolder scratch() {
    return ScratchFolder.volume(folder.resolve("files"));
  }

  @Override
  public void close() {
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
