package io.penstock.cli.released;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * What version 0.1.0 left behind, with the source and files that it ran on. The databases have
 * fixed names, since those are part of a run's fingerprint.
 */
final class Format1 implements AutoCloseable {
  static final Path FIXTURES =
      Path.of(System.getProperty("penstock.root"), "worker-image/cli/src/test/resources/format-1");

  final Database source;
  final Database destination;
  final ScratchFolder files;
  private final Path datastores;
  private final Path jobs;

  Format1(Product product, String name, String jobs, Path folder) throws IOException {
    this.source = SharedServers.of(product).createDatabase(name + "_from", "");
    this.destination = SharedServers.of(product).createDatabase(name + "_to", "");
    source.execute(Files.readString(FIXTURES.resolve("source.sql")));
    Path root = folder.resolve("files");
    FileUtils.copyDirectory(FIXTURES.resolve("input").toFile(), root.toFile());
    // A file's version is its size and time, and git keeps no times.
    for (File file : FileUtils.listFiles(root.toFile(), null, true)) {
      Files.setLastModifiedTime(
          file.toPath(), FileTime.from(Instant.parse("2024-01-01T00:00:00Z")));
    }
    this.files = ScratchFolder.volume(root);
    this.jobs = FIXTURES.resolve(jobs);
    this.datastores =
        Files.writeString(
            folder.resolve("datastores.yaml"),
            source.manifest("from") + destination.manifest("to") + files.manifest("files"));
  }

  /** Makes the jobs write under a login with some grants. */
  void useLogin(String... grants) throws IOException {
    Files.writeString(
        datastores,
        source.manifest("from") + destination.manifestAs("to", destination.login(grants)));
  }

  Result run(String job) {
    return command(job, "run", "-o", "json");
  }

  Result command(String job, String... line) {
    return ((CommandRunner) Penstock::execute)
        .run(Route.and(line, "-f", datastores.toString(), "-f", jobs.toString(), "--job", job));
  }

  List<String> items() {
    return source.rows("SELECT id, v FROM items ORDER BY id");
  }

  @Override
  public void close() {
    source.close();
    destination.close();
  }
}
